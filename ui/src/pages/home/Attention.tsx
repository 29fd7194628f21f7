import { Ban, CircleCheck, CirclePause, Clock, Plug, TriangleAlert, Unlink, ZapOff } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import type { Group } from "../../api/inbox";
import type { Overview } from "../../api/overview";
import { Prose } from "../../components/Prose";
import { Time } from "../../components/Time";
import { count } from "../../lib/text";
import { ConcernRow, GroupRow } from "../inbox/GroupRow";
import { runsLink } from "../runs/search";
import { misfitNoun, MisfitSummary, refusedDeliveries } from "../zaps/ZapFacts";
import { runsIn } from "./outcomes";

const GROUPS_SHOWN = 5;
const LIST = new Intl.ListFormat("en-GB");

interface Props {
  overview: Overview;
  groups: Group[];
}

/** Is everything working? One sentence, and then each thing that is not. */
export function Attention({ overview, groups }: Props): ReactNode {
  const failing = overview.zaps.filter((zap) => zap.state === "on" && zap.health?.ok === false);
  const unfit = overview.zaps.filter((zap) => zap.state === "on" && zap.misfits.length > 0);
  const refusing = overview.zaps.filter((zap) => zap.refusals.length > 0);
  const broken = overview.connections;
  const others = groups.filter(({ connection }) => !broken.some(({ name }) => name === connection));
  const stuck = overview.zaps.flatMap((zap) => (zap.waiting?.overdue ? [{ zap, ...zap.waiting }] : []));
  const runsOf = (kind: Group["kind"]): number =>
    groups.reduce((sum, group) => sum + (group.kind === kind ? group.count : 0), 0);
  const troubles = [
    clause(broken.length, "connection", "is broken", "are broken"),
    clause(failing.length, "trigger", "is failing", "are failing"),
    clause(unfit.length, "zap", "needs a change", "need a change"),
    clause(refusing.length, "zap", "has refused deliveries", "have refused deliveries"),
    clause(runsOf("failed"), "run", "has failed", "have failed"),
    clause(runsOf("held"), "run", "is held", "are held"),
    clause(runsOf("flagged"), "run", "needs checking", "need checking"),
    clause(
      stuck.reduce((sum, backlog) => sum + backlog.count, 0),
      "run",
      "keeps waiting",
      "keep waiting",
    ),
  ].flat();

  if (troubles.length === 0) return <AllWell overview={overview} />;
  return (
    <section className="card" aria-label="Needs attention">
      <header
        className={`verdict ${broken.length + failing.length + unfit.length + runsOf("failed") > 0 ? "bad" : "warn"}`}
      >
        <TriangleAlert />
        <h2 aria-live="polite">{LIST.format(troubles)}.</h2>
      </header>
      <ul className="rows" aria-label="Needs attention">
        {broken.map(({ name, problem }) => (
          <BrokenConnection key={name} name={name} problem={problem} groups={groups} />
        ))}
        {failing.map(({ slug, name, health }) => (
          <ConcernRow
            key={slug}
            tone="bad"
            icon={ZapOff}
            href={`/zaps/${slug}`}
            title={`“${name}” is getting no events`}
            verb="Open"
          >
            <Prose text={health?.message ?? ""} />
          </ConcernRow>
        ))}
        {unfit.map((zap) => (
          <ConcernRow
            key={zap.slug}
            tone="bad"
            icon={Unlink}
            href={`/zaps/${zap.slug}?${new URLSearchParams({ step: zap.misfits[0]!.step, field: zap.misfits[0]!.pointer })}`}
            title={`“${zap.name}” does not fit its ${misfitNoun(zap)}`}
            verb="Fix"
          >
            <MisfitSummary misfits={zap.misfits} />
          </ConcernRow>
        ))}
        {refusing.map((zap) => (
          <ConcernRow
            key={zap.slug}
            tone="warn"
            icon={Ban}
            href={`/zaps/${zap.slug}`}
            title={`${refusedDeliveries(zap)}: ${zap.refusals[0]!.reason}`}
            verb="Open"
          >
            {zap.name} · refused <Time at={zap.refusals[0]!.last_at} />
          </ConcernRow>
        ))}
        {others.slice(0, GROUPS_SHOWN).map((group) => (
          <GroupRow key={group.cause} group={group} />
        ))}
        {stuck.map(({ zap, count: waiting, since, reason }) => (
          <ConcernRow
            key={zap.slug}
            tone="warn"
            icon={Clock}
            href={runsLink({ zap: zap.slug, status: reason ? "waiting" : "queued" })}
            title={clause(waiting, "run", "keeps waiting", "keep waiting").join("")}
            verb="See"
          >
            {zap.name} · the oldest began <Time at={since} />
            {reason && <Prose text={` · ${reason}`} />}
          </ConcernRow>
        ))}
      </ul>
      {others.length > GROUPS_SHOWN && (
        <p className="card-foot">
          <Link href="/inbox">See {count(others.length - GROUPS_SHOWN, "more cause")} in the inbox</Link>
        </p>
      )}
    </section>
  );
}

/** It stands for the groups that it holds, too. */
function BrokenConnection({
  name,
  problem,
  groups,
}: Overview["connections"][number] & { groups: Group[] }): ReactNode {
  const held = groups.filter(({ connection }) => connection === name);
  const runs = held.reduce((sum, group) => sum + group.count, 0);
  return (
    <ConcernRow
      tone="bad"
      icon={Plug}
      href={held[0] ? `/inbox/${held[0].cause}` : "/connections"}
      title={`The connection “${name}” is broken${runs > 0 ? `, and holds ${count(runs, "run")}` : ""}`}
      verb="Reconnect"
    >
      <Prose text={problem} />
    </ConcernRow>
  );
}

function clause(amount: number, noun: string, one: string, many: string): string[] {
  return amount === 0 ? [] : [`${count(amount, noun)} ${amount === 1 ? one : many}`];
}

function AllWell({ overview: { zaps } }: { overview: Overview }): ReactNode {
  const on = zaps.filter((zap) => zap.state === "on").length;
  const paused = zaps.filter((zap) => zap.state === "paused").length;
  const runs = zaps.reduce((sum, zap) => sum + runsIn(zap.totals), 0);
  const states = [
    clause(on, "zap", "is on", "are on"),
    clause(paused, "zap", "is paused", "are paused"),
  ].flat();
  return (
    <div className={`card verdict ${on > 0 ? "good" : "idle"}`}>
      {on > 0 ? <CircleCheck /> : <CirclePause />}
      <div>
        <h2 aria-live="polite">{on > 0 ? "Everything is working." : "No zap is on."}</h2>
        <p className="muted">
          {on > 0
            ? `${LIST.format(states)}, with ${count(runs, "run")} in the time shown. Nothing needs you.`
            : "Publish a draft or turn on a paused zap, and its runs will show here."}
        </p>
      </div>
    </div>
  );
}
