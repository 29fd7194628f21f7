import type { StepDocument } from "../api/document";
import { errorPathOf } from "../api/tree";

interface Choice {
  value: string;
  label: string;
  help?: string;
  stored: StepDocument["on_error"];
}

export const ON_ERROR: Choice[] = [
  { value: "stop", label: "Stop the run, and put it in the inbox", stored: undefined },
  {
    value: "continue",
    label: "Go on with the next step",
    help: "The failure shows in the run's history, but not in the inbox.",
    stored: "continue",
  },
  {
    value: "path-continue",
    label: "Run other steps, then go on",
    help: "They are under this card. The failure shows in the run's history, but not in the inbox.",
    stored: { steps: [] },
  },
  {
    value: "path-stop",
    label: "Run other steps, then stop",
    help: "They are under this card. After them the run fails, and is put in the inbox.",
    // oxlint-disable-next-line unicorn/no-thenable -- the document's key, and no function
    stored: { steps: [], then: "stop" },
  },
];

export function onErrorOf(step: StepDocument): Choice {
  const path = errorPathOf(step);
  const wanted = path ? `path-${path.then ?? "continue"}` : step.on_error;
  return ON_ERROR.find(({ value }) => value === wanted) ?? ON_ERROR[0]!;
}
