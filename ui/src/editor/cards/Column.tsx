import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";

import { type Placed, placeSteps } from "../../api/tree";
import type { CatalogEntry } from "../../api/types";
import { withApprovalMessage } from "../../integrations/approvalMessage";
import { blank, laneTitle, titleOf } from "../catalog";
import { keyOf, newStep } from "../draft/stepKeys";
import { useEditing } from "../editing";
import { ArrangingContext, type Drag } from "./arranging";
import { EntryPicker } from "./EntryPicker";
import { StepList } from "./StepList";
import { insertStep, isSameSpot, moveStep, type Spot, spotOf } from "./steps";
import { TriggerCard } from "./TriggerCard";

/** The steps that answer one trigger, and mean nothing after another. */
const ANSWERS: Record<string, string | undefined> = {
  return: "zap.called",
  "webhook.respond": "webhook.received",
};

export function Column(): ReactNode {
  const { catalog, connections, draft, goTo } = useEditing();
  const [addingAt, addAt] = useState<Spot>();
  const [drag, setDrag] = useState<Drag>();
  const [said, say] = useState("");
  const fits = ({ key }: CatalogEntry): boolean =>
    [undefined, draft.document.trigger.use].includes(ANSWERS[key]);

  function add(spot: Spot, entry: CatalogEntry): void {
    const owner = placeSteps(draft.document).find(({ pointer }) => `${pointer}/steps` === spot.list)?.step;
    const step = newStep(
      withApprovalMessage(blank(entry, connections), owner?.use === "approval" ? owner.id : undefined),
    );
    draft.change(insertStep(spot, step), "alone");
    // Nothing in a fork needs deciding before its first path's rules.
    goTo({ card: keyOf(step), path: step.branches && 0 });
  }

  function move(placed: Placed, to: Spot | undefined): void {
    setDrag(undefined);
    if (!to || [0, 1].some((offset) => isSameSpot(spotOf(placed, offset), to))) return;
    const [card, next] = [keyOf(placed.step), moveStep(placed.step, to)(draft.document)];
    flushSync(() => draft.change(next, "alone"));
    // A card that changes lists is drawn anew.
    document.getElementById(`move${card}`)?.focus();
    const all = placeSteps(next);
    const { index, within } = all.find(({ step }) => keyOf(step) === card)!;
    const where = within ? `, in “${laneTitle(catalog, within)}”` : "";
    say(`“${titleOf(catalog, placed.step)}” is now step ${index + 1} of ${all.length}${where}.`);
  }

  return (
    <ArrangingContext value={{ drag, setDrag, addAt, move, say }}>
      <StepList list="/steps" steps={draft.document.steps}>
        <TriggerCard />
      </StepList>
      <output className="spoken">{said}</output>
      {addingAt && (
        <EntryPicker
          title="Add a step"
          entries={catalog.steps.filter(fits)}
          onPick={(entry) => add(addingAt, entry)}
          onClose={() => addAt(undefined)}
        />
      )}
    </ArrangingContext>
  );
}
