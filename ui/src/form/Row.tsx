import { type ReactNode, useId, useMemo } from "react";

import { Prose } from "../components/Prose";
import { useStep } from "./context";
import { ValueInput } from "./controls/ValueInput";
import { outcomeOf } from "./outcome";
import { OutcomeLine } from "./OutcomeLine";
import type { Schema } from "./schema";
import { useStable } from "./useStable";
import { valueAt } from "./values";

export interface SettingProps {
  pointer: string;
  schema: Schema;
  label: string;
  required?: boolean;
  /** Shown in the label's place. */
  heading?: ReactNode;
  /** Buttons at the end of the row. */
  actions?: ReactNode;
  /** Takes changes in the form's place. */
  onChange?: (value: unknown) => void;
}

/** A label, an input, and under it the result for the sample or else the help. */
export function Row({
  pointer,
  schema,
  label,
  required,
  heading,
  actions,
  onChange,
  placeholder,
}: SettingProps & { placeholder?: string }): ReactNode {
  const step = useStep();
  const id = useId();
  const { result, remark: { tone, text } = {} } = outcomeOf(step, pointer, schema, required);
  const line = useMemo(
    () => <OutcomeLine result={result} remark={tone && text ? { tone, text } : undefined} />,
    [result, tone, text],
  );
  const value = valueAt(step.settings, pointer);
  const change = useStable(onChange ?? ((next: unknown) => step.set(pointer, next)));
  const mappable = (step.at !== "trigger" && !schema["x-literal"]) || Boolean(schema["x-template"]);
  const input = useMemo(
    () => (
      <ValueInput
        control={{
          id,
          "aria-label": label,
          "aria-describedby": `${id}-note`,
          "aria-invalid": tone === "bad",
        }}
        schema={schema}
        value={value}
        onChange={change}
        mappable={mappable}
        required={required}
        placeholder={placeholder ?? (required ? "Required" : undefined)}
        result={line}
      />
    ),
    [id, label, tone, schema, value, change, mappable, required, placeholder, line],
  );
  return (
    <div className="form-row" data-pointer={pointer}>
      {heading ?? (
        // A label does not focus an editable element by itself.
        <label htmlFor={id} onClick={() => document.getElementById(id)?.focus()}>
          {label}
          {required && (
            <span className="required" title="Required" aria-hidden>
              *
            </span>
          )}
        </label>
      )}
      <div className="form-row-input">
        {input}
        {actions}
      </div>
      <div id={`${id}-note`} className="form-row-note">
        {result || text
          ? line
          : schema.description && (
              <p>
                <Prose text={schema.description} />
              </p>
            )}
      </div>
    </div>
  );
}
