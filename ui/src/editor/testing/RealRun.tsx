import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { runQuery } from "../../api/runs";
import type { RunStatus } from "../../api/types";
import { ErrorNotice, Notice, type Tone } from "../../components/Notice";
import { OutsideLink } from "../../components/OutsideLink";
import { Prose } from "../../components/Prose";

const OUTCOMES: Record<RunStatus, [Tone, string]> = {
  queued: ["info", "Writing…"],
  running: ["info", "Writing…"],
  waiting: ["warn", "It is waiting to try again"],
  held: ["warn", "It is held"],
  succeeded: ["good", "It was written"],
  filtered: ["warn", "A filter stopped it"],
  failed: ["bad", "It failed"],
  cancelled: ["idle", "It was cancelled"],
};

/** Follows the run of a test that really writes. */
export function RealRun({ id }: { id: string }): ReactNode {
  const { data: run, error } = useQuery(runQuery(id));
  const [tone, title] = OUTCOMES[run?.status ?? "queued"];
  return (
    <>
      <Notice tone={tone} title={title}>
        {run?.reason && (
          <p>
            <Prose text={run.reason} />
          </p>
        )}
        <div className="run-links">
          {run?.steps.map(
            ({ place, record }) =>
              record && (
                <OutsideLink key={place} href={record.url}>
                  {record.label}
                </OutsideLink>
              ),
          )}
          <Link href={`/runs/${id}`}>See the run</Link>
        </div>
      </Notice>
      <ErrorNotice error={error} />
    </>
  );
}
