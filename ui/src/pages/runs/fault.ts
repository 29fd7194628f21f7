import type { Run, Step } from "../../api/types";
import { pointerKeys } from "../../lib/json";
import { humanize } from "../../lib/text";

/** A loop, a fork or a sub-zap that failed only because a step inside it did. */
const isWrapper = ({ id }: Step, { steps }: Run): boolean =>
  steps.some(
    (step) => step.parent === id && step.branch !== "on_error" && step.status === "failed" && !step.handled,
  );

/** The step that a held run is held at. */
export const heldStep = (run: Run): Step | undefined =>
  run.steps.findLast((step) => step.status === "held") ?? run.steps.at(-1);

export function failedStep(run: Run): Step | undefined {
  return run.steps.findLast((step) => step.status === "failed" && !step.handled && !isWrapper(step, run));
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
