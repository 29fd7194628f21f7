import type { Settings, StepDocument, ZapDocument } from "../../api/document";
import { enclosing, type Placed, placeSteps } from "../../api/tree";
import type { Catalog } from "../../api/types";
import { CALLED, inputsOf } from "../callee";
import { entryOf, type Place, type Schema } from "../schema";
import { stepTitle } from "../template/labels";
import type { Path } from "../template/mapping";
import { isGroup } from "../values";
import { tableIn } from "./columns";

/** What a form's fields can be taken from. */
export interface Sources {
  zap: ZapDocument;
  at: Place;
  /** The form is for the rules of this path of the step. */
  path?: number;
  /** The event. */
  sample?: unknown;
  /** What earlier steps gave in a test, by their ids. */
  outputs?: Settings;
  /** What untested steps are expected to give. It is only shown. */
  expected?: Settings;
}

/** The trigger or a step, with what it gave or else the schema of that. */
export interface Origin {
  root: Path;
  group: string;
  value: unknown;
  schema: Schema;
  /** Fields that it has besides. */
  also?: Schema;
  /** It is a loop, seen from inside. */
  isRound?: boolean;
}

const ROUND = ["item", "number", "is_last"];
const BEFORE_THE_ANSWER = ["url", "question", "expires_at"];
const FAILURE: Schema = {
  properties: {
    failed: { description: "Whether the step failed" },
    error: {
      type: "object",
      properties: { message: { description: "Why it failed" }, code: { description: "The kind of failure" } },
    },
  },
};

const schemaOf = (names: string[]): Schema => ({
  type: "object",
  properties: Object.fromEntries(names.map((name) => [name, {}])),
});

const picked = <Value>(group: Record<string, Value> | undefined, keep: (key: string) => boolean) =>
  Object.fromEntries(Object.entries(group ?? {}).filter(([key]) => keep(key)));

/** Not from outside a loop that it is in, nor from a path that rules its own out. */
function canRead(reader: Placed, other: Placed): boolean {
  const around = enclosing(reader);
  return enclosing(other).every(({ owner, lane }) => {
    const own = around.find((one) => one.owner === owner)?.lane;
    // What a loop collects is read at the end of each round.
    if (lane.kind === "loop") return own === lane || owner === reader;
    return lane.kind !== "path" || own?.kind !== "path" || own === lane || owner.step.with?.take === "all";
  });
}

function outputOf(step: StepDocument, catalog: Catalog | undefined): Schema {
  if (step.use === "lookup" && Array.isArray(step.with?.columns)) {
    const { properties } = (entryOf(catalog, step.use)?.output ?? {}) as Schema;
    return { properties: { ...properties, row: schemaOf(step.with.columns.map(String)) } };
  }
  if (step.use === "set" && isGroup(step.with?.values)) return schemaOf(Object.keys(step.with.values));
  return (entryOf(catalog, step.use)?.output ?? {}) as Schema;
}

function stepOrigin(reader: Placed, other: Placed, sources: Sources, catalog: Catalog | undefined): Origin {
  const { step, index } = other;
  const id = step.id!;
  const [tested, expected] = [sources.outputs?.[id], sources.expected?.[id]];
  const inside = enclosing(reader).find(({ owner }) => owner === other)?.lane.kind;
  const origin = {
    root: ["steps", id],
    group: `${stepTitle(id, { catalog, zap: sources.zap })} (step ${index + 1})`,
    value: tested ?? expected,
    schema: outputOf(step, catalog),
    also: (step.on_error ?? "stop") === "stop" || (inside && inside !== "error") ? undefined : FAILURE,
  };
  if (inside === "error") return { ...origin, value: undefined, schema: {} };
  if (inside === "link") {
    const properties = picked(origin.schema.properties, (key) => BEFORE_THE_ANSWER.includes(key));
    return { ...origin, value: undefined, schema: { properties } };
  }
  if (step.use !== "loop") return origin;
  const isRound = inside === "loop" || other === reader;
  const keep = (key: string): boolean => ROUND.includes(key) === isRound;
  const value = picked({ ...(expected as Settings), ...(tested as Settings) }, keep);
  const unknown = picked(origin.schema.properties, (key) => keep(key) && !(key in value));
  return { ...origin, value, isRound, also: { properties: { ...unknown, ...origin.also?.properties } } };
}

/** The row, in a step that has templates for each row of a table. */
function rowOrigins(step: StepDocument, sources: Sources, catalog: Catalog | undefined): Origin[] {
  const settings = Object.values(
    (entryOf(catalog, step.use)?.schema as Schema | undefined)?.properties ?? {},
  );
  const table = settings.find((setting) => setting["x-per-row"])?.["x-per-row"];
  if (!table || !step.with?.[table]) return [];
  return [{ root: ["row"], group: "Each row", value: tableIn(sources, table)?.row, schema: {} }];
}

/** The trigger and the steps that the form at `at` may read. The loops and failures that it is in come first. */
export function originsOf(sources: Sources, catalog: Catalog | undefined): Origin[] {
  const { zap, at, sample } = sources;
  const trigger = {
    root: ["trigger"],
    group: entryOf(catalog, zap.trigger.use)?.title ?? "Trigger",
    value: sample,
    schema: zap.trigger.use === CALLED ? {} : outputOf(zap.trigger, catalog),
    // An input may be newer than the sample.
    also: { properties: { inputs: schemaOf(inputsOf(zap).map(({ name }) => name)) } },
  };
  const all = placeSteps(zap);
  const reader = at === "trigger" ? undefined : all[at];
  if (!reader) return [trigger];

  const collected = all.filter((other) =>
    enclosing(other).some(({ owner, lane }) => owner === reader && lane.kind === "loop"),
  );
  const readable = [...all.slice(0, reader.index), ...(collected.length > 0 ? [reader, ...collected] : [])];
  const near = enclosing(reader).flatMap(({ owner, lane }) => (lane.kind === "path" ? [] : owner));
  const origins = (wanted: (other: Placed) => boolean): Origin[] =>
    readable
      .filter((other) => wanted(other) && other.step.id && canRead(reader, other))
      .map((other) => stepOrigin(reader, other, sources, catalog));
  return [
    ...rowOrigins(reader.step, sources, catalog),
    ...origins((other) => near.includes(other)).toReversed(),
    trigger,
    ...origins((other) => !near.includes(other)),
  ];
}
