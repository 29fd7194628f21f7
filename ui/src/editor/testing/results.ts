import type { Settings, StepDocument } from "../../api/document";
import type { Sample, TestedStep } from "../../api/samples";
import type { Run } from "../../api/types";
import { keyOf } from "../draft/stepKeys";

/** A test that wrote nothing, and what it was of. */
export interface Trial {
  revision: number;
  sample: Sample | undefined;
  results: TestedStep[];
}

/** A step's last test. */
export interface Kept {
  result: TestedStep;
  sample: Sample | undefined;
  basis: string;
  /** This test or an earlier one on the same sample was written for real, or may have been. */
  written: boolean;
  /** The run that wrote this one. */
  run?: string;
}

/** What a step's test hangs on, besides the sample: its settings, and the outputs that they name. */
export function basisOf(step: StepDocument, outputs: Settings): string {
  const settings = JSON.stringify([
    step.use,
    step.connection,
    step.with,
    step.branches?.map(({ name, when }) => [name, when]),
  ]);
  const named = new Set([...settings.matchAll(/steps\W+([\w-]+)/g)].map(([, id]) => id!));
  return settings + JSON.stringify([...named].map((id) => outputs[id] ?? null));
}

/** The tests that still hold, and what their steps gave. A write that was really made gives its real output. */
export function standing(
  steps: StepDocument[],
  kept: Record<string, Kept>,
  sample: Sample | undefined,
  runs: Run[],
): { fresh: Map<StepDocument, Kept>; given: Settings } {
  const [fresh, given] = [new Map<StepDocument, Kept>(), {} as Settings];
  for (const step of steps) {
    const last = kept[keyOf(step)];
    if (!last || last.sample !== sample || last.basis !== basisOf(step, given)) continue;
    fresh.set(step, last);
    const { id, output } = last.result;
    const real = runs.find((run) => run.id === last.run)?.steps.find((done) => done.id === id)?.output;
    if ((real ?? output) != null) given[id] = real ?? output;
  }
  return { fresh, given };
}
