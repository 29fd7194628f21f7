import type { Branch, StepDocument, ZapDocument } from "../../api/document";
import { lanesOf, mapSteps, type Placed } from "../../api/tree";
import { isWithin, memberOf } from "../../form/values";
import { pointerKeys } from "../../lib/json";
import { keyOf } from "../draft/stepKeys";
import { TRIGGER } from "../editing";

type Edit = (zap: ZapDocument) => ZapDocument;

/** A gap between steps: the pointer of their list, and how many stand before it. */
export interface Spot {
  list: string;
  position: number;
}

export const isSameSpot = (one: Spot, other: Spot | undefined): boolean =>
  one.list === other?.list && one.position === other.position;

/** The gap above a step, or with `offset` 1 the one below it. */
export function spotOf({ pointer }: Placed, offset = 0): Spot {
  const cut = pointer.lastIndexOf("/");
  return { list: pointer.slice(0, cut), position: Number(pointer.slice(cut + 1)) + offset };
}

/** Every gap, from the top of the page down. */
function spotsIn(steps: StepDocument[], list: string): Spot[] {
  const inner = steps.flatMap((step, position) => [
    { list, position },
    ...lanesOf(step).flatMap((lane) => spotsIn(lane.steps, `${list}/${position}${lane.at}`)),
  ]);
  return [...inner, { list, position: steps.length }];
}

/** Where a step goes when it is moved up or down once, which may be into or out of a path or a loop. */
export function nextSpot(zap: ZapDocument, placed: Placed, way: -1 | 1): Spot | undefined {
  const spots = spotsIn(zap.steps, "/steps").filter(({ list }) => !isWithin(list, placed.pointer));
  const own = spotOf(placed, Math.max(way, 0));
  return spots[spots.findIndex((spot) => isSameSpot(spot, own)) + way];
}

export const insertStep =
  ({ list, position }: Spot, step: StepDocument): Edit =>
  (zap) => {
    // By spreading, which keeps the keys of the steps on the way.
    const put = (parent: unknown, [key, ...rest]: string[]): unknown => {
      if (key === undefined) return ((parent ?? []) as StepDocument[]).toSpliced(position, 0, step);
      const member = put(memberOf(parent, key), rest);
      return Array.isArray(parent)
        ? parent.with(Number(key), member)
        : { ...(parent as object), [key]: member };
    };
    return put(zap, pointerKeys(list)) as ZapDocument;
  };

const replaceStep =
  (card: string, change: (step: StepDocument) => StepDocument | StepDocument[]): Edit =>
  (zap) => ({ ...zap, steps: mapSteps(zap.steps, (step) => (keyOf(step) === card ? change(step) : step)) });

export const removeStep = (card: string): Edit => replaceStep(card, () => []);

export const moveStep =
  (step: StepDocument, to: Spot): Edit =>
  (zap) => {
    const moved = { ...step };
    return replaceStep(keyOf(step), (one) => (one === moved ? one : []))(insertStep(to, moved)(zap));
  };

/** Changes the trigger, or the step with this key. */
export const amendCard = (card: string, changes: Partial<StepDocument>): Edit =>
  card === TRIGGER
    ? (zap) => ({ ...zap, trigger: { ...zap.trigger, ...changes } })
    : replaceStep(card, (step) => ({ ...step, ...changes }));

export const amendPaths = (card: string, change: (paths: Branch[]) => Branch[]): Edit =>
  replaceStep(card, (step) => ({ ...step, branches: change(step.branches ?? []) }));

export const amendPath = (card: string, path: number, changes: Partial<Branch>): Edit =>
  amendPaths(card, (paths) => paths.with(path, { ...paths[path]!, ...changes }));
