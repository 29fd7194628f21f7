import { type ReactNode, useState } from "react";
import { Link } from "wouter";

import type { Group } from "../../api/inbox";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { count } from "../../lib/text";
import { BulkDialog } from "../runs/BulkDialog";
import { editorLink } from "../runs/fault";

const WORDS = {
  approve: {
    verb: "Release",
    effect: "Each runs with its event as it arrived, on the version of the zap that was live then.",
  },
  cancel: {
    verb: "Discard",
    effect: "None of their steps runs. They stay in history, where you can still re-run them.",
  },
};

export function Flood({ group, onStarted }: { group: Group; onStarted: (job: string) => void }): ReactNode {
  const [action, setAction] = useState<keyof typeof WORDS>();
  const actions = (
    <>
      <Button onClick={() => setAction("cancel")}>Discard all</Button>
      <Button look="primary" onClick={() => setAction("approve")}>
        Release {count(group.count, "run")}
      </Button>
    </>
  );
  return (
    <>
      <Notice tone="warn" title={group.message} actions={actions}>
        {group.hold === "ceiling"
          ? "None of these has run, and none will unless you release it. To let more through, "
          : "None of these has run, and later changes run as usual. If this zap should never be held, "}
        <Link href={editorLink(group.zap)}>open its trigger</Link>
        {group.hold === "ceiling" ? " and raise “Most runs an hour”." : " and say that it mirrors data."}
      </Notice>
      {action && (
        <BulkDialog
          action={action}
          words={WORDS[action]}
          search={{ cause: group.cause }}
          onStarted={onStarted}
          onClose={() => setAction(undefined)}
        />
      )}
    </>
  );
}
