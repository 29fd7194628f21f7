import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

import { Button } from "../components/Button";
import { pointerKeys } from "../lib/json";
import { useStep } from "./context";
import { FreeValue } from "./FreeValue";
import { RemoveButton } from "./RemoveButton";
import { appliesIn, memberSchema, type Schema, titleOf, typeOf } from "./schema";
import { Setting } from "./Setting";
import { isBlank, isWithin, memberOf, pointerTo } from "./values";

/** Every setting of a schema, with the advanced ones folded, and then any that the schema does not have. */
export function SchemaForm({ schema }: { schema: Schema }): ReactNode {
  const step = useStep();
  const known = Object.keys(schema.properties ?? {});
  const drawn = known.filter(
    (key) =>
      !memberSchema(schema, key)["x-drawn-apart"] &&
      (appliesIn(schema, key, step.settings) || !isBlank(memberOf(step.settings, key))),
  );
  const advanced = drawn.filter((key) => memberSchema(schema, key)["x-advanced"]);
  const inUse = advanced.filter((key) => !isBlank(memberOf(step.settings, key)));
  const pointers = [step.focus ?? "", ...step.problems.map(({ pointer }) => pointer)];
  const [open, setOpen] = useState(false);
  if (!open && advanced.some((key) => pointers.some((pointer) => isWithin(pointer, pointerTo("", key)))))
    setOpen(true);

  function settingFor(key: string): ReactNode {
    const setting = memberSchema(schema, key);
    const Form = typeOf(setting) || setting["x-table"] ? Setting : FreeValue;
    return (
      <Form
        key={key}
        pointer={pointerTo("", key)}
        schema={setting}
        label={titleOf(setting, key)}
        required={schema.required?.includes(key)}
      />
    );
  }

  return (
    <div className="form-rows">
      {drawn.filter((key) => !advanced.includes(key)).map(settingFor)}
      <Strays known={known} />
      {advanced.length > 0 && (
        <div className="form-more">
          <Button look="quiet" icon={ChevronRight} aria-expanded={open} onClick={() => setOpen(!open)}>
            More options{inUse.length > 0 && ` (${inUse.length} set)`}
          </Button>
        </div>
      )}
      {open && advanced.map(settingFor)}
    </div>
  );
}

/** Settings that the form has no place for. They stay until they are removed. */
export function Strays({ known }: { known: string[] }): ReactNode {
  const step = useStep();
  return Object.keys(step.settings)
    .filter((key) => !known.includes(key))
    .map((key) => (
      <Setting
        key={key}
        pointer={pointerTo("", key)}
        schema={{}}
        label={key}
        actions={<RemoveButton name={key} onRemove={() => step.set(pointerTo("", key), undefined)} />}
      />
    ));
}

/** The one setting at `pointer`. */
export function OneSetting({ schema, pointer }: { schema: Schema; pointer: string }): ReactNode {
  const keys = pointerKeys(pointer);
  const key = keys.pop() ?? "";
  const parent = keys.reduce(memberSchema, schema);
  const setting = memberSchema(parent, key);
  return (
    <div className="form-rows">
      <Setting
        pointer={pointer}
        schema={setting}
        label={titleOf(setting, key)}
        required={parent.required?.includes(key)}
      />
    </div>
  );
}
