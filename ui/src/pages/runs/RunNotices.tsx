import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { groupQuery } from "../../api/inbox";
import { isFinished, resolveRun } from "../../api/runs";
import type { Resolution, Run } from "../../api/types";
import { Button } from "../../components/Button";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { Time } from "../../components/Time";
import { count } from "../../lib/text";
import { RunApproval } from "../approval/RunApproval";
import { editorLink, failedStep, fieldName, wentOn, zapOf } from "./fault";
import { Matches } from "./Matches";
import { toneOf } from "./status";
import { UnknownOutcome } from "./UnknownOutcome";

const STANDINGS: Partial<Record<Run["status"], string>> = {
  held: "This run is waiting for you.",
  waiting: "This run will go on by itself.",
  filtered: "A filter stopped this run, so no later step ran.",
};

/** Why the run stands where it does, and what a person can do about it. */
export function RunNotices({ run }: { run: Run }): ReactNode {
  const resolve = useMutation({ mutationFn: (resolution: Resolution) => resolveRun(run.id, resolution) });
  const answer = (action: "approve" | "dismiss" | "stop_waiting", label: string): ReactNode => (
    <Button busy={resolve.isPending} onClick={() => resolve.mutate({ action })}>
      {label}
    </Button>
  );
  const hold = run.status === "held" ? run.hold : undefined;
  const waiting = run.steps.findLast(({ status }) => run.status === "waiting" && status === "waiting");
  const waitsIn = waiting?.use;
  const nextOne = waiting?.note && !waiting.error ? "The next look" : "The next try";
  const isRejected =
    run.status === "filtered" &&
    run.steps.findLast(({ status }) => status === "filtered")?.use === "approval";

  function remedy(): ReactNode {
    if (waitsIn === "delay") return answer("stop_waiting", "Go on now");
    if (waitsIn === "digest") return answer("stop_waiting", "Release the digest now");
    if (hold === "paused" || hold === "flood" || hold === "ceiling") return answer("approve", "Run it now");
    if (hold === "changed_steps") return answer("approve", "Go ahead");
    if (hold === "connection") return <LinkButton href="/connections">Reconnect</LinkButton>;
    if (toneOf(run) !== "bad") return null;
    const step = failedStep(run);
    const field = step?.error?.pointer;
    return (
      <>
        <LinkButton href={editorLink(zapOf(run, step), step?.id, field)}>
          {field ? `Edit ${fieldName(field)} in the zap` : "Edit the zap"}
        </LinkButton>
        {run.kind !== "test" && answer("dismiss", "Dismiss")}
      </>
    );
  }

  return (
    <>
      {run.rerun_as && (
        <Notice
          tone={run.mended ? "good" : "info"}
          title={rerunHeadline(run)}
          actions={<LinkButton href={`/runs/${run.rerun_as}`}>Open the re-run</LinkButton>}
        />
      )}
      {run.reason && (
        <Notice
          tone={wentOn(run) ? "warn" : toneOf(run)}
          title={<Prose text={run.reason} />}
          actions={remedy()}
        >
          {isRejected ? "No later step ran." : STANDINGS[run.status]}{" "}
          {run.wake_at && hold !== "approval" && (
            <>
              {waitsIn === "delay" || waitsIn === "digest" ? "It" : nextOne} is due on{" "}
              <Time at={run.wake_at} exact />.{" "}
            </>
          )}
          {run.cause && hold !== "approval" && <GroupLink cause={run.cause} />}
        </Notice>
      )}
      {run.flag && !run.dismissed && (
        <Notice tone="warn" title={<Prose text={run.flag} />} actions={answer("dismiss", "Dismiss")}>
          Please check, and dismiss this once you have.
        </Notice>
      )}
      <RunApproval run={run} />
      {hold === "unknown_outcome" && <UnknownOutcome run={run} />}
      {(hold === "several_matches" || (toneOf(run) === "bad" && run.candidates.length > 0)) && (
        <Matches run={run} />
      )}
      <ErrorNotice error={resolve.error} />
    </>
  );
}

function rerunHeadline(run: Run): string {
  if (run.mended) return "A re-run mended this";
  if (run.rerun_status === "failed") return "The re-run failed too";
  return run.rerun_status && isFinished(run.rerun_status) ? "This was re-run" : "A re-run has taken over";
}

function GroupLink({ cause }: { cause: string }): ReactNode {
  const others = (useQuery(groupQuery(cause)).data?.count ?? 1) - 1;
  return (
    <>
      {others > 0 && `${count(others, "other run")} stopped for the same cause. `}
      <Link href={`/inbox/${cause}`}>{others > 0 ? "Fix them all in the inbox" : "Fix it in the inbox"}</Link>
    </>
  );
}

function LinkButton({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className="button plain">
      {children}
    </Link>
  );
}
