import { Pencil, RefreshCw, Upload } from "lucide-react";
import { type ReactNode, Suspense, useId, useMemo, useState } from "react";

import type { Sample } from "../../api/samples";
import { UPLOADED } from "../../api/uploads";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { DataPanel } from "../../components/DataView";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Loading } from "../../components/states";
import { Time } from "../../components/Time";
import { entriesOf } from "../../lib/json";
import { lazyPage } from "../../lib/lazyPage";
import { useEditing } from "../editing";
import { ORIGINS } from "./SampleLine";
import { TypeSample } from "./TypeSample";
import { identity } from "./useSample";

const UploadSample = lazyPage(() => import("./UploadSample"), "UploadSample");

/** An email has many parts that hold nothing, and they would push its fields out of sight. */
function withoutEmpty(value: unknown): unknown {
  const entries = entriesOf(value)?.map(([key, inner]) => [key, withoutEmpty(inner)] as const);
  if (!entries) return value ?? undefined;
  const kept = entries.filter(([, inner]) => inner !== undefined);
  if (kept.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, inner]) => inner ?? null) : Object.fromEntries(kept);
}

export function SamplePicker(): ReactNode {
  const { chosen, listed, recent, looking, choose, error } = useEditing().sampling;
  const takesFile = useEditing().draft.document.trigger.use === UPLOADED;
  const Own = takesFile ? UploadSample : TypeSample;
  const [typing, setTyping] = useState(false);
  const [picked, setPicked] = useState<Sample>();
  const group = useId();
  const held = useMemo(() => withoutEmpty(chosen?.trigger) ?? {}, [chosen]);
  const found = recent.data?.items ?? [];
  const problem = recent.error?.message ?? recent.data?.problem;
  const samples = chosen && !listed ? [chosen, ...found] : found;

  function pick(sample: Sample): void {
    setPicked(sample);
    // The failure shows as `error`.
    void choose(sample)
      .catch(() => undefined)
      .finally(() => setPicked((now) => (now === sample ? undefined : now)));
  }

  return (
    <section className="sample-picker" aria-label="Sample">
      <header>
        <div>
          <h3>Sample</h3>
          <p className="muted">The steps are mapped and tested on it.</p>
        </div>
        <Button
          look="quiet"
          icon={RefreshCw}
          label="Look again"
          busy={recent.isFetching}
          onClick={() => void recent.refetch()}
        />
        <Button icon={takesFile ? Upload : Pencil} onClick={() => setTyping(true)}>
          {takesFile ? "Upload one" : "Type one"}
        </Button>
      </header>
      <ErrorNotice error={error} />
      {problem && (
        <Notice tone="warn" title="Recent events could not be fetched">
          {problem}
        </Notice>
      )}
      {looking ? (
        <Loading />
      ) : (
        <>
          {samples.length > 0 && (
            <div className="samples" role="radiogroup" aria-label="Samples">
              {samples.map((sample, index) => (
                <label key={`${identity(sample)} ${found.indexOf(sample)}`}>
                  <input
                    type="radio"
                    name={group}
                    checked={sample === (picked ?? listed ?? chosen)}
                    onChange={() => pick(samples[index]!)}
                  />
                  <span className="clip">{sample.label}</span>
                  {sample.origin !== "source" && (
                    <Badge tone={sample.origin === "example" ? "warn" : "idle"}>
                      {ORIGINS[sample.origin]}
                    </Badge>
                  )}
                  {sample.at && <Time at={sample.at} />}
                </label>
              ))}
            </div>
          )}
          {recent.isSuccess && found.length === 0 && !problem && (
            <p className="muted">
              No real event has been found for these settings.
              {chosen?.origin === "example" &&
                " This example stands in, but your own fields may have other names."}
            </p>
          )}
          {chosen && <DataPanel key={identity(chosen)} title="What it holds" value={held} />}
        </>
      )}
      <Suspense>{typing && <Own onClose={() => setTyping(false)} />}</Suspense>
    </section>
  );
}
