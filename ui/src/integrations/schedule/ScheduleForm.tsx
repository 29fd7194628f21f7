import { type ReactNode, useId, useState } from "react";

import type { Settings } from "../../api/document";
import { Select } from "../../components/fields";
import { useStep } from "../../form/context";
import { zoneSchema } from "../../form/controls/times";
import { Row } from "../../form/Row";
import { Strays } from "../../form/SchemaForm";
import { textOf } from "../../form/values";
import { browserZone } from "../../lib/time";
import { DayToggles } from "./DayToggles";
import { NextRuns } from "./NextRuns";
import { cronOf, type Plan, planFor, readPlan, type Repeat, REPEATS } from "./plan";

const DATES = Array.from({ length: 31 }, (_, index) => ({ value: `${index + 1}`, label: `${index + 1}` }));

export function Line({
  label,
  note,
  children,
}: {
  label: string;
  note?: string | false;
  children: (id: string) => ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <div className="form-row">
      <label id={`${id}-label`} htmlFor={id}>
        {label}
      </label>
      <div className="form-row-input">{children(id)}</div>
      {note && <p className="form-row-note">{note}</p>}
    </div>
  );
}

/** Picks a schedule without cron. A line that the picker cannot show is edited as text. `others` are not its settings. */
export function ScheduleForm({ others = [] }: { others?: string[] }): ReactNode {
  const { settings, problems, set } = useStep();
  const [zones] = useState(zoneSchema);
  const stored = readPlan(settings);
  // What was chosen outlasts what the settings read as: five chosen days are still chosen days.
  const [chosen, setChosen] = useState<{ repeat: Repeat; times: string }>();
  const timesOf = ({ cron, every }: Settings): string => `${textOf(cron)}|${textOf(every)}`;
  const plan = chosen?.times === timesOf(settings) ? planFor(chosen.repeat, stored) : stored;

  function store(repeat: Repeat, changes: Settings): void {
    const next = Object.entries({ ...(!plan && { timezone: browserZone() }), ...settings, ...changes });
    const kept = Object.fromEntries(next.filter(([, value]) => value !== undefined));
    setChosen({ repeat, times: timesOf(kept) });
    set("", kept);
  }

  function change(next: Plan): void {
    if (next.repeat === "interval") return store(next.repeat, { cron: undefined, every: "1h" });
    const cron = (next.repeat === "cron" && settings.cron) || cronOf(next);
    store(next.repeat, { cron, every: undefined, starting: undefined });
  }

  const times = Object.fromEntries(Object.entries(settings).filter(([key]) => !others.includes(key)));
  const repeats = Object.entries(REPEATS).map(([value, label]) => ({ value, label }));
  const interval = plan?.repeat === "interval";
  return (
    <div className="form-rows schedule-form">
      <Line label="Repeat">
        {(id) => (
          <Select
            id={id}
            options={plan ? repeats : [{ value: "", label: "Choose when it runs" }, ...repeats]}
            value={plan?.repeat ?? ""}
            onChange={(repeat) => change(planFor(repeat as Repeat, plan))}
          />
        )}
      </Line>
      {interval && (
        <>
          <Row
            pointer="/every"
            label="Every"
            schema={{ format: "span" }}
            onChange={(every) => store("interval", { every })}
          />
          <Row
            pointer="/starting"
            label="Counting from"
            schema={{
              description: "Such as 09:00 or 2026-03-01 09:00. Without it, a Monday at midnight.",
            }}
          />
        </>
      )}
      {plan?.repeat === "cron" && (
        <Row
          pointer="/cron"
          label="Cron line"
          schema={{ description: "Minute, hour, day of the month, month and day of the week." }}
          onChange={(cron) => store("cron", { cron })}
        />
      )}
      {plan?.repeat === "weekly" && (
        <Line label="Days">
          {(id) => (
            <DayToggles
              labelledBy={`${id}-label`}
              days={plan.days}
              onChange={(days) => change({ ...plan, days })}
            />
          )}
        </Line>
      )}
      {plan?.repeat === "monthly" && (
        <Line
          label="Day"
          note={
            plan.dayOfMonth > 28 &&
            "A month without this day is skipped. To run in every month, choose its last day."
          }
        >
          {(id) => (
            <Select
              id={id}
              options={DATES}
              value={`${plan.dayOfMonth}`}
              onChange={(day) => change({ ...plan, dayOfMonth: Number(day) })}
            />
          )}
        </Line>
      )}
      {plan && !interval && plan.repeat !== "cron" && (
        <Line label="At">
          {(id) => (
            <input
              id={id}
              type="time"
              value={plan.time}
              onChange={({ target }) => target.value && change({ ...plan, time: target.value })}
            />
          )}
        </Line>
      )}
      {plan && <Row pointer="/timezone" label="Time zone" schema={zones} />}
      <Strays known={[...others, "cron", "timezone", ...(interval ? ["every", "starting"] : [])]} />
      {stored && problems.length === 0 && <NextRuns settings={times} />}
    </div>
  );
}
