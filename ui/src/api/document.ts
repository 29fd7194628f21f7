/** A trigger's or a step's `with`. */
export type Settings = Record<string, unknown>;

export interface TriggerDocument {
  use: string;
  connection?: string;
  with?: Settings;
}

export interface StepDocument extends TriggerDocument {
  id?: string;
  name?: string;
  /** The paths of `paths`. */
  branches?: Branch[];
  /** The steps of a loop's rounds, or those that send an approval's link. */
  steps?: StepDocument[];
  on_error?: "stop" | "continue" | ErrorPath;
}

export interface Branch {
  name?: string;
  when?: Settings;
  fallback?: boolean;
  steps?: StepDocument[];
}

export interface ErrorPath {
  steps?: StepDocument[];
  then?: "stop" | "continue";
}

export type Overlap = "allow" | "queue" | "skip";

/** A zap as it is written: the same in a file, the API and the editor. */
export interface ZapDocument {
  name: string;
  trigger: TriggerDocument;
  steps: StepDocument[];
  overlap?: Overlap;
}
