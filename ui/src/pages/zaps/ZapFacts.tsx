import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";

import { useTitles } from "../../api/catalog";
import type { ZapSummary } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Prose } from "../../components/Prose";
import { AppIcon } from "../../integrations/AppIcon";
import { nounOf } from "../../integrations/nouns";
import { count } from "../../lib/text";

const STEPS_SHOWN = 4;

export function ZapBadges({ zap }: { zap: ZapSummary }): ReactNode {
  return (
    <>
      {zap.state === "draft" && <Badge>Draft</Badge>}
      {zap.state === "paused" && <Badge>Paused</Badge>}
      {zap.held_by_pause > 0 && <Badge tone="warn">{count(zap.held_by_pause, "event")} held</Badge>}
      {zap.health?.ok === false && <Badge tone="bad">Trigger failing</Badge>}
      {zap.refusals.length > 0 && <Badge tone="warn">{refusedDeliveries(zap)}</Badge>}
      {zap.misfits.length > 0 && <Badge tone="bad">Does not fit its {misfitNoun(zap)}</Badge>}
      {zap.state !== "draft" && zap.unpublished_changes && <Badge tone="info">Unpublished changes</Badge>}
    </>
  );
}

/** "3 deliveries refused" */
export function refusedDeliveries({ refusals }: Pick<ZapSummary, "refusals">): string {
  const total = refusals.reduce((sum, refused) => sum + refused.count, 0);
  return `${total.toLocaleString()} ${total === 1 ? "delivery" : "deliveries"} refused`;
}

/** What the zap does not fit: "org", say. */
export const misfitNoun = ({ misfits, trigger, steps }: ZapSummary): string =>
  misfits.every(({ step }) => step === "trigger") ? nounOf(trigger) : nounOf(trigger, ...steps);

export function MisfitSummary({ misfits: [first, ...more] }: Pick<ZapSummary, "misfits">): ReactNode {
  return <Prose text={`${first?.message}${more.length > 0 ? ` And ${more.length} more.` : ""}`} />;
}

/** The trigger and the steps, in a line. */
export function Flow({ trigger, steps }: Pick<ZapSummary, "trigger" | "steps">): ReactNode {
  const titleOf = useTitles();
  return (
    <p className="flow">
      {[trigger, ...steps.slice(0, STEPS_SHOWN)].map((use, index) => (
        <span key={index} className="flow-part">
          {index > 0 && <ArrowRight aria-label="then" />}
          <AppIcon use={use} small />
          {titleOf(use) || "Nothing chosen"}
        </span>
      ))}
      {steps.length > STEPS_SHOWN && <span>and {steps.length - STEPS_SHOWN} more</span>}
    </p>
  );
}
