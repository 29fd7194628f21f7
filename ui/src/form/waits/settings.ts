import type { Settings } from "../../api/document";
import { useStep } from "../context";
import { entryOf, type Schema } from "../schema";

export function useOwnSchema(use: string): Schema {
  return (entryOf(useStep().catalog, use)?.schema ?? {}) as Schema;
}

/** A change to `undefined` removes that setting. */
export function withChanges(settings: Settings, changes: Settings): Settings {
  return Object.fromEntries(
    Object.entries({ ...settings, ...changes }).filter(([, value]) => value !== undefined),
  );
}
