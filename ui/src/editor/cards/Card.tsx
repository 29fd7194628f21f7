import type { ReactNode } from "react";

import type { StepDocument } from "../../api/document";
import { type Lane, lanesOf, placeSteps } from "../../api/tree";
import { Button } from "../../components/Button";
import { entryOf, type Schema } from "../../form/schema";
import { summarise } from "../../form/summary";
import { AppIcon } from "../../integrations/AppIcon";
import { cardsOf, titleOf } from "../catalog";
import { keyOf } from "../draft/stepKeys";
import { isSameCard, type Place, TRIGGER, useEditing } from "../editing";
import type { PlacedProblem } from "../problems";
import { useArranging } from "./arranging";
import { Frame } from "./Frame";
import { amendCard } from "./steps";

interface Props {
  card: string;
  step: StepDocument;
  /** "Trigger", or "Step 2". */
  position: string;
  /** What stands before the icon. */
  handle: ReactNode;
  badges: ReactNode;
  actions: ReactNode;
  children: ReactNode;
}

const FIRST_STEPS: Record<Lane["kind"], string> = {
  path: "what to do on this path",
  loop: "what to do for each item",
  link: "how to send the link",
  error: "what to do if it fails",
};

/** The card of the trigger or a step. */
export function Card({ card, step, handle, ...frame }: Props): ReactNode {
  const { catalog, draft } = useEditing();
  const entry = entryOf(catalog, step.use);
  // The form shows the problems of its fields, a form of its own those of all its settings, and a list its own.
  const inForm = ({ place, pointer }: PlacedProblem): unknown =>
    entry &&
    (place?.field ||
      pointer.endsWith("/steps") ||
      (pointer.endsWith("/with") && (entry.schema as Schema)["x-form"]) ||
      (pointer.endsWith("/connection") && entry.connection_type));
  const name = {
    label: "Step name",
    value: step.name ?? "",
    placeholder: entry?.title ?? step.use,
    onChange: (text: string) => draft.change(amendCard(card, { name: text || undefined })),
  };
  return (
    <Frame
      {...frame}
      own={{ card }}
      title={titleOf(catalog, step)}
      summary={entry && (summarise(entry, step, catalog, draft.document) || entry.app)}
      name={card === TRIGGER ? undefined : name}
      lead={
        <>
          {handle}
          <AppIcon use={step.use} />
        </>
      }
      inForm={inForm}
    />
  );
}

/** Leads on to the card below, or to the first step of a list that is still empty. */
export function NextButton({ after }: { after: Place }): ReactNode {
  const { catalog, draft, goTo } = useEditing();
  const { addAt } = useArranging();
  const owner = placeSteps(draft.document).find(({ step }) => keyOf(step) === after.card);
  const lane = owner && lanesOf(owner.step)[after.path ?? 0];
  if (lane?.steps.length === 0 && (lane.kind !== "path" || after.path !== undefined))
    return (
      <Button onClick={() => addAt({ list: owner!.pointer + lane.at, position: 0 })}>
        Next: {FIRST_STEPS[lane.kind]}
      </Button>
    );
  const cards = cardsOf(catalog, draft.document);
  const next = cards[cards.findIndex(({ place }) => isSameCard(place, after)) + 1];
  return next && <Button onClick={() => goTo(next.place)}>Next: {next.title}</Button>;
}
