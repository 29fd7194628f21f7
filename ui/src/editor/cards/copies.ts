import type { Settings, StepDocument, ZapDocument } from "../../api/document";
import { allSteps, mapSteps } from "../../api/tree";
import { parseJson } from "../../lib/json";
import { newStep } from "../draft/stepKeys";

/** `steps.id` or `steps["id"]`, as JSON spells it. */
const REFERENCE = /(?<![\w.])(steps(?:\.|\[\\?["']))([\w-]+)/g;

/** Copies of steps and of all that is inside them. Where the originals read each other, so do the copies. */
export function copiesOf(steps: StepDocument[], zap: ZapDocument): StepDocument[] {
  const taken = new Set(allSteps(zap).map(({ id }) => id));
  const originals = allSteps({ steps });
  const ids = new Map<string | undefined, string>();
  // The server names a lone step, but these must know each other's names at once.
  for (const { id } of originals.length > 1 ? originals : []) {
    if (!id) continue;
    const base = id.replace(/_\d+$/, "").slice(0, 32);
    let number = 2;
    while (taken.has(`${base}_${number}`)) number++;
    taken.add(`${base}_${number}`);
    ids.set(id, `${base}_${number}`);
  }
  const redirect = (settings: Settings | undefined): Settings | undefined =>
    settings &&
    (parseJson(
      JSON.stringify(settings).replace(
        REFERENCE,
        (_, root: string, id: string) => root + (ids.get(id) ?? id),
      ),
    ) as Settings);
  return mapSteps(steps, (step) => ({
    ...newStep(step),
    id: ids.get(step.id),
    with: redirect(step.with),
    branches: step.branches?.map((path) => ({ ...path, when: redirect(path.when) })),
  }));
}
