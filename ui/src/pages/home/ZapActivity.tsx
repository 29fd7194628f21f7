import type { ReactNode } from "react";
import { Link } from "wouter";

import type { Overview, ZapOverview } from "../../api/overview";
import { Badge } from "../../components/Badge";
import { Time } from "../../components/Time";
import { AppIcon } from "../../integrations/AppIcon";
import { runsLink } from "../runs/search";
import { Legend } from "./Legend";
import { OutcomeChart } from "./OutcomeChart";

export const PERIODS = [
  { value: "day", label: "Day", hours: 24 },
  { value: "week", label: "Week", hours: 168 },
  { value: "month", label: "Month", hours: 720 },
] as const;

interface Props {
  overview: Overview;
  period: string;
  onPeriod: (period: string) => void;
}

const SINCE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const STATES = ["on", "paused", "draft"];

function inOrder(one: ZapOverview, other: ZapOverview): number {
  return STATES.indexOf(one.state) - STATES.indexOf(other.state) || one.name.localeCompare(other.name);
}

export function ZapActivity({ overview, period, onPeriod }: Props): ReactNode {
  return (
    <section className="card" aria-label="Activity">
      <header className="card-head">
        <h2>Activity</h2>
        <span className="muted since">since {SINCE.format(new Date(overview.from))}</span>
        <div className="actions periods" role="radiogroup" aria-label="Period">
          {PERIODS.map(({ value, label }) => (
            <label key={value}>
              <input type="radio" name="period" checked={value === period} onChange={() => onPeriod(value)} />
              {label}
            </label>
          ))}
        </div>
      </header>
      <ul className="rows" aria-label="Zaps">
        {overview.zaps.toSorted(inOrder).map((zap) => (
          <li key={zap.slug} className="activity-row">
            <AppIcon use={zap.trigger} />
            <div className="row-main">
              <div className="row-title">
                <Link href={`/zaps/${zap.slug}`}>{zap.name || zap.slug}</Link>
                <Standing zap={zap} />
              </div>
              <Pulse zap={zap} />
            </div>
            {zap.state !== "draft" && <OutcomeChart zap={zap} overview={overview} />}
          </li>
        ))}
      </ul>
      <Legend />
    </section>
  );
}

function Standing({ zap }: { zap: ZapOverview }): ReactNode {
  if (zap.state === "draft") return <Badge>Draft</Badge>;
  if (zap.state === "paused") return <Badge>Paused</Badge>;
  if (zap.health?.ok === false) return <Badge tone="bad">Trigger failing</Badge>;
  return zap.needs_attention > 0 || zap.waiting?.overdue || zap.refusals.length > 0 ? (
    <Badge tone="warn">Needs attention</Badge>
  ) : (
    <Badge tone="good">Working</Badge>
  );
}

/** When it last had an event, and what its trigger is doing. */
function Pulse({ zap }: { zap: ZapOverview }): ReactNode {
  const checked = zap.health?.checked_at;
  return (
    <p className="facts">
      {zap.last_run_at ? (
        <Link href={runsLink({ zap: zap.slug })} className="subtle">
          Last event <Time at={zap.last_run_at} />
        </Link>
      ) : (
        <span>No events yet</span>
      )}
      {zap.state === "draft" && <span>Not published</span>}
      {zap.state === "on" && zap.webhook_url && <span>Listening</span>}
      {zap.next_run_at && (
        <span>
          Next <Time at={zap.next_run_at} />
        </span>
      )}
      {zap.state === "on" && checked && !zap.next_run_at && (
        <span>
          {zap.health?.ok ? "Checked" : "Last worked"} <Time at={checked} />
        </span>
      )}
    </p>
  );
}
