import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { answerApproval, type Approval, approvalQuery } from "../../api/approvals";
import { TextField } from "../../components/fields";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Loading } from "../../components/states";
import { Time } from "../../components/Time";
import { Door } from "../auth/Door";
import { useLinkToken } from "../auth/linkToken";
import { Answer, Question } from "./Question";

/** The page behind an approval's link. It needs no account, and opening it decides nothing. */
export function ApprovalPage(): ReactNode {
  const token = useLinkToken("/approve");
  const { data, error } = useQuery(approvalQuery(token));
  return (
    <Door title="Approval request">
      {data ? (
        <Request key={token} token={token} approval={data} />
      ) : error ? (
        <ErrorNotice error={error} />
      ) : (
        <Loading />
      )}
    </Door>
  );
}

function Request({ token, approval }: { token: string; approval: Approval }): ReactNode {
  const [by, setBy] = useState("");
  const answer = useMutation({ mutationFn: answerApproval });
  const latest = answer.data ?? approval;
  return (
    <>
      <Question approval={latest} />
      {latest.status === "open" ? (
        <>
          <TextField
            label="Your name"
            optional
            autoComplete="name"
            maxLength={200}
            value={by}
            onChange={setBy}
          />
          <Answer
            approval={latest}
            busy={answer.isPending}
            error={answer.error}
            onAnswer={(approved, comment) => answer.mutate({ token, approved, by, comment })}
          />
        </>
      ) : (
        <>
          {answer.error && <Notice tone="warn" title="Your answer came too late, and was not counted" />}
          <Outcome approval={latest} />
        </>
      )}
    </>
  );
}

function Outcome({ approval: { status, answer, expires_at } }: { approval: Approval }): ReactNode {
  if (status === "timed_out") {
    return (
      <Notice tone="idle" title="The time to answer is up">
        It ended on <Time at={expires_at} exact />.
      </Notice>
    );
  }
  if (!answer) return <Notice tone="idle" title="This request has been withdrawn" />;
  const verb = status === "approved" ? "Approved" : "Rejected";
  return (
    <Notice
      tone={status === "approved" ? "good" : "info"}
      title={answer.by ? `${verb} by ${answer.by}` : verb}
    >
      {answer.comment && <p>“{answer.comment}”</p>}
      <Time at={answer.at} exact />
    </Notice>
  );
}
