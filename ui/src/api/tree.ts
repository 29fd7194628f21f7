import type { ErrorPath, StepDocument, ZapDocument } from "./document";

/** A list of steps inside a step: a path's, a loop's, those that send an approval's link, or those for a failure. */
export interface Lane {
  kind: "path" | "loop" | "link" | "error";
  /** The list's pointer within its step. */
  at: string;
  steps: StepDocument[];
}

/** A step and where it stands. */
export interface Placed {
  step: StepDocument;
  /** Its position among all steps, which the API's previews go by. */
  index: number;
  pointer: string;
  /** The step and the list that it is in, unless it is at the top. */
  within?: { owner: Placed; lane: Lane };
}

export const errorPathOf = ({ on_error: path }: StepDocument): ErrorPath | undefined =>
  typeof path === "object" ? path : undefined;

export function lanesOf(step: StepDocument): Lane[] {
  const lanes = (step.branches ?? []).map(({ steps = [] }, index): Lane => ({
    kind: "path",
    at: `/branches/${index}/steps`,
    steps,
  }));
  if (["loop", "approval"].includes(step.use) || step.steps?.length)
    lanes.push({ kind: step.use === "approval" ? "link" : "loop", at: "/steps", steps: step.steps ?? [] });
  const onError = errorPathOf(step);
  if (onError) lanes.push({ kind: "error", at: "/on_error/steps", steps: onError.steps ?? [] });
  return lanes;
}

const placedIn = new WeakMap<StepDocument[], Placed[]>();

/** Every step, each before those inside it. */
export function placeSteps({ steps: top }: Pick<ZapDocument, "steps">): Placed[] {
  if (placedIn.has(top)) return placedIn.get(top)!;
  const all: Placed[] = [];
  const visit = (steps: StepDocument[], list: string, within?: Placed["within"]): void =>
    steps.forEach((step, position) => {
      const owner = { step, index: all.length, pointer: `${list}/${position}`, within };
      all.push(owner);
      for (const lane of lanesOf(step)) visit(lane.steps, owner.pointer + lane.at, { owner, lane });
    });
  visit(top, "/steps");
  placedIn.set(top, all);
  return all;
}

export const allSteps = (zap: Pick<ZapDocument, "steps">): StepDocument[] =>
  placeSteps(zap).map(({ step }) => step);

export const stepWithId = (zap: ZapDocument, id: string | null | undefined): StepDocument | undefined =>
  placeSteps(zap).find(({ step }) => step.id === id)?.step;

/** The steps and lists around a step, the nearest first. */
export const enclosing = ({ within }: Placed): NonNullable<Placed["within"]>[] =>
  within ? [within, ...enclosing(within.owner)] : [];

/** Puts what `change` gives in each step's place, in the order of `placeSteps`. */
export function mapSteps(
  steps: StepDocument[],
  change: (step: StepDocument) => StepDocument | StepDocument[],
): StepDocument[] {
  const inside = <Holder extends { steps?: StepDocument[] }>(holder: Holder): Holder =>
    holder.steps ? { ...holder, steps: mapSteps(holder.steps, change) } : holder;
  const descend = (step: StepDocument): StepDocument => {
    const forked = step.branches ? { ...step, branches: step.branches.map(inside) } : step;
    const [looped, onError] = [inside(forked), errorPathOf(step)];
    return onError ? { ...looped, on_error: inside(onError) } : looped;
  };
  return steps.flatMap((step) => [change(step)].flat().map(descend));
}
