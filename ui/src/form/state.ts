import type { Settings } from "../api/document";
import type { Problem } from "../api/types";
import type { StepState } from "./context";
import type { StepFormProps } from "./StepForm";
import { readExpression, writePath } from "./template/mapping";
import { isWithin, withValue } from "./values";

interface Part extends Pick<StepState, "catalog" | "connection" | "settings" | "preview"> {
  /** Where the settings are in the zap. */
  base: string;
  /** The last preview's problems, and the settings that it was of. */
  previewed: { problems: Problem[]; settings?: Settings } | undefined;
}

/** What the fields of a form share, be it for a step's settings or a path's rules. */
export function stateOf(props: StepFormProps, { base, previewed, ...part }: Part): StepState {
  const { slug, zap, at, path, sample, outputs, expected, focus, run, onChange } = props;
  const own = previewed?.problems.filter(({ pointer }) => isWithin(pointer, base)) ?? [];
  return {
    ...part,
    slug,
    zap,
    at,
    path,
    sample,
    outputs,
    expected,
    focus,
    set: (pointer, value) => onChange(withValue(part.settings, pointer, value) as Settings),
    problems: [
      ...own.map((problem) => ({ ...problem, pointer: problem.pointer.slice(base.length) })),
      ...(part.preview?.errors ?? []),
    ],
    missing: part.preview?.missing.map((text) => writePath(readExpression(text)?.path ?? [text])) ?? [],
    previewed: previewed?.settings,
    eventName: run ? "this run" : "the sample",
  };
}
