import { Table2 } from "lucide-react";
import type { ReactNode } from "react";

import { Button } from "../components/Button";
import { useStep } from "./context";
import { tableIn } from "./data/columns";
import { findFields } from "./data/fields";
import { FreeValue } from "./FreeValue";
import { Row, type SettingProps } from "./Row";
import { typeOf } from "./schema";
import { labelOfPath } from "./template/labels";
import { writePath } from "./template/mapping";
import { isBlank, isNested, valueAt } from "./values";

const OFFERED = 4;

/** A setting that takes a table. While it has none, the nearest tables and lists are one click away. */
export function TableSetting(props: SettingProps): ReactNode {
  const step = useStep();
  const value = valueAt(step.settings, props.pointer);
  if (isNested(value)) return <FreeValue {...props} />;
  const fields = isBlank(value) ? findFields(step, step.catalog, "") : [];
  const found = [
    ...fields.filter(({ isTable, path }) => isTable && path.at(-1) === "table").toReversed(),
    ...fields.filter(({ isList, path }) => isList && path.at(-1) !== "taken"),
  ];
  const change = props.onChange ?? ((next: unknown) => step.set(props.pointer, next));
  return (
    <>
      <Row {...props} />
      {found.length > 0 && (
        <div className="form-row">
          <span className="row-number">Tables found</span>
          <div className="actions">
            {found.slice(0, OFFERED).map(({ path }) => (
              <Button key={writePath(path)} icon={Table2} onClick={() => change(`{{ ${writePath(path)} }}`)}>
                {labelOfPath(path, step)}
              </Button>
            ))}
          </div>
        </div>
      )}
    </>
  );
}

/** One column of the step's table, or several. A name can be typed too, as a test may not have them all. */
export function ColumnSetting({ schema, ...props }: SettingProps): ReactNode {
  const table = tableIn(useStep(), schema["x-column-of"] ?? schema.items!["x-column-of"]!);
  const choices = (table?.columns ?? []).map(({ name, label }) => ({ value: name, label: label ?? name }));
  const picker = { "x-choices": choices, "x-open": true };
  const hint = table ? "" : " To pick from its columns, test the step that gives the table.";
  const own = { ...schema, description: (schema.description ?? "") + hint };
  return (
    <Row {...props} schema={typeOf(schema) === "array" ? { ...own, items: picker } : { ...own, ...picker }} />
  );
}
