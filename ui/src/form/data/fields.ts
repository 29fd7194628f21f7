import type { Catalog } from "../../api/types";
import { entriesOf, parseJson } from "../../lib/json";
import { isTable } from "../../tables/table";
import { type Schema, typeOf } from "../schema";
import { labelOfKeys, MAIN_GROUPS } from "../template/labels";
import type { Path } from "../template/mapping";
import { glimpse, isBlank, isFile, isGroup, isNested } from "../values";
import { originsOf, type Sources } from "./origins";

export interface DataField {
  path: Path;
  label: string;
  /** Its value in the sample; without a sample, what it holds. */
  detail: string;
  /** The title of the trigger or step that gives it. */
  group: string;
  isList?: boolean;
  isTable?: boolean;
}

type Found = Pick<DataField, "path" | "label" | "detail" | "isList" | "isTable">;

const ITEMS_OF_A_LIST = 100;
const LEADING_ITEMS = 3;
const LAST_GROUP = "headers";
const NOW: DataField = {
  path: ["run", "started_at"],
  label: "Now",
  detail: "The date and time at which the run began",
  group: "The run",
};
const foundIn = new WeakMap<object, Found[]>();

/** The main fields first, then others with a value, then the minor ones, and headers last. */
function ranked(fields: (Found & { minor: boolean })[]): Found[] {
  const rank = ({ path: [first], minor }: (typeof fields)[number]): number =>
    first === LAST_GROUP ? 4 : Number(minor) * 2 + Number(!MAIN_GROUPS.includes(first!));
  return fields.toSorted((a, b) => rank(a) - rank(b));
}

/** A path reaches into text that is JSON, as many forms send their answers. */
function jsonInside(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*[{[]/.test(value) ? parseJson(value) : undefined;
  } catch {
    return undefined;
  }
}

function fieldsOfValue(root: object): Found[] {
  if (foundIn.has(root)) return foundIn.get(root)!;
  const fields: Parameters<typeof ranked>[0] = [];
  const visit = (value: unknown, path: Path): void => {
    const whole = isGroup(value) || (Array.isArray(value) && (value.length === 0 || value.some(isNested)));
    // A file is used whole, or with the rest of its list. Its reference means nothing alone.
    const files = [value].flat().some(isFile);
    const minor =
      (whole && !files && !isTable(value)) ||
      isBlank(value) ||
      path.some((key) => typeof key === "number" && key >= LEADING_ITEMS);
    const hollow = path.length === 1 && isGroup(value) && entriesOf(value)?.length === 0;
    if (path.length > 0 && !hollow)
      fields.push({
        path,
        label: labelOfKeys(path),
        detail: glimpse(value),
        isList: Array.isArray(value),
        isTable: isTable(value),
        minor,
      });
    if (isTable(value)) return;
    const inner = jsonInside(value) ?? value;
    if (Array.isArray(inner))
      inner.slice(0, ITEMS_OF_A_LIST).forEach((item, index) => visit(item, [...path, index]));
    else
      entriesOf(inner)
        ?.filter(([key]) => !files || key !== "file")
        .forEach(([key, member]) => visit(member, [...path, key]));
  };
  visit(root, []);
  foundIn.set(root, ranked(fields));
  return foundIn.get(root)!;
}

function fieldsOfSchema(schema: Schema, parent: Path = []): Found[] {
  if (schema.items) return fieldsOfSchema(schema.items, [...parent, 0]);
  return Object.entries(schema.properties ?? {}).flatMap(([key, member]) => {
    const path = [...parent, key];
    const own = {
      path,
      label: labelOfKeys(path),
      detail: member.description ?? "",
      isList: typeOf(member) === "array",
      isTable: member["x-table"],
    };
    if (member["x-file"]) return [own];
    return typeOf(member) === "object" && member.properties
      ? fieldsOfSchema(member, path)
      : [own, ...fieldsOfSchema(member, path)];
  });
}

function withOthers(fields: Found[], also: Schema = {}): Found[] {
  const others = fieldsOfSchema(also).filter((other) => !fields.some(({ label }) => label === other.label));
  return others.length > 0 ? [...fields, ...others] : fields;
}

/** The fields that have every word of `search` in their name or their value, those with it in the name first. */
export function findFields(sources: Sources, catalog: Catalog | undefined, search: string): DataField[] {
  const given = originsOf(sources, catalog).flatMap(({ root, group, value, schema, also }) =>
    matching(withOthers(isGroup(value) ? fieldsOfValue(value) : fieldsOfSchema(schema), also), search).map(
      (field) => ({
        ...field,
        group,
        path: [...root, ...field.path],
      }),
    ),
  );
  return sources.at === "trigger" ? given : [...given, ...matching([NOW], search)];
}

/** Where a field called `name` would be, in each origin whose fields are not known beforehand. */
export function fieldsNamed(sources: Sources, catalog: Catalog | undefined, name: string): DataField[] {
  return originsOf(sources, catalog).flatMap(({ root, group, schema, isRound }) => {
    if (root[0] === "row")
      return { path: ["row", name], label: `A column named “${name}”`, detail: group, group: "Not listed" };
    const main = [...MAIN_GROUPS, ...(isRound ? ["item"] : [])].find((key) => schema.properties?.[key]);
    return main
      ? { path: [...root, main, name], label: `A field named “${name}”`, detail: group, group: "Not listed" }
      : [];
  });
}

export function matching<Item extends { label: string; detail?: string }>(
  items: Item[],
  search: string,
): Item[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  const has = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const found = items.filter(({ label, detail = "" }) => has(`${label} ${detail}`));
  const rank = ({ label }: Item): number =>
    label.toLowerCase() === words.join(" ") ? 0 : has(label) ? 1 : 2;
  return [0, 1, 2].flatMap((wanted) => found.filter((item) => rank(item) === wanted));
}
