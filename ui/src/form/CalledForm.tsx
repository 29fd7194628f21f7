import { Plus } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";

import { Button } from "../components/Button";
import { Checkbox } from "../components/fields";
import { useStep } from "./context";
import { focusSetting } from "./focus";
import { RemoveButton } from "./RemoveButton";
import { Row } from "./Row";
import { Strays } from "./SchemaForm";
import { Section } from "./Section";
import { isGroup, memberOf, textOf } from "./values";

const HELP = "What a zap that calls this one fills in. To give values back, end with the step Return values.";

/** The inputs of a zap that others call, one to a line. */
export function CalledForm(): ReactNode {
  const { settings, set } = useStep();
  const adder = useRef<HTMLButtonElement>(null);
  const inputs = Array.isArray(settings.inputs) ? (settings.inputs as unknown[]) : [];

  function add(): void {
    flushSync(() => set("/inputs", [...inputs, { name: "" }]));
    focusSetting(adder.current!.closest(".step-form"), `/inputs/${inputs.length}/name`);
  }

  function remove(index: number): void {
    set("/inputs", inputs.toSpliced(index, 1));
    adder.current?.focus();
  }

  function row(input: unknown, index: number): ReactNode {
    const label = `Input ${index + 1}`;
    const amend = (changes: object): void =>
      set(`/inputs/${index}`, { ...(isGroup(input) && input), ...changes });
    return (
      <Row
        key={`${index} of ${inputs.length}`}
        pointer={`/inputs/${index}/name`}
        schema={{ type: "string" }}
        label={label}
        placeholder="Its name"
        onChange={(name) => amend({ name: textOf(name) })}
        actions={
          <>
            <Checkbox
              label="Required"
              checked={memberOf(input, "required") === true}
              onChange={(required) => amend({ required: required || undefined })}
            />
            <RemoveButton name={label} onRemove={() => remove(index)} />
          </>
        }
      />
    );
  }

  return (
    <div className="form-rows called-form">
      <Section pointer="/inputs" label="Inputs" schema={{ description: HELP }}>
        {inputs.map(row)}
        <div className="form-add">
          <Button ref={adder} look="quiet" icon={Plus} onClick={add}>
            Add an input
          </Button>
        </div>
      </Section>
      <Strays known={["inputs"]} />
    </div>
  );
}
