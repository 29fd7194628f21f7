import { useMutation, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import { useLocation } from "wouter";

import { catalogQuery } from "../../api/catalog";
import { runnableSamplesQuery, type Sample } from "../../api/samples";
import type { ZapSummary } from "../../api/types";
import { UPLOADED } from "../../api/uploads";
import { runZap } from "../../api/zaps";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, Select } from "../../components/fields";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Loaded } from "../../components/states";
import { EventEditor, parseEvent } from "../../editor/samples/EventEditor";
import { entryOf } from "../../form/schema";
import { prettyJson } from "../../lib/json";
import { lazyPage } from "../../lib/lazyPage";

const RunUpload = lazyPage(() => import("./RunUpload"), "RunUpload");

export function RunButton({ zap }: { zap: ZapSummary }): ReactNode {
  const [open, setOpen] = useState(false);
  const draft = zap.state === "draft";
  const Asking = zap.trigger === UPLOADED ? RunUpload : RunDialog;
  return (
    <>
      <Button
        icon={Play}
        disabled={draft}
        title={draft ? "Publish it first" : undefined}
        onClick={() => setOpen(true)}
      >
        Run
      </Button>
      <Suspense>{open && <Asking zap={zap} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}

interface Source {
  label: string;
  /** Undefined leaves it to the trigger to find events. */
  event?: unknown;
  hasRun?: boolean;
}

function sourcesFor(isWebhook: boolean, samples: Sample[]): Source[] {
  const recent = samples.map(({ label, trigger, origin }) => ({
    label,
    event: trigger,
    hasRun: origin === "run",
  }));
  return isWebhook
    ? [...recent, { label: "A blank event", event: { body: {}, query: {}, headers: {} } }]
    : [{ label: "Fire the trigger now" }, ...recent];
}

function RunDialog({ zap, onClose }: { zap: ZapSummary; onClose: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const samples = useQuery(runnableSamplesQuery(zap));
  const isWebhook = entryOf(useQuery(catalogQuery).data, zap.trigger)?.webhook ?? Boolean(zap.webhook_url);
  const [chosen, setChosen] = useState(0);
  const [edited, setEdited] = useState<string>();

  const sources = sourcesFor(isWebhook, samples.data ?? []);
  const event = sources[chosen]?.event;
  const text = event === undefined ? undefined : (edited ?? prettyJson(event));
  const run = useMutation({
    mutationFn: async () => (await runZap(zap.slug, text === undefined ? undefined : parseEvent(text))).runs,
    onSuccess(runs) {
      if (runs.length > 0) navigate(runs.length === 1 ? `/runs/${runs[0]}` : `/runs?zap=${zap.slug}`);
    },
  });

  function choose(index: string): void {
    setChosen(Number(index));
    setEdited(undefined);
    run.reset();
  }

  return (
    <Dialog
      wide
      title={`Run “${zap.name}”`}
      description={`This runs version ${zap.version}, the published one, and its steps really write.`}
      onClose={onClose}
      status={<ErrorNotice error={run.error} />}
      onSubmit={() => run.mutate()}
      actions={
        <Button
          type="submit"
          look="primary"
          icon={Play}
          busy={run.isPending}
          disabled={!samples.data && !!text}
        >
          Run
        </Button>
      }
    >
      <Loaded query={samples}>
        {() => (
          <>
            <Field label="Start from">
              {(control) => (
                <Select
                  {...control}
                  options={sources.map(({ label }, index) => ({ value: String(index), label }))}
                  value={String(chosen)}
                  onChange={choose}
                />
              )}
            </Field>
            {sources[chosen]?.hasRun && (
              <Notice tone="warn">
                This event has had a run already, so another may make a duplicate. To take up a run that
                failed, re-run it from its page.
              </Notice>
            )}
            {text !== undefined && <EventEditor key={chosen} text={text} onChange={setEdited} />}
          </>
        )}
      </Loaded>
      {run.data?.length === 0 && (
        <Notice tone="info">The trigger found nothing new, so no run was started.</Notice>
      )}
    </Dialog>
  );
}
