import type { ZapDocument } from "../../api/document";
import { stepWithId } from "../../api/tree";
import type { Catalog } from "../../api/types";
import { humanize } from "../../lib/text";
import { entryOf } from "../schema";
import { type Applied, FALLBACK, isMapping, type Path, readMapping } from "./mapping";
import { splitTemplate, type Tag } from "./pieces";

/** The groups that hold what an event is about. Their fields come first, and go by their own names. */
export const MAIN_GROUPS: Path = ["fields", "body", "record", "event", "inputs"];

/** Where titles come from. Without them, keys and ids stand in. */
export interface Names {
  catalog?: Catalog;
  zap?: ZapDocument;
}

export function stepTitle(id: string, { catalog, zap }: Names): string {
  const step = zap && stepWithId(zap, id);
  return step?.name || (step && entryOf(catalog, step.use)?.title) || humanize(id);
}

/** What a field is called within its event or its step's output. */
export function labelOfKeys(keys: Path): string {
  const own = keys.length > 1 && MAIN_GROUPS.includes(keys[0]!) ? keys.slice(1) : keys;
  const word = (key: string | number): string =>
    typeof key === "string" ? humanize(key) : key === -1 ? "Last" : `Item ${key < 0 ? key : key + 1}`;
  return own.map(word).join(" › ");
}

export function labelOfPath([root, ...keys]: Path, names: Names): string {
  if (root === "trigger") return labelOfKeys(keys) || "The whole event";
  if (root === "row") return ["Row", ...keys].join(" › ");
  if (root === "run") return "Now";
  const [id, ...rest] = keys;
  if (id === undefined) return "All steps";
  return [stepTitle(String(id), names), labelOfKeys(rest)].filter(Boolean).join(" › ");
}

export function transformTitle(name: string, { catalog }: Names): string {
  return catalog?.transforms.find((transform) => transform.name === name)?.title ?? humanize(name);
}

function noteOf({ name, args: [first] }: Applied, names: Names): string {
  if (name !== FALLBACK || first === undefined) return transformTitle(name, names);
  if (typeof first === "string") return `or “${first}”`;
  return `or ${isMapping(first) ? labelOfPath(first.path, names) : first.literal}`;
}

export interface PillFace {
  className: string;
  label: string;
  /** What is done to the value. */
  note: string;
}

export function faceOf(tag: Tag, names: Names): PillFace {
  const mapping = readMapping(tag);
  if (!mapping) {
    const label = tag.source.replace(/^\{[{%]|[%}]\}$/g, "").trim();
    return { className: "pill formula", label: label || tag.source, note: "" };
  }
  const note = mapping.transforms.map((applied) => noteOf(applied, names)).join(" · ");
  return { className: "pill", label: labelOfPath(mapping.path, names), note };
}

/** A template with each field by its name. */
export function inWords(template: string, names: Names): string {
  return splitTemplate(template)
    .map((piece) => (typeof piece === "string" ? piece : faceOf(piece, names).label))
    .join("");
}
