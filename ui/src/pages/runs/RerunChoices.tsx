import type { ReactNode } from "react";

import type { Rerun } from "../../api/types";
import { Choices, type Option } from "../../components/fields";

export type RerunHow = Required<Pick<Rerun, "from" | "version">>;

const FROM_STOP: Option<RerunHow["from"]> = {
  value: "failed_step",
  label: "The step where it stopped",
  help: "Steps that succeeded keep their results.",
};
const FROM_START: Option<RerunHow["from"]> = {
  value: "start",
  label: "The start",
  help: "Records that it created are updated, not created again.",
};
const VERSIONS: Option<RerunHow["version"]>[] = [
  { value: "latest", label: "The latest published version", help: "With any fixes that you have published." },
  { value: "same", label: "The same version", help: "The zap as it was when the run began." },
];

interface Props {
  value: RerunHow;
  onChange: (how: RerunHow) => void;
  /** The run reached its end, so it has no step at which to take it up. */
  complete?: boolean;
  /** It went on after a failure. */
  wentOn?: boolean;
}

export function RerunChoices({ value, onChange, complete, wentOn }: Props): ReactNode {
  return (
    <>
      <Choices
        legend="From"
        options={
          complete
            ? [FROM_START]
            : [wentOn ? { ...FROM_STOP, label: "The steps that failed" } : FROM_STOP, FROM_START]
        }
        value={value.from}
        onChange={(from) => onChange({ ...value, from })}
      />
      <Choices
        legend="On"
        options={VERSIONS}
        value={value.version}
        onChange={(version) => onChange({ ...value, version })}
      />
    </>
  );
}
