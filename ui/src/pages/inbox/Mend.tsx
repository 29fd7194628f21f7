import { useMutation, useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import type { Settings, ZapDocument } from "../../api/document";
import type { Group } from "../../api/inbox";
import { startJob } from "../../api/jobs";
import { allSteps } from "../../api/tree";
import type { Zap } from "../../api/types";
import { versionsQuery, zapQuery } from "../../api/zaps";
import { Button } from "../../components/Button";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { Loaded } from "../../components/states";
import { DraftNotices } from "../../editor/DraftNotices";
import { type Draft, useDraft } from "../../editor/useDraft";
import { settingsPointer } from "../../form/schema";
import { StepForm } from "../../form/StepForm";
import { withValue } from "../../form/values";

import { editorLink, outputsAtFault } from "../runs/fault";

import { sizeOf } from "./GroupRow";
import { InSubZap } from "./InSubZap";
import { OtherChanges } from "./OtherChanges";
import { Preview } from "./Preview";
import { useExampleRun } from "./useExampleRun";

interface Props {
  group: Group;
  onStarted: (job: string) => void;
}

/** The remedy for a group of failures: change the draft, see what that would do, publish it and re-run. */
export function Mend(props: Props): ReactNode {
  return (
    <Loaded query={useQuery(zapQuery(props.group.zap))}>{(zap) => <Mending {...props} zap={zap} />}</Loaded>
  );
}

function Mending({ group, zap, onStarted }: Props & { zap: Zap }): ReactNode {
  const draft = useDraft(zap);
  const edited = draft.stored.unpublished_changes || draft.state !== "saved";
  const [problem] = edited && draft.state === "saved" ? draft.problems : [];
  // Nothing is published before the page can say what else would go with it.
  const compared = useQuery(versionsQuery(zap.slug, draft.stored.version)).data !== undefined;
  const mend = useMutation({
    async mutationFn(publishing: boolean) {
      if (publishing && (await draft.flush()).unpublished_changes) await draft.publish();
      return startJob({ action: "rerun", search: { cause: group.cause } });
    },
    onSuccess: ({ id }) => onStarted(id),
  });
  const title = group.pointer ? "Fix the mapping" : "Fix the step";
  return (
    <section className="card mend" aria-label={title}>
      <header className="card-head">
        <h2>{title}</h2>
        <Link className="actions" href={editorLink(group.zap, group.step, group.pointer)}>
          Open in the editor
        </Link>
      </header>
      <div className="card-body">
        <div>
          <p>
            <Prose text={group.message} />
          </p>
          {group.pointer && (
            <p className="muted">
              Click a field's pill to give it a fallback or a transform, or put another field or some text in
              its place.
            </p>
          )}
        </div>
        <DraftNotices draft={draft} />
        <FieldAtFault group={group} draft={draft} />
        <Preview group={group} revision={draft.stored.revision} />
        {edited && <OtherChanges group={group} draft={draft} />}
        {problem && (
          <Notice tone="warn" title="The draft cannot be published yet">
            <Prose text={problem.message} />
          </Notice>
        )}
        <ErrorNotice error={mend.error} />
      </div>
      <footer className="card-foot actions">
        <p className="muted">Each is taken up at the step where it stopped, so nothing is created twice.</p>
        {edited && (
          <Button disabled={mend.isPending} onClick={() => mend.mutate(false)}>
            Re-run without publishing
          </Button>
        )}
        <Button
          look="primary"
          icon={RotateCw}
          disabled={edited && (!compared || Boolean(problem))}
          busy={mend.isPending}
          onClick={() => mend.mutate(edited)}
        >
          {edited ? "Publish and re-run" : "Re-run"} {sizeOf(group)}
        </Button>
      </footer>
    </section>
  );
}

function FieldAtFault({ group, draft }: { group: Group; draft: Draft }): ReactNode {
  const example = useExampleRun(group);
  const at = group.step ? allSteps(draft.document).findIndex(({ id }) => id === group.step) : "trigger";
  if (at === -1) return <Notice tone="info">The step that failed is no longer in the draft.</Notice>;

  const change = (settings: Settings): void =>
    draft.change((zap) => withValue(zap, settingsPointer(zap, at), settings) as ZapDocument);
  const form = (
    <Loaded query={example}>
      {(run) => (
        <StepForm
          slug={group.zap}
          zap={draft.document}
          at={at}
          run={run.id}
          sample={run.trigger}
          outputs={outputsAtFault(run)}
          only={group.pointer ?? undefined}
          onChange={change}
        />
      )}
    </Loaded>
  );
  return (
    <>
      {example.data && <InSubZap run={example.data} />}
      {group.pointer ? (
        form
      ) : (
        <details className="more-values">
          <summary>No one field is at fault. Show all the settings</summary>
          {form}
        </details>
      )}
    </>
  );
}
