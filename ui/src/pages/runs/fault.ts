import type { Settings } from "../../api/document";
import type { Run, Step } from "../../api/types";
import { memberOf, textOf } from "../../form/values";
import { pointerKeys } from "../../lib/json";
import { humanize } from "../../lib/text";

/** It succeeded, though a step failed on the way. */
export const wentOn = (run: Run): boolean =>
  run.status === "succeeded" && run.steps.some(({ handled }) => handled);

/** The step that a held run is held at. */
export const heldStep = (run: Run): Step | undefined =>
  run.steps.findLast((step) => step.status === "held") ?? run.steps.at(-1);

/** The step at fault. One that only holds it has failed too, but has no error of its own. */
export function failedStep(run: Run): Step | undefined {
  return run.steps.findLast((step) => step.status === "failed" && !step.handled && step.error);
}

/** The slug of the zap that has the step: the run's own, or a sub-zap. */
export function zapOf(run: Run, step: Step | undefined): string {
  const caller = run.steps.find(({ place }) => place === step?.place.replace(/:[^:]*$|^[^:]*$/, ""));
  return caller ? textOf(memberOf(caller.input, "zap")) : run.zap;
}

/** What the steps of the run's own zap had given, as the step at fault saw it: in its own round of each loop. */
export function outputsAtFault(run: Run): Settings {
  const rounds = failedStep(run)?.rounds ?? [];
  const seen = run.steps.filter(
    (step) => !step.place.includes(":") && step.rounds.every((round, depth) => round === rounds[depth]),
  );
  const isAround = ({ place, rounds: { length: depth } }: Step): boolean =>
    failedStep(run)?.place.startsWith(`${place}.${rounds[depth]}/`) ?? false;
  return Object.fromEntries(
    seen.flatMap((step) => {
      if (!isAround(step)) return step.status === "succeeded" ? [[step.id, step.output]] : [];
      const number = rounds[step.rounds.length]!;
      const item = memberOf(memberOf(step.input, "over"), number - 1);
      return [[step.id, { item, number, is_last: number === step.round_count }]];
    }),
  );
}

/** A setting's name in words. A name that an outside system gave, such as `Seats__c`, is left as it is. */
export function fieldName(pointer: string): string {
  const key = pointerKeys(pointer).findLast((part) => !/^\d+$/.test(part)) ?? "";
  return /^[a-z]+(_[a-z]+)*$/.test(key) ? humanize(key) : key;
}

/** Opens the editor at a step's card, and at one of its fields. */
export function editorLink(slug: string, step?: string | null, field?: string | null): string {
  if (!step) return `/zaps/${slug}`;
  return `/zaps/${slug}?${new URLSearchParams({ step, ...(field && { field }) })}`;
}
