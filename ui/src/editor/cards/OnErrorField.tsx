import type { ReactNode } from "react";

import type { StepDocument } from "../../api/document";
import { errorPathOf } from "../../api/tree";
import { Field, Select } from "../../components/fields";
import { keyOf } from "../draft/stepKeys";
import { useEditing } from "../editing";
import { ON_ERROR, onErrorOf } from "../onError";
import { amendCard } from "./steps";

export function OnErrorField({ step }: { step: StepDocument }): ReactNode {
  const { draft } = useEditing();
  const chosen = onErrorOf(step);
  const steps = errorPathOf(step)?.steps ?? [];
  // Its steps would go unseen, so they have to be moved or removed first.
  const options = steps.length > 0 ? ON_ERROR.filter(({ stored }) => typeof stored === "object") : ON_ERROR;

  function choose(value: string): void {
    const { stored } = ON_ERROR.find((option) => option.value === value)!;
    const onError = typeof stored === "object" ? { ...stored, steps } : stored;
    draft.change(amendCard(keyOf(step), { on_error: onError }), "alone");
  }

  return (
    <Field label="If this step fails" help={chosen.help}>
      {(control) => <Select {...control} options={options} value={chosen.value} onChange={choose} />}
    </Field>
  );
}
