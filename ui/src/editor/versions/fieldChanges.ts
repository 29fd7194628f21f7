import type { StepDocument } from "../../api/document";
import type { Catalog } from "../../api/types";
import { rulesInWords } from "../../form/rules/rules";
import { entryOf, memberSchema, type Schema } from "../../form/schema";
import { describeSchedule } from "../../integrations/schedule/plan";
import { entriesOf } from "../../lib/json";
import { onErrorOf } from "../onError";
import { letterOf } from "../paths";

export interface FieldChange {
  /** A label, or the keys of a setting within `with`. */
  label: string | (string | number)[];
  before?: unknown;
  after?: unknown;
  secret?: boolean;
}

interface Leaf {
  label: FieldChange["label"];
  value: unknown;
  secret?: boolean;
}

function* leaves(value: unknown, schema: Schema, keys: (string | number)[]): Generator<Leaf> {
  const entries = entriesOf(value);
  for (const [key, inner] of entries ?? []) {
    if (Array.isArray(value)) yield* leaves(inner, schema.items ?? {}, [...keys, Number(key)]);
    else yield* leaves(inner, memberSchema(schema, key), [...keys, key]);
  }
  if (!entries && value != null) yield { label: keys, value, secret: schema["x-secret"] };
}

/** Rules and schedules read best as a sentence, which stands for the settings that it has in full. */
function sentenceOf(
  catalog: Catalog,
  schema: Schema,
  { with: settings = {} }: StepDocument,
): [string, string[]] {
  if (schema["x-form"] === "rules") return [rulesInWords(settings, catalog, String), ["all", "any"]];
  if (schema["x-form"] !== "schedule") return ["", []];
  return [describeSchedule(settings), settings.cron ? ["cron", "timezone"] : ["every"]];
}

function valuesOf(catalog: Catalog, step: StepDocument | undefined): Map<string, Leaf> {
  if (!step) return new Map();
  const schema = (entryOf(catalog, step.use)?.schema ?? {}) as Schema;
  const [sentence, said] = sentenceOf(catalog, schema, step);
  const paths = (step.branches ?? []).flatMap(({ name, when, fallback }, path) => [
    [`Path ${letterOf(path)}`, name],
    [
      `Path ${letterOf(path)} is taken if`,
      fallback ? "no other path matches" : rulesInWords(when, catalog, String),
    ],
  ]);
  const onError = onErrorOf(step);
  const own: Record<string, string | undefined> = {
    Name: step.name,
    Connection: step.connection,
    "In words": sentence,
    ...Object.fromEntries(paths),
    "If it fails": onError.stored && onError.label,
  };
  const rest = Object.entries(step.with ?? {}).filter(([key]) => !said.includes(key));
  const all: Leaf[] = [
    ...Object.entries(own).flatMap(([label, value]) => (value ? { label, value } : [])),
    ...leaves(Object.fromEntries(rest), schema, []),
  ];
  return new Map(all.map((leaf) => [JSON.stringify(leaf.label), leaf]));
}

/** How a trigger or a step has changed. One that was added has no `before`, and one that was removed no `after`. */
export function fieldChanges(catalog: Catalog, before?: StepDocument, after?: StepDocument): FieldChange[] {
  const [old, now] = [valuesOf(catalog, before), valuesOf(catalog, after)];
  return [...new Map([...old, ...now])]
    .map(([path, { label, secret }]) => ({
      label,
      secret,
      before: old.get(path)?.value,
      after: now.get(path)?.value,
    }))
    .filter((change) => JSON.stringify(change.before) !== JSON.stringify(change.after));
}
