import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Link } from "wouter";

import { type Group, groupQuery } from "../../api/inbox";
import { jobQuery } from "../../api/jobs";
import { runQuery } from "../../api/runs";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Page } from "../../components/Page";
import { Empty, Loaded } from "../../components/states";
import { Time } from "../../components/Time";
import { useAddress } from "../../lib/address";
import { humanize } from "../../lib/text";
import { BulkDialog } from "../runs/BulkDialog";
import { JobProgress } from "../runs/JobProgress";
import { RunRow } from "../runs/RunRow";

import { KINDS, sizeOf } from "./GroupRow";
import { GroupRuns } from "./GroupRuns";
import { Mend } from "./Mend";
import { Release } from "./Release";

export function CausePage({ cause }: { cause: string }): ReactNode {
  const query = useQuery(groupQuery(cause));
  const [params, change] = useAddress();
  const job = params.get("job") ?? "";
  const { data: progress, isLoading } = useQuery({ ...jobQuery(job), enabled: Boolean(job) });
  const working = isLoading || progress?.finished === false;
  const watch = (id: string): void => change({ job: id });
  const [corrected, setCorrected] = useState<string[]>([]);
  const correctedList = useRef<HTMLUListElement>(null);
  useEffect(() => {
    // The dialog first hands the focus back to its button, whose row is about to go.
    const frame = requestAnimationFrame(() => correctedList.current?.focus());
    return () => cancelAnimationFrame(frame);
  }, [corrected]);

  // The group empties as it is mended, and the page keeps its name.
  const [title, setTitle] = useState("Fix-it inbox");
  if (query.data && query.data.title !== title) setTitle(query.data.title);
  const group = working ? undefined : query.data;

  return (
    <Page
      title={title.replaceAll("`", "")}
      parent={{ href: "/inbox", label: "Inbox" }}
      badges={group && <Badge tone={KINDS[group.kind].tone}>{`${sizeOf(group)} ${group.kind}`}</Badge>}
      summary={group && <Facts group={group} />}
      actions={
        group &&
        group.hold !== "flood" &&
        group.hold !== "ceiling" && <GiveUp group={group} onStarted={watch} />
      }
    >
      {job && <JobProgress key={job} id={job} takeFocus onClose={() => watch("")} />}
      {corrected.length > 0 && (
        <ul
          ref={correctedList}
          tabIndex={-1}
          className="card rows"
          aria-label="Corrected runs"
          aria-live="polite"
        >
          {corrected.map((id) => (
            <Corrected key={id} id={id} />
          ))}
        </ul>
      )}
      {!working && (
        <Loaded query={query}>
          {(found) =>
            found ? (
              <>
                {found.kind === "failed" ? (
                  <Mend group={found} onStarted={watch} />
                ) : (
                  <Release group={found} onStarted={watch} />
                )}
                <GroupRuns group={found} onCorrected={(id) => setCorrected([id, ...corrected])} />
              </>
            ) : (
              <Empty icon={CircleCheck} title="Nothing is left in this group">
                <Link href="/inbox">Back to the inbox</Link>
              </Empty>
            )
          }
        </Loaded>
      )}
    </Page>
  );
}

function Facts({ group }: { group: Group }): ReactNode {
  return (
    <p className="facts">
      <Link href={`/zaps/${group.zap}`}>{group.zap_name}</Link>
      {group.count > 1 && (
        <span>
          First <Time at={group.oldest_at} />
        </span>
      )}
      <span>
        {group.count > 1 && "Latest "}
        <Time at={group.newest_at} />
      </span>
    </p>
  );
}

/** A held run has not finished, so it is cancelled where any other is dismissed. */
function GiveUp({ group, onStarted }: { group: Group; onStarted: (job: string) => void }): ReactNode {
  const [asking, setAsking] = useState(false);
  const action = group.kind === "held" ? "cancel" : "dismiss";
  return (
    <>
      <Button onClick={() => setAsking(true)}>{humanize(action)} all</Button>
      {asking && (
        <BulkDialog
          action={action}
          search={{ cause: group.cause }}
          onStarted={onStarted}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function Corrected({ id }: { id: string }): ReactNode {
  const { data } = useQuery(runQuery(id));
  return data && <RunRow run={data} />;
}
