import { type ReactNode, useState } from "react";

import { Select } from "../../components/fields";
import { browserZone, fromWallClock, toWallClock } from "../../lib/time";
import { textOf } from "../values";
import type { Schema } from "../schema";
import { ChoiceControl } from "./ChoiceControl";
import type { FixedProps } from "./control";

const UNITS = { s: "seconds", m: "minutes", h: "hours", d: "days", w: "weeks" };

export const SIMPLE_DURATION = /^(\d+)([smhdw])$/;

export function DurationControl({ control, schema, value, onChange }: FixedProps): ReactNode {
  const [, amount = "", stored] = SIMPLE_DURATION.exec(textOf(value)) ?? [];
  const [, usualAmount, usualUnit = schema["x-unit"] ?? "s"] =
    SIMPLE_DURATION.exec(textOf(schema.default)) ?? [];
  const [lastUnit, setLastUnit] = useState(stored ?? usualUnit);
  const unit = stored ?? lastUnit;
  return (
    <span className="duration">
      <input
        {...control}
        inputMode="numeric"
        placeholder={usualAmount}
        value={amount}
        onChange={({ target }) =>
          /^\d*$/.test(target.value) && onChange(target.value ? target.value + unit : undefined)
        }
      />
      <Select
        aria-label={`Unit of ${control["aria-label"]}`}
        options={Object.entries(UNITS).map(([value, label]) => ({ value, label }))}
        value={unit}
        onChange={(next) => {
          setLastUnit(next);
          if (amount) onChange(amount + next);
        }}
      />
    </span>
  );
}

export function DateControl({ control, value, onChange }: FixedProps): ReactNode {
  return (
    <input
      {...control}
      type="date"
      max="9999-12-31"
      value={textOf(value)}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}

export function TimeControl({ control, value, onChange }: FixedProps): ReactNode {
  return (
    <input
      {...control}
      type="time"
      value={textOf(value)}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}

export function zoneSchema(): Schema {
  const zones = new Set([browserZone(), "UTC", ...Intl.supportedValuesOf("timeZone")]);
  return { default: "UTC", "x-choices": [...zones].map((value) => ({ value, label: value })) };
}

export function ZoneControl(props: FixedProps): ReactNode {
  return <ChoiceControl {...props} schema={zoneSchema()} />;
}

/** Those instants that the picker shows in full: with a zone, and to the minute. */
export const SIMPLE_INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:00(\.0+)?)?(Z|[+-]\d\d:\d\d)$/;

export function DateTimeControl({ control, value, onChange }: FixedProps): ReactNode {
  // A half-typed year, or an hour that the clocks skip, would come back as another time.
  const [typed, setTyped] = useState<string>();
  return (
    <span className="date-time">
      <input
        {...control}
        type="datetime-local"
        max="9999-12-30T23:59"
        value={typed ?? toWallClock(textOf(value))}
        onBlur={() => setTyped(undefined)}
        onChange={({ target }) => {
          setTyped(target.value);
          onChange(fromWallClock(target.value) || undefined);
        }}
      />
      <span className="muted clip">{browserZone()}</span>
    </span>
  );
}
