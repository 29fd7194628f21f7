import { Ban, Check, Clock, Funnel, Hand, LoaderCircle, type LucideIcon, X } from "lucide-react";
import { type ReactNode, Suspense } from "react";

import { useTitles } from "../../api/catalog";
import type { Attempt, Step, StepError } from "../../api/types";
import { Badge } from "../../components/Badge";
import { DataPanel, DataView } from "../../components/DataView";
import { Notice, type Tone } from "../../components/Notice";
import { OutsideLink } from "../../components/OutsideLink";
import { Prose } from "../../components/Prose";
import { Time } from "../../components/Time";
import { inWords } from "../../form/template/labels";
import { count, duration } from "../../lib/text";
import { hasTable, StepResults } from "../../tables/StepResults";

import { fieldName } from "./fault";
import { Headway } from "./Headway";
import { OWN_VIEWS } from "./ownViews";
import { StatusBadge, TONES } from "./status";

const ICONS: Record<Step["status"], LucideIcon> = {
  succeeded: Check,
  filtered: Funnel,
  failed: X,
  running: LoaderCircle,
  waiting: Clock,
  held: Hand,
  cancelled: Ban,
};

interface StageProps {
  title: string;
  tone: Tone;
  icon: LucideIcon;
  aside?: ReactNode;
  /** What hangs under the card. */
  below?: ReactNode;
  children: ReactNode;
}

/** One card on a run's timeline. */
export function Stage({ title, tone, icon: Icon, aside, below, children }: StageProps): ReactNode {
  return (
    <li>
      <span className={`marker ${tone}`}>
        <Icon />
      </span>
      <section className="card" aria-label={title}>
        <header className="card-head">
          <h2>{title}</h2>
          {aside}
        </header>
        <div className="card-body">{children}</div>
      </section>
      {below}
    </li>
  );
}

/** Their notes, and the steps under them, say more than their values. */
const FOLDED: Record<string, string | undefined> = {
  filter: "The values that it compared",
  paths: "Its input and output",
  loop: "The list, and what it collected",
};

export function StepCard({
  step,
  run,
  children,
}: {
  step: Step;
  run: string;
  children?: ReactNode;
}): ReactNode {
  const titleOf = useTitles();
  const OwnView = OWN_VIEWS[step.use];
  const folded = OwnView || hasTable(step.output) ? "Its input and output" : FOLDED[step.use];
  const tone = step.handled ? "warn" : TONES[step.status];
  // These give just what they were given.
  const echoes = ["set", "return"].includes(step.use) && step.output !== null;
  const data = (
    <div className="side-by-side">
      {step.input !== null && !echoes && <DataPanel repeated title="Input" value={step.input} />}
      {step.output !== null && <DataPanel repeated title="Output" value={step.output} />}
    </div>
  );
  const aside = (
    <div className="actions">
      {step.record && <OutsideLink href={step.record.url}>{step.record.label}</OutsideLink>}
      {step.also && <OutsideLink href={step.also.url}>{step.also.label}</OutsideLink>}
      {step.handled ? (
        <Badge tone="warn">Failed, and the run went on</Badge>
      ) : (
        <StatusBadge status={step.status} />
      )}
    </div>
  );
  return (
    <Stage
      title={step.name ?? titleOf(step.use)}
      tone={tone}
      icon={ICONS[step.status]}
      aside={aside}
      below={children}
    >
      {step.error && <Failure error={step.error} tone={tone === "bad" ? "bad" : "warn"} />}
      {step.progress && <Headway progress={step.progress} />}
      {step.note && step.status !== "running" && (
        <p>
          <Prose text={step.note} />
        </p>
      )}
      {step.missing.length > 0 && (
        <p className="missing">
          Missing from the event:
          {step.missing.map((path) => (
            <span key={path} title={path}>
              {inWords(`{{ ${path} }}`, {})}
            </span>
          ))}
        </p>
      )}
      <Suspense>{OwnView && <OwnView step={step} />}</Suspense>
      <StepResults output={step.output} run={run} />
      {folded ? (
        <details className="more-values">
          <summary>{folded}</summary>
          {data}
        </details>
      ) : (
        data
      )}
      {step.attempts.length > 0 && <Attempts attempts={step.attempts} />}
    </Stage>
  );
}

function Failure({ error, tone }: { error: StepError; tone: Tone }): ReactNode {
  return (
    <Notice tone={tone} title={<Prose text={error.message} />}>
      <dl className="pairs">
        {error.pointer && (
          <>
            <dt>Field</dt>
            <dd>{fieldName(error.pointer)}</dd>
          </>
        )}
        {error.value !== null && error.value !== undefined && (
          <>
            <dt>{error.pointer ? "Value" : "Details"}</dt>
            <dd>
              <DataView value={error.value} />
            </dd>
          </>
        )}
        <dt>Error code</dt>
        <dd className="muted">{error.code}</dd>
      </dl>
    </Notice>
  );
}

function Attempts({ attempts }: { attempts: Attempt[] }): ReactNode {
  return (
    <details className="attempts">
      <summary>{count(attempts.length, "attempt")}</summary>
      <ol>
        {attempts.map((attempt, index) => (
          <li key={index}>
            <Time at={attempt.started_at} exact />
            <span>{duration(attempt.duration_ms)}</span>
            <span className={attempt.error ? "bad-text" : undefined}>
              {attempt.error?.message ?? "Succeeded"}
            </span>
          </li>
        ))}
      </ol>
    </details>
  );
}
