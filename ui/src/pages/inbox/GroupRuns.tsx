import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";

import type { Group } from "../../api/inbox";
import { runsQuery } from "../../api/runs";
import type { RunSummary } from "../../api/types";
import { Button } from "../../components/Button";
import { Prose } from "../../components/Prose";
import { Loaded } from "../../components/states";
import { Time } from "../../components/Time";
import { CorrectDialog } from "../runs/CorrectDialog";
import { runsLink } from "../runs/search";
import { runTitle } from "../runs/status";

/** The newest runs of a group. */
export const groupRunsQuery = ({ cause }: Group) => runsQuery({ cause, limit: 10 });

export function GroupRuns({
  group,
  onCorrected,
}: {
  group: Group;
  onCorrected: (id: string) => void;
}): ReactNode {
  const runs = useQuery(groupRunsQuery(group));
  const [correcting, setCorrecting] = useState<RunSummary>();
  const failed = group.kind === "failed";
  const title = failed ? "Or correct one event at a time" : "The runs in this group";
  return (
    <section className="card" aria-label={title}>
      <header className="card-head">
        <h2>{title}</h2>
      </header>
      <Loaded query={runs}>
        {({ items }) => (
          <ul className="rows" aria-label="Runs">
            {items.map((run) => (
              <li key={run.id} className="member-row">
                <div className="row-main">
                  <Link href={`/runs/${run.id}`} className="row-link clip">
                    {runTitle(run)}
                  </Link>
                  {(group.kind === "flagged" || group.hold === "approval") && (
                    <p className="muted">
                      <Prose text={(group.kind === "flagged" ? run.flag : run.reason) ?? ""} />
                    </p>
                  )}
                </div>
                <span className="row-side">
                  <Time at={run.created_at} />
                </span>
                {failed && (
                  <Button label={`Correct ${runTitle(run)}`} onClick={() => setCorrecting(run)}>
                    Correct
                  </Button>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {runs.data?.next_cursor && (
        <p className="card-foot">
          <Link href={runsLink({ cause: group.cause })}>
            See and search all {group.count.toLocaleString()}
          </Link>
        </p>
      )}
      {correcting && (
        <CorrectDialog run={correcting} onStarted={onCorrected} onClose={() => setCorrecting(undefined)} />
      )}
    </section>
  );
}
