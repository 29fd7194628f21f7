import type { ReactNode } from "react";
import { Link } from "wouter";

import type { Step } from "../../api/types";
import { Time } from "../../components/Time";
import "../approval/approval.css";

export function DelayView({ step }: { step: Step }): ReactNode {
  const { resumed_at } = (step.output ?? {}) as { resumed_at?: string };
  return (
    resumed_at && (
      <p>
        It went on at <Time at={resumed_at} exact />.
      </p>
    )
  );
}

export function DigestView({ step }: { step: Step }): ReactNode {
  const output = (step.output ?? {}) as { count?: number; handed_to?: string };
  if (output.handed_to)
    return <Link href={`/runs/${output.handed_to}`}>Open the run that has the digest</Link>;
  return (
    output.count && (
      <p>
        This run went on with {output.count.toLocaleString()} {output.count === 1 ? "entry" : "entries"}.
      </p>
    )
  );
}

export function ApprovalView({ step }: { step: Step }): ReactNode {
  const { question } = (step.input ?? {}) as { question?: string };
  const { comment } = (step.output ?? {}) as { comment?: string };
  return (
    <dl className="approval-details">
      <dt>Question</dt>
      <dd>{question}</dd>
      {comment && (
        <>
          <dt>Comment</dt>
          <dd>{comment}</dd>
        </>
      )}
    </dl>
  );
}
