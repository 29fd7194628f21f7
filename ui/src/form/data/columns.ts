import type { Settings } from "../../api/document";
import { entriesOf } from "../../lib/json";
import { carriedRows, type Column, isTable } from "../../tables/table";
import { stepAt } from "../schema";
import { readMapping } from "../template/mapping";
import { tagsOf } from "../template/pieces";
import { isGroup, memberOf } from "../values";
import type { Sources } from "./origins";

export interface Sampled {
  columns: Column[];
  /** The first row. */
  row: Settings;
}

const RECORDS_READ = 100;
const sampled = new WeakMap<object, Sampled>();

function flatten(record: unknown, prefix = ""): [string, unknown][] {
  return (entriesOf(record) ?? []).flatMap(([key, value]) =>
    isGroup(value) ? flatten(value, `${prefix}${key}.`) : [[prefix + key, value] as [string, unknown]],
  );
}

function sample(value: object): Sampled {
  if (isTable(value)) {
    const [cells = []] = carriedRows(value);
    const row = Object.fromEntries(value.columns.map(({ name }, index) => [name, cells[index] ?? null]));
    return { columns: value.columns, row };
  }
  const records = [value].flat().slice(0, RECORDS_READ).filter(isGroup);
  const row = Object.fromEntries([
    ...records.flatMap((record) => flatten(record).map(([name]) => [name, null])),
    ...flatten(records[0]),
  ]) as Settings;
  return { columns: Object.keys(row).map((name) => ({ name })), row };
}

/** The table or the records that a setting of the form's step names, if the sample or a test has them. */
export function tableIn(
  { zap, at, sample: trigger, outputs, expected }: Sources,
  setting: string,
): Sampled | undefined {
  const written = stepAt(zap, at)?.with?.[setting];
  const [tag] = tagsOf(written);
  const known = { trigger, steps: { ...expected, ...outputs } };
  const value = tag ? readMapping(tag)?.path.reduce<unknown>(memberOf, known) : written;
  if (typeof value !== "object" || value === null) return undefined;
  if (!sampled.has(value)) sampled.set(value, sample(value));
  return sampled.get(value);
}
