import type { ReactNode } from "react";

import { DAYS } from "./plan";

interface Props {
  labelledBy: string;
  /** Indexes into {@link DAYS}. The last one cannot be turned off. */
  days: number[];
  onChange: (days: number[]) => void;
}

export function DayToggles({ labelledBy, days, onChange }: Props): ReactNode {
  function toggle(day: number): void {
    const next = days.includes(day) ? days.filter((other) => other !== day) : [...days, day];
    if (next.length > 0) onChange(next.toSorted());
  }

  return (
    <div className="day-toggles" role="group" aria-labelledby={labelledBy}>
      {DAYS.map((name, day) => (
        <button
          key={name}
          type="button"
          aria-label={name}
          aria-pressed={days.includes(day)}
          onClick={() => toggle(day)}
        >
          {name.slice(0, 3)}
        </button>
      ))}
    </div>
  );
}
