import { createContext, use } from "react";

import type { Settings } from "../api/document";
import type { StepPreview } from "../api/forms";
import type { Catalog, Problem } from "../api/types";
import type { Sources } from "./data/origins";

/** What every field of one trigger's or step's form shares. Pointers are within its `with`. */
export interface StepState extends Sources {
  slug: string;
  catalog: Catalog;
  connection?: string;
  settings: Settings;
  /** Undefined removes the value. */
  set: (pointer: string, value: unknown) => void;
  /** The step on the event, if there is an event. */
  preview?: StepPreview;
  /** The paths that the event lacks, as `writePath` spells them. */
  missing: string[];
  problems: Problem[];
  /** The settings that `preview` and `problems` are about, which lag a moment behind the typing. */
  previewed?: Settings;
  /** What to call the event: "the sample" or "this run". */
  eventName: string;
  /** The field to show even if it would be folded away. */
  focus?: string;
}

export const StepContext = createContext<StepState | null>(null);

export const useStep = (): StepState => use(StepContext)!;
