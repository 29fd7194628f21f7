import { Check, X } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";

import type { Approval } from "../../api/approvals";
import { Button } from "../../components/Button";
import { Field } from "../../components/fields";
import { ErrorNotice } from "../../components/Notice";
import { Time } from "../../components/Time";
import "./approval.css";

export function Question({ approval }: { approval: Approval }): ReactNode {
  return (
    <>
      <p className="approval-question">{approval.question}</p>
      {approval.details.length > 0 && (
        <dl className="approval-details">
          {approval.details.map(({ label, value }) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>{value || "–"}</dd>
            </Fragment>
          ))}
        </dl>
      )}
    </>
  );
}

interface Props {
  approval: Approval;
  busy: boolean;
  error: Error | null;
  onAnswer: (approved: boolean, comment: string) => void;
}

/** It is no form, so that Enter in a field decides nothing. */
export function Answer({ approval, busy, error, onAnswer }: Props): ReactNode {
  const [comment, setComment] = useState("");
  return (
    <>
      <Field label="Comment" optional>
        {(control) => (
          <textarea
            {...control}
            rows={2}
            maxLength={2000}
            value={comment}
            onChange={({ target }) => setComment(target.value)}
          />
        )}
      </Field>
      <ErrorNotice error={error} />
      <div className="actions approval-answers">
        <Button look="primary" icon={Check} busy={busy} onClick={() => onAnswer(true, comment)}>
          Approve
        </Button>
        <Button icon={X} busy={busy} onClick={() => onAnswer(false, comment)}>
          Reject
        </Button>
      </div>
      <p className="muted">
        Answer by <Time at={approval.expires_at} exact />. The first answer counts.
      </p>
    </>
  );
}
