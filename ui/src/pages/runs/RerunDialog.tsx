import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";

import { rerun } from "../../api/runs";
import type { Run } from "../../api/types";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Checkbox } from "../../components/fields";
import { ErrorNotice } from "../../components/Notice";
import { wentOn } from "./fault";
import { RerunChoices, type RerunHow } from "./RerunChoices";

export function RerunDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const complete = run.status !== "failed" && run.status !== "cancelled" && !wentOn(run);
  const [how, setHow] = useState<RerunHow>({ from: complete ? "start" : "failed_step", version: "latest" });
  const [repeat, setRepeat] = useState(false);
  const start = useMutation({
    mutationFn: () => rerun(run.id, { ...how, repeat: repeat && how.from === "start" }),
    onSuccess: ({ id }) => navigate(`/runs/${id}`),
  });
  return (
    <Dialog
      title="Re-run"
      description="A new run takes the same event, and is linked to this one."
      onClose={onClose}
      status={<ErrorNotice error={start.error} />}
      onSubmit={() => start.mutate()}
      actions={
        <Button type="submit" look="primary" busy={start.isPending}>
          Re-run
        </Button>
      }
    >
      <RerunChoices value={how} onChange={setHow} complete={complete} wentOn={wentOn(run)} />
      {how.from === "start" && (
        <Checkbox
          label="Repeat requests and messages that were already sent"
          checked={repeat}
          onChange={setRepeat}
        />
      )}
    </Dialog>
  );
}
