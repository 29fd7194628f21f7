import { diffArrays } from "diff";

import type { StepDocument, ZapDocument } from "../../api/document";
import { type Placed, placeSteps } from "../../api/tree";
import type { Catalog } from "../../api/types";
import { laneTitle, titleOf } from "../catalog";
import { keyOf } from "../draft/stepKeys";
import { OVERLAPS } from "../overlap";
import { type FieldChange, fieldChanges } from "./fieldChanges";

export interface Difference {
  /** The trigger or the step, for its icon and its labels. */
  step: StepDocument;
  sentence: string;
  fields: FieldChange[];
}

const identity = ({ step }: Placed): string => `${step.id ?? keyOf(step)} ${step.use}`;

/** Whether a step is in the same list as before. A path that was only renamed or reordered is the same path. */
function staysWithin({ within: was }: Placed, { within: is }: Placed): boolean {
  if (!was || !is) return was === is;
  if (identity(was.owner) !== identity(is.owner) || was.lane.kind !== is.lane.kind) return false;
  if (was.lane.kind !== "path") return true;
  const [old, now] = [was, is].map(({ owner, lane }) => ({
    names: owner.step.branches!.map(({ name }) => name),
    own: owner.step.branches!.find(({ steps }) => steps === lane.steps)?.name,
  }));
  return old!.own === now!.own || (!now!.names.includes(old!.own) && !old!.names.includes(now!.own));
}

function stepDifferences(catalog: Catalog, before: Placed[], after: Placed[]): Difference[] {
  const [old, now] = [before, after].map((steps) => new Map(steps.map((step) => [identity(step), step])));
  const where = ({ index, within }: Placed): string =>
    `step ${index + 1}${within ? ` in “${laneTitle(catalog, within)}”` : ""}`;
  return diffArrays(before.map(identity), after.map(identity)).flatMap(({ value, added, removed }) =>
    value.flatMap((id): Difference[] => {
      const [was, is] = [old?.get(id), now?.get(id)];
      const { step } = (is ?? was)!;
      const fields = fieldChanges(catalog, was?.step, is?.step);
      const say = (words: string): Difference[] => [
        { step, sentence: `“${titleOf(catalog, step)}” was ${words}`, fields },
      ];
      if (!is) return say("removed");
      if (!was) return say(`added as ${where(is)}`);
      if (removed) return [];
      if (added || !staysWithin(was, is)) return say(`moved from ${where(was)} to ${where(is)}`);
      return fields.length === 0 ? [] : say("changed");
    }),
  );
}

/** What turns `before` into `after`, in words and field by field. */
export function differences(catalog: Catalog, before: ZapDocument, after: ZapDocument): Difference[] {
  const overlap = (zap: ZapDocument): string | undefined =>
    OVERLAPS.find(({ value }) => value === (zap.overlap ?? ""))?.label;
  const own = [
    { label: "Name", before: before.name, after: after.name },
    { label: "While a run is unfinished", before: overlap(before), after: overlap(after) },
  ].filter((change) => change.before !== change.after);
  const trigger = fieldChanges(catalog, before.trigger, after.trigger);
  const [was, is] = [before, after].map((zap) => titleOf(catalog, zap.trigger));
  const sentence =
    was === is ? `The trigger “${is}” was changed` : `The trigger “${was}” was replaced by “${is}”`;

  const found: Difference[] = [];
  if (own.length > 0) found.push({ step: { use: "" }, sentence: "The zap was changed", fields: own });
  if (was !== is || trigger.length > 0) found.push({ step: after.trigger, sentence, fields: trigger });
  return [...found, ...stepDifferences(catalog, placeSteps(before), placeSteps(after))];
}
