import type { Step } from "../../api/types";

/** A step of a run, with those that ran inside it. */
export interface Reached {
  step: Step;
  inside: Reached[];
}

export const ON_ERROR = "on_error";

/** The steps, each under the one that encloses it. Those whose parent is not among them are at the top. */
export function treeOf(steps: Step[]): Reached[] {
  const all = new Map(steps.map((step): [string, Reached] => [step.place, { step, inside: [] }]));
  const top: Reached[] = [];
  for (const reached of all.values()) {
    const { place, parent, branch } = reached.step;
    // A path's steps share their parent's scope. A round or a sub-zap is a scope, such as `each.3/` or `call:`.
    const scope = place.replace(/[^/:]*$/, "");
    const beside = all.get(scope + parent);
    const sharesScope = branch || beside?.step.use === "approval";
    const owner = sharesScope ? beside : all.get(scope.replace(/(\.\d+\/|:)$/, ""));
    (parent && owner ? owner.inside : top).push(reached);
  }
  return top;
}

export function grouped<Key>(reached: Reached[], keyOf: (step: Step) => Key): [Key, Reached[]][] {
  const groups = new Map<Key, Reached[]>();
  for (const one of reached) groups.set(keyOf(one.step), [...(groups.get(keyOf(one.step)) ?? []), one]);
  return [...groups];
}

export const flattened = (reached: Reached[]): Step[] =>
  reached.flatMap(({ step, inside }) => [step, ...flattened(inside)]);
