import type { ReactNode } from "react";

import { Field, Select, TextField } from "../../../components/fields";
import { type Rule, TAKES } from "./rule";

/** A rule's parts, for when the one from a highlight is not quite right. */
export function RuleSettings({ rule, onChange }: { rule: Rule; onChange: (rule: Rule) => void }): ReactNode {
  const words = (key: "after" | "before", label: string): ReactNode => (
    <TextField
      label={label}
      value={rule[key] ?? ""}
      onChange={(text) => onChange({ ...rule, [key]: text })}
    />
  );
  const count = (key: "lines_down" | "skip", label: string): ReactNode => (
    <TextField
      label={label}
      type="number"
      min={0}
      value={rule[key] ?? 0}
      onChange={(text) => onChange({ ...rule, [key]: Math.max(0, Math.trunc(Number(text))) })}
    />
  );
  return (
    <details className="more-options">
      <summary>Adjust the rule</summary>
      <div className="form">
        <Field label="Take">
          {(control) => (
            <Select
              {...control}
              options={Object.entries(TAKES).map(([value, label]) => ({ value, label }))}
              value={rule.takes ?? "text"}
              onChange={(takes) => onChange({ ...rule, takes: takes as Rule["takes"] })}
            />
          )}
        </Field>
        {words("after", "After these words")}
        {words("before", "Before these words")}
        {count("lines_down", "Lines further down")}
        {count("skip", "Earlier places with the words to skip")}
      </div>
    </details>
  );
}
