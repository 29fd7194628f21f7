import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { resolveRun } from "../../api/runs";
import type { Resolution, Run } from "../../api/types";
import { Button } from "../../components/Button";
import { DataPanel } from "../../components/DataView";
import { ErrorNotice } from "../../components/Notice";
import { Candidates } from "./Candidates";
import { heldStep } from "./fault";

/** The records that a step found: to choose from if its run is held, or else those that made it fail. */
export function Matches({ run, aside }: { run: Run; aside?: ReactNode }): ReactNode {
  const resolve = useMutation({ mutationFn: (resolution: Resolution) => resolveRun(run.id, resolution) });
  const asks = run.status === "held";
  const title = asks ? "Which record is meant?" : "Is it one of these?";
  return (
    <section className="card" aria-label={title}>
      <header className="card-head">
        <h2>{title}</h2>
        {aside}
      </header>
      <div className="card-body">
        <div className="side-by-side">
          <DataPanel title="What the step has" value={heldStep(run)?.input ?? null} />
          <Candidates
            title="What it matches"
            records={run.candidates}
            busy={resolve.isPending}
            onChoose={asks ? (record) => resolve.mutate({ action: "adopt", record }) : undefined}
          />
        </div>
        <ErrorNotice error={resolve.error} />
        {asks && (
          <div className="actions">
            <Button busy={resolve.isPending} onClick={() => resolve.mutate({ action: "send_again" })}>
              Look again
            </Button>
            <span className="muted">If you have merged or deleted some of them.</span>
          </div>
        )}
      </div>
    </section>
  );
}
