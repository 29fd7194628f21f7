import type { ReactNode } from "react";

import type { RunSummary } from "../../api/types";

type Progress = NonNullable<RunSummary["progress"]>;

/** How far a long step has come. Without a total, the bar only shows that it is at work. */
export function Headway({ progress }: { progress: Progress }): ReactNode {
  const { doing, done, total } = progress;
  return (
    <div className="headway">
      <span className="clip">{doing}</span>
      <span className="muted">{amountOf(progress)}</span>
      <progress aria-label={doing} max={total || 1} value={total ? done : undefined} />
    </div>
  );
}

function amountOf({ done, total, unit }: Progress): string {
  if (unit === "%") return `${done}%`;
  if (total) return `${done.toLocaleString()} of ${total.toLocaleString()} ${unit}`;
  return done > 0 ? `${done.toLocaleString()} ${unit}` : "";
}
