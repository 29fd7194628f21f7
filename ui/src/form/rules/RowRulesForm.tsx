import type { ReactNode } from "react";

import { useStep } from "../context";
import { tableIn } from "../data/columns";
import { entryOf, type Schema } from "../schema";
import { OneSetting, Strays } from "../SchemaForm";
import { joinOf } from "./rules";
import { RuleGroup } from "./RulesForm";

/** A filter on a table's rows. */
export function RowRulesForm(): ReactNode {
  const step = useStep();
  return (
    <>
      <OneSetting schema={entryOf(step.catalog, "table.filter")!.schema as Schema} pointer="/table" />
      <strong>Keep a row if</strong>
      <RuleGroup pointer="" number="" />
      <Strays known={["table", joinOf(step.settings) ?? "all"]} />
      <p className="form-row-note">
        {tableIn(step, "table")
          ? "Test this step to see which rows it keeps."
          : "To pick from its columns, test the step that gives the table."}
      </p>
    </>
  );
}
