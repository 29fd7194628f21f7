import { List } from "lucide-react";
import type { ReactNode } from "react";

import { Button } from "../components/Button";
import { useStep } from "./context";
import { findFields } from "./data/fields";
import { Row } from "./Row";
import { entryOf, memberSchema, type Schema, titleOf } from "./schema";
import { Strays } from "./SchemaForm";
import { Setting } from "./Setting";
import { labelOfPath } from "./template/labels";
import { writePath } from "./template/mapping";
import { isBlank, isNested, pointerTo } from "./values";

const LISTS_OFFERED = 4;

/** A loop's settings. While it has no list, those of the sample are one click away. */
export function LoopForm(): ReactNode {
  const step = useStep();
  const schema = entryOf(step.catalog, "loop")!.schema as Schema;
  const lists = isBlank(step.settings.over)
    ? findFields(step, step.catalog, "").filter(({ isList, path }) => isList && path.at(-1) !== "taken")
    : [];

  function row(key: string): ReactNode {
    const setting = memberSchema(schema, key);
    // A list is nearly always one field, and seldom typed out.
    const whole = key !== "parallel" && !isNested(step.settings[key]);
    const Form = whole ? Row : Setting;
    return (
      <Form
        pointer={pointerTo("", key)}
        schema={whole ? { description: setting.description } : setting}
        label={titleOf(setting, key)}
        required={schema.required?.includes(key)}
      />
    );
  }

  return (
    <div className="form-rows">
      {row("over")}
      {lists.length > 0 && (
        <div className="form-row">
          <span className="row-number">Lists found</span>
          <div className="actions">
            {lists.slice(0, LISTS_OFFERED).map(({ path }) => (
              <Button
                key={writePath(path)}
                icon={List}
                onClick={() => step.set("/over", `{{ ${writePath(path)} }}`)}
              >
                {labelOfPath(path, step)}
              </Button>
            ))}
          </div>
        </div>
      )}
      {row("collect")}
      {row("parallel")}
      <Strays known={["over", "parallel", "collect"]} />
    </div>
  );
}
