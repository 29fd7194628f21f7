import type { StepDocument, ZapDocument } from "../../api/document";
import { allSteps, mapSteps } from "../../api/tree";

// A new step has no id until the server gives it one. A symbol survives a spread, and JSON leaves it out.
const KEY = Symbol("step");
type Keyed = StepDocument & { [KEY]?: string };

let made = 0;

/** What tells a step from the others, before and after it has an id. */
export function keyOf(step: StepDocument): string {
  return (step as Keyed)[KEY] ?? step.id ?? "";
}

const keyed = (step: StepDocument, key: string): Keyed => ({ ...step, [KEY]: key });

/** A step that is yet to get its own id. */
export function newStep(step: StepDocument): StepDocument {
  return keyed({ ...step, id: undefined }, `#${++made}`);
}

/** `stored`, in which the steps that `shown` has keep their keys. YAML may give two steps one id. */
export function withKeys(stored: ZapDocument, shown?: ZapDocument): ZapDocument {
  const keys = new Map(shown && allSteps(shown).map((step) => [step.id, keyOf(step)]));
  const steps = mapSteps(stored.steps, (step) => {
    const key = keys.get(step.id) ?? `#${++made}`;
    keys.delete(step.id);
    return keyed(step, key);
  });
  return { ...stored, steps };
}

/** Gives a function that hands on the ids which the server chose when it stored `sent`. */
export function idsFrom(sent: ZapDocument, stored: ZapDocument): (document: ZapDocument) => ZapDocument {
  const named = allSteps(stored);
  const ids = new Map(allSteps(sent).map((step, index) => [keyOf(step), named[index]?.id]));
  return (document) =>
    allSteps(document).every((step) => step.id)
      ? document
      : {
          ...document,
          steps: mapSteps(document.steps, (step) => ({ ...step, id: step.id ?? ids.get(keyOf(step)) })),
        };
}
