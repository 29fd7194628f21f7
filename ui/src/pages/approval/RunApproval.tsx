import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { sessionQuery } from "../../api/account";
import { resolveRun } from "../../api/runs";
import type { Resolution, Run } from "../../api/types";
import { CopyField } from "../../components/CopyField";
import { Answer, Question } from "./Question";

/** The question that a run is waiting on, for an admin to answer or pass on. */
export function RunApproval({ run, aside }: { run: Run; aside?: ReactNode }): ReactNode {
  const resolve = useMutation({ mutationFn: (resolution: Resolution) => resolveRun(run.id, resolution) });
  const by = useQuery(sessionQuery).data?.user?.email;
  const { approval } = run;
  if (!approval) return null;
  return (
    <section className="card" aria-label="Approve or reject">
      <header className="card-head">
        <h2>Approve or reject</h2>
        {aside}
      </header>
      <div className="card-body">
        <Question approval={approval} />
        <Answer
          key={approval.id}
          approval={approval}
          busy={resolve.isPending}
          error={resolve.error}
          onAnswer={(approved, comment) =>
            resolve.mutate({ action: approved ? "approve" : "reject", approval: approval.id, by, comment })
          }
        />
        <CopyField
          label="Or pass on the link"
          help="Whoever has it can answer, without an account."
          value={approval.url}
        />
      </div>
    </section>
  );
}
