import { queryOptions } from "@tanstack/react-query";

import { askConnection } from "../../../../api/connections";

export type Dialect = "PostgreSQL" | "MySQL" | "SQLite";
export type Kind = "text" | "choice" | "integer" | "decimal" | "boolean" | "date" | "date_time";

export interface SqlColumn {
  name: string;
  /** Its name in a query. */
  sql: string;
  kind: Kind;
  type: string;
}

export interface SqlTable {
  name: string;
  sql: string;
  key: string[];
  columns: SqlColumn[];
}

export interface Database {
  dialect: Dialect;
  tables: SqlTable[];
}

/** Every value is text, so that no digit is rounded. */
export interface Selected {
  columns: { name: string; kind: Kind }[];
  rows: (string | null)[][];
  truncated: boolean;
}

export const MOST_ROWS = 10_000;

export const isNumber = ({ kind }: { kind: Kind }): boolean => kind === "integer" || kind === "decimal";
export const isTime = ({ kind }: { kind: Kind }): boolean => kind === "date" || kind === "date_time";

export const tablesQuery = (db: string) =>
  queryOptions({
    queryKey: ["explorer", db, "tables"],
    queryFn: () => askConnection<Database>(db, "tables", {}),
    // A mirror that has just been published is about to make its first.
    refetchInterval: ({ state }) => state.data?.tables.length === 0 && 3000,
  });

const textOf = (value: unknown): string | null =>
  value === null || typeof value === "string" ? value : JSON.stringify(value);

export async function select(db: string, sql: string, limit?: number): Promise<Selected> {
  const answer = await askConnection<Omit<Selected, "rows"> & { rows: unknown[][] }>(db, "select", {
    sql,
    limit,
  });
  return { ...answer, rows: answer.rows.map((row) => row.map(textOf)) };
}

/** The same query is asked again under another `run`. */
export const selectQuery = (db: string, sql: string, run: number) =>
  queryOptions({
    queryKey: ["explorer", db, "select", sql, run],
    queryFn: () => select(db, sql),
    staleTime: "static",
    retry: false,
    gcTime: 0,
  });
