import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { resolveRun } from "../../api/runs";
import type { Run } from "../../api/types";
import { Button } from "../../components/Button";
import { DataPanel } from "../../components/DataView";
import { ConfirmDialog } from "../../components/Dialog";
import { Form, TextField } from "../../components/fields";
import { ErrorNotice } from "../../components/Notice";
import { Candidates } from "./Candidates";
import { heldStep } from "./fault";

/** Asks a person whether a write that got no answer was carried out. */
export function UnknownOutcome({ run, aside }: { run: Run; aside?: ReactNode }): ReactNode {
  const [typed, setTyped] = useState("");
  const [resending, setResending] = useState(false);
  const adopt = useMutation({
    mutationFn: (record?: string) => resolveRun(run.id, { action: "adopt", record }),
  });
  return (
    <section className="card" aria-label="Was the step carried out?">
      <header className="card-head">
        <h2>Was the step carried out?</h2>
        {aside}
      </header>
      <div className="card-body">
        <div className="side-by-side">
          <DataPanel title="What was sent" value={heldStep(run)?.input ?? null} />
          {run.candidates.length > 0 && (
            <Candidates
              title="What may be its result"
              records={run.candidates}
              busy={adopt.isPending}
              onChoose={adopt.mutate}
            />
          )}
        </div>
        <Form onSubmit={() => adopt.mutate(typed.trim() || undefined)}>
          {run.takes_record && (
            <TextField
              label={run.candidates.length > 0 ? "Id of another record" : "Record id"}
              help="If you found the record yourself."
              value={typed}
              onChange={setTyped}
            />
          )}
          <ErrorNotice error={adopt.error} />
          <div className="actions">
            <Button type="submit" busy={adopt.isPending}>
              Yes, carry on
            </Button>
            <Button onClick={() => setResending(true)}>No, send it again</Button>
          </div>
        </Form>
      </div>
      {resending && (
        <ConfirmDialog
          title="Send it again?"
          verb="Send again"
          action={() => resolveRun(run.id, { action: "send_again" })}
          onClose={() => setResending(false)}
        >
          If the first attempt did get through, this makes a duplicate.
        </ConfirmDialog>
      )}
    </section>
  );
}
