import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";

import { connectionsQuery, testConnection } from "../../api/connections";
import type { Group } from "../../api/inbox";
import { resumeZap } from "../../api/zaps";
import { Button } from "../../components/Button";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { Loaded } from "../../components/states";
import { count } from "../../lib/text";
import { RunApproval } from "../approval/RunApproval";
import { ConnectionDialog } from "../connections/ConnectionDialog";
import { BulkDialog } from "../runs/BulkDialog";
import { Matches } from "../runs/Matches";
import { runTitle } from "../runs/status";
import { UnknownOutcome } from "../runs/UnknownOutcome";
import { Flood } from "./Flood";
import { useExampleRun } from "./useExampleRun";

interface Props {
  group: Group;
  onStarted: (job: string) => void;
}

/** The remedy for a group that is held or flagged. */
export function Release({ group, onStarted }: Props): ReactNode {
  switch (group.hold) {
    case "connection":
      return <Reconnect group={group} />;
    case "paused":
      return <Resume group={group} />;
    case "changed_steps":
      return <GoAhead group={group} onStarted={onStarted} />;
    case "ceiling":
    case "flood":
      return <Flood group={group} onStarted={onStarted} />;
    case "approval":
    case "unknown_outcome":
    case "several_matches":
      return <DecideEach group={group} />;
    default:
      return <Why group={group}>Look at each run, and dismiss them once you are satisfied.</Why>;
  }
}

function Why({
  group,
  actions,
  children,
}: {
  group: Group;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <Notice tone="warn" title={<Prose text={group.message} />} actions={actions}>
      {children}
    </Notice>
  );
}

function Reconnect({ group }: { group: Group }): ReactNode {
  const test = useMutation({ mutationFn: testConnection });
  const [editing, setEditing] = useState(false);
  const connection = useQuery(connectionsQuery).data?.find(({ name }) => name === group.connection);
  const actions = connection ? (
    <>
      <Button busy={test.isPending} onClick={() => test.mutate(connection.name)}>
        Test it again
      </Button>
      <Button look="primary" onClick={() => setEditing(true)}>
        Reconnect
      </Button>
    </>
  ) : (
    <Link href="/connections" className="button primary">
      Open connections
    </Link>
  );
  return (
    <>
      <Why group={group} actions={actions}>
        Nothing is lost, and nothing needs re-running.
      </Why>
      {test.data && (
        <Notice
          tone={test.data.ok ? "good" : "bad"}
          title={test.data.ok ? "It works" : "It still does not work"}
        >
          <Prose text={test.data.message} />
        </Notice>
      )}
      <ErrorNotice error={test.error} />
      {editing && (
        <ConnectionDialog connection={connection} onSaved={test.reset} onClose={() => setEditing(false)} />
      )}
    </>
  );
}

function Resume({ group }: { group: Group }): ReactNode {
  const resume = useMutation({ mutationFn: () => resumeZap(group.zap, false) });
  const action = (
    <Button look="primary" busy={resume.isPending} onClick={() => resume.mutate()}>
      Turn on and run {count(group.count, "event")}
    </Button>
  );
  return (
    <>
      <Why group={group} actions={action}>
        Those that have not begun will run on the version that is published now.
      </Why>
      <ErrorNotice error={resume.error} />
    </>
  );
}

function GoAhead({ group, onStarted }: Props): ReactNode {
  const [asking, setAsking] = useState(false);
  const action = (
    <Button look="primary" onClick={() => setAsking(true)}>
      Go ahead
    </Button>
  );
  return (
    <>
      <Why group={group} actions={action}>
        Check that the zap as it is now would not write the same thing again.
      </Why>
      {asking && (
        <BulkDialog
          action="approve"
          search={{ cause: group.cause }}
          onStarted={onStarted}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function DecideEach({ group }: { group: Group }): ReactNode {
  const Question =
    group.hold === "approval" ? RunApproval : group.hold === "several_matches" ? Matches : UnknownOutcome;
  return (
    <>
      <Why group={group.hold === "approval" ? { ...group, message: group.title } : group}>
        Each needs its own answer. The next one shows once you have given it.
      </Why>
      <Loaded query={useExampleRun(group)}>
        {(run) => (
          <Question key={run.id} run={run} aside={<Link href={`/runs/${run.id}`}>{runTitle(run)}</Link>} />
        )}
      </Loaded>
    </>
  );
}
