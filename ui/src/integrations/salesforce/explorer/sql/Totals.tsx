import { type ReactNode, useState } from "react";

import { Field, Select } from "../../../../components/fields";
import { ChoiceControl } from "../../../../form/controls/ChoiceControl";
import { count } from "../../../../lib/text";
import type { Database, SqlTable } from "./api";
import { groupingsOf, measuresOf, totalsSql } from "./statements";

export const allRows = (table: SqlTable): string => `SELECT *\nFROM ${table.sql}`;

interface Props {
  database: Database;
  table: SqlTable;
  /** The query that was last run. */
  shown: string;
  onRun: (sql: string) => void;
}

/** Writes the usual queries of one table for someone who writes none. */
export function Totals({ database, table, shown, onRun }: Props): ReactNode {
  const [picked, setPicked] = useState({ measure: "", by: "" });
  const [measures, groupings] = [measuresOf(table), groupingsOf(table, database)];

  function sqlOf(choice: typeof picked): string {
    const measure = measures.find(({ id }) => id === choice.measure);
    const by = groupings.find(({ label }) => label === choice.by);
    return measure ? totalsSql(database.dialect, table, measure, by) : allRows(table);
  }
  // Once the query has been edited, the choices no longer say what is shown.
  const now = sqlOf(picked) === shown ? picked : { measure: "", by: "" };

  function pick(choice: typeof picked): void {
    setPicked(choice);
    onRun(sqlOf(choice));
  }

  return (
    <section className="card sql-totals" aria-label={table.name}>
      <h2>{table.name}</h2>
      <Field label="Show">
        {(control) => (
          <Select
            {...control}
            options={[{ id: "", label: "Its rows" }, ...measures].map(({ id, label }) => ({
              value: id,
              label,
            }))}
            value={now.measure}
            onChange={(measure) => pick({ measure, by: measure && now.by })}
          />
        )}
      </Field>
      <Field label="For each">
        {(control) => (
          <ChoiceControl
            control={{ ...control, "aria-label": "For each" }}
            schema={{ "x-choices": groupings.map(({ label }) => ({ value: label, label })) }}
            value={now.by}
            onChange={(by) => pick({ measure: now.measure || "count", by: String(by ?? "") })}
          />
        )}
      </Field>
      <details>
        <summary>{count(table.columns.length, "column")}</summary>
        <ul>
          {table.columns.map(({ name, type }) => (
            <li key={name}>
              <code>{name}</code> <span className="muted">{type}</span>
            </li>
          ))}
        </ul>
      </details>
    </section>
  );
}
