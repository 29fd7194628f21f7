import type { ReactNode } from "react";

import type { Sample } from "../../api/samples";
import { Badge } from "../../components/Badge";
import { CALLED } from "../../form/callee";
import { TRIGGER, useEditing } from "../editing";

export const ORIGINS: Record<Sample["origin"], string> = {
  source: "Real",
  caught: "Caught",
  run: "Past event",
  typed: "Typed",
  example: "Example",
};

export function SampleBadge(): ReactNode {
  const { draft, sampling } = useEditing();
  const { chosen, isReal, looking } = sampling;
  if (looking) return null;
  if (!chosen) return <Badge tone="warn">No sample</Badge>;
  // No service stands behind this trigger: its values are made from its inputs' names.
  if (chosen.origin === "source" && draft.document.trigger.use === CALLED)
    return <Badge>Made-up sample</Badge>;
  return (
    <Badge tone={isReal ? "good" : chosen.origin === "example" ? "warn" : "idle"}>
      {isReal ? "Real" : ORIGINS[chosen.origin]} sample
    </Badge>
  );
}

/** Says which sample a step is being tried on. */
export function SampleLine(): ReactNode {
  const { sampling, goTo } = useEditing();
  return (
    <div className="sample-line">
      <SampleBadge />
      <span className="clip muted">
        {sampling.looking ? "Looking for a sample…" : sampling.chosen?.label}
      </span>
      <button
        type="button"
        className="link"
        aria-label="Change the sample"
        onClick={() => goTo({ card: TRIGGER })}
      >
        Change
      </button>
    </div>
  );
}
