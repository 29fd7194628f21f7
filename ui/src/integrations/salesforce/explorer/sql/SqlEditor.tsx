import { autocompletion } from "@codemirror/autocomplete";
import { MySQL, PostgreSQL, sql, SQLite, type SQLNamespace } from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";
import { type ReactNode, useMemo } from "react";

import { type Editing, QueryEditor } from "../QueryEditor";
import type { Database, SqlTable } from "./api";

const DIALECTS = { PostgreSQL, MySQL, SQLite };

function language({ dialect, tables }: Database, table?: SqlTable): Extension {
  const entry = ({ name, sql: apply, columns }: SqlTable): [string, SQLNamespace] => [
    name,
    {
      self: { label: name, apply, boost: 1 },
      children: columns.map((column) => ({
        label: column.name,
        apply: column.sql,
        detail: column.type,
        boost: 1,
      })),
    },
  ];
  const schema = Object.fromEntries(tables.map(entry));
  return [
    sql({ dialect: DIALECTS[dialect], schema, defaultTable: table?.name, upperCaseKeywords: true }),
    autocompletion({ icons: false }),
  ];
}

/** It suggests the columns of `table` anywhere, and those of the others after their name or alias. */
export function SqlEditor({
  database,
  table,
  ...editing
}: Editing & { database: Database; table?: SqlTable }): ReactNode {
  const extension = useMemo(() => language(database, table), [database, table]);
  return <QueryEditor label="SQL" language={extension} {...editing} />;
}
