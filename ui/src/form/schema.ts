import type { Settings, StepDocument, ZapDocument } from "../api/document";
import { placeSteps } from "../api/tree";
import type { Catalog, CatalogEntry } from "../api/types";
import { humanize } from "../lib/text";
import { memberOf, textOf } from "./values";

export interface Choice {
  value: unknown;
  label: string;
}

/** The part of JSON Schema that forms are made from, with the catalog's marks. */
export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  format?: string;
  maxLength?: number;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  "x-advanced"?: boolean;
  "x-drawn-apart"?: boolean;
  "x-choices"?: Choice[];
  "x-column-of"?: string;
  "x-dynamic"?: string[];
  "x-file"?: boolean;
  "x-form"?: string;
  "x-long"?: boolean;
  "x-literal"?: boolean;
  "x-multiple"?: string;
  "x-only-for"?: Record<string, string[]>;
  "x-open"?: boolean;
  "x-per-row"?: string;
  "x-reload"?: boolean;
  "x-search"?: { query: string; params?: Settings };
  "x-secret"?: boolean;
  "x-escape"?: string;
  "x-secret-keys"?: string[];
  "x-switched"?: boolean;
  "x-table"?: boolean;
  "x-template"?: boolean;
  /** Set by the form: leaving it empty is a choice of its own, called this. */
  "x-unset"?: string;
  "x-unit"?: string;
  "x-usual"?: string[];
}

/** The trigger, or the position of a step among all of them. */
export type Place = "trigger" | number;

export function stepAt(zap: ZapDocument, at: Place): StepDocument | undefined {
  return at === "trigger" ? zap.trigger : placeSteps(zap)[at]?.step;
}

/** Where the settings of the trigger or a step are in the zap. */
export function settingsPointer(zap: ZapDocument, at: Place): string {
  return `${at === "trigger" ? "/trigger" : placeSteps(zap)[at]?.pointer}/with`;
}

export function entryOf(catalog: Catalog | undefined, use: string): CatalogEntry | undefined {
  return catalog && [...catalog.triggers, ...catalog.steps].find((entry) => entry.key === use);
}

export function typeOf(schema: Schema): string | undefined {
  return [schema.type ?? []].flat().find((type) => type !== "null");
}

export function choicesOf(schema: Schema): Choice[] | undefined {
  const listed = schema.enum?.filter((value) => value !== null);
  return schema["x-choices"] ?? listed?.map((value) => ({ value, label: humanize(textOf(value)) }));
}

export function labelOfChoice(schema: Schema, value: unknown): string {
  return choicesOf(schema)?.find((choice) => textOf(choice.value) === textOf(value))?.label ?? textOf(value);
}

export function memberSchema(group: Schema, key: string): Schema {
  if (group.properties && Object.hasOwn(group.properties, key)) return group.properties[key]!;
  const other = typeof group.additionalProperties === "object" ? group.additionalProperties : {};
  const secret = group["x-secret-keys"]?.some((word) => key.toLowerCase().includes(word));
  return secret ? { ...other, "x-secret": true } : other;
}

export const titleOf = (schema: Schema, key: string): string => schema.title ?? humanize(key);

/** Whether a member counts, given the other members of its group. */
export function appliesIn(group: Schema, key: string, value: unknown): boolean {
  return Object.entries(memberSchema(group, key)["x-only-for"] ?? {}).every(([other, allowed]) =>
    allowed.includes(textOf(memberOf(value, other) ?? memberSchema(group, other).default)),
  );
}
