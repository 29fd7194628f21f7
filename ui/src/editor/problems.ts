import type { ZapDocument } from "../api/document";
import { placeSteps, stepWithId } from "../api/tree";
import { isWithin } from "../form/values";
import { keyOf } from "./draft/stepKeys";
import { type Place, TRIGGER } from "./editing";
import type { Draft } from "./useDraft";

export interface PlacedProblem {
  message: string;
  pointer: string;
  /** Undefined for a problem of the zap as a whole. */
  place?: Place;
}

/** The card and the field that a pointer into the saved draft is at. Null if the card has gone since. */
function placeOf(pointer: string, { stored, document }: Draft): Place | undefined | null {
  const owner = placeSteps(stored.draft as ZapDocument).findLast((one) => isWithin(pointer, one.pointer));
  if (!owner)
    return isWithin(pointer, "/trigger")
      ? { card: TRIGGER, field: /^\/trigger\/with(\/.*)/.exec(pointer)?.[1] }
      : undefined;
  const step = stepWithId(document, owner.step.id);
  if (!step) return null;
  const [, path, field] = /^(?:\/branches\/(\d+))?(?:\/(?:with|when)(\/.*))?/.exec(
    pointer.slice(owner.pointer.length),
  )!;
  if (path === undefined) return { card: keyOf(step), field };
  return step.branches?.[Number(path)] ? { card: keyOf(step), path: Number(path), field } : null;
}

// Every card asks, at every keystroke.
const placedFor = new WeakMap<Draft, PlacedProblem[]>();

/** The draft's problems with their cards, which may have moved or gone since the server found them. */
export function placeProblems(draft: Draft): PlacedProblem[] {
  if (placedFor.has(draft)) return placedFor.get(draft)!;
  const placed = draft.problems.flatMap(({ message, pointer }) => {
    const place = placeOf(pointer, draft);
    return place === null ? [] : { message, pointer, place };
  });
  placedFor.set(draft, placed);
  return placed;
}

/** Where the editor opens: where the address says, or else at an unpublished zap's next decision. */
export function firstPlace(draft: Draft, search: URLSearchParams): Place | undefined {
  const [id, field] = [search.get("step"), search.get("field") ?? undefined];
  const step = stepWithId(draft.document, id);
  if (step || id === "trigger") return { card: step ? keyOf(step) : TRIGGER, field };
  if (draft.stored.state !== "draft") return undefined;
  const { card = TRIGGER, path } = placeProblems(draft).find(({ place }) => place)?.place ?? {};
  return { card, path };
}
