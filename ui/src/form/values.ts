import type { Settings } from "../api/document";
import { entriesOf, parseJson, pointerKeys } from "../lib/json";
import { count } from "../lib/text";
import { isTable, sizeOf } from "../tables/table";

export function isGroup(value: unknown): value is Settings {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);
}

export const isNested = (value: unknown): boolean => isGroup(value) || Array.isArray(value);

export const isFile = (value: unknown): value is Settings =>
  isGroup(value) && "file" in value && "size" in value;

/** The names of a file or of a list of files. */
export function fileNames(value: unknown): string | undefined {
  const files: unknown[] = [value].flat();
  if (files.length === 0 || !files.every(isFile)) return undefined;
  return files.map((file) => textOf(file.name) || "No name").join(", ");
}

export const isBlank = (value: unknown): boolean => value === undefined || value === null || value === "";

export const isNumber = (value: unknown): boolean => typeof value === "number" || JSON.isRawJSON(value);

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : isBlank(value) ? "" : JSON.stringify(value);
}

/** The number that `text` spells, digit for digit; or else the text, as for a code such as 02134. */
export function numberOrText(text: string): unknown {
  return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) ? parseJson(text) : text;
}

/** A value on one short line. */
export function glimpse(value: unknown): string {
  const names = fileNames(value);
  if (names) return glimpse(names);
  if (isTable(value)) return sizeOf(value);
  if (isGroup(value)) return count(Object.keys(value).length, "field");
  if (Array.isArray(value) && (value.length > 20 || value.some(isNested))) return count(value.length, "item");
  const text = Array.isArray(value) ? value.map(textOf).join(", ") : textOf(value);
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

export function pointerTo(parent: string, key: string | number): string {
  return `${parent}/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export const isWithin = (pointer: string, parent: string): boolean => `${pointer}/`.startsWith(`${parent}/`);

export function memberOf(value: unknown, key: string | number): unknown {
  if (Array.isArray(value)) return value.at(Number(key));
  return isGroup(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

export function valueAt(root: unknown, pointer: string): unknown {
  return pointerKeys(pointer).reduce(memberOf, root);
}

/** A copy of `root` with `value` at `pointer`. Undefined removes what is there. */
export function withValue(root: unknown, pointer: string, value: unknown): unknown {
  const put = (parent: unknown, [key, ...rest]: string[]): unknown => {
    if (key === undefined) return value;
    const member = put(memberOf(parent, key), rest);
    if (Array.isArray(parent))
      return parent.toSpliced(Number(key), 1, ...(member === undefined ? [] : [member]));
    const entries = [...(entriesOf(parent) ?? []), [key, member] as const];
    return Object.fromEntries(entries.filter(([name]) => name !== key || member !== undefined));
  };
  return put(root, pointerKeys(pointer));
}
