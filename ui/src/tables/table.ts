import { count } from "../lib/text";

export interface Column {
  name: string;
  type?: string;
  label?: string;
}

/** A table as a step's output has it. `inline` is all of a small one, and `head` the start of a stored one. */
export interface Table {
  table_id: string;
  row_count: number;
  columns: Column[];
  inline?: string;
  head?: string;
}

export type Cells = (string | null | undefined)[];

/** An event may hold anything, so the shape is checked as far as pages rely on it. */
export function isTable(value: unknown): value is Table {
  const { table_id, row_count, columns, inline = "", head = "" } = (value ?? {}) as Partial<Table>;
  return (
    [table_id, inline, head].every((text) => typeof text === "string") &&
    typeof row_count === "number" &&
    Array.isArray(columns) &&
    columns.every((column) => typeof column?.name === "string" && typeof (column.label ?? "") === "string")
  );
}

export const sizeOf = ({ row_count, columns }: Table): string =>
  `${count(row_count, "row")}, ${count(columns.length, "column")}`;

/** The rows that the reference itself carries. */
export function carriedRows({ inline, head }: Table): Cells[] {
  const rows: Cells[] = [[]];
  for (const [, quoted, plain, end] of (inline ?? head ?? "").matchAll(
    /(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/gy,
  )) {
    rows.at(-1)!.push((quoted?.replaceAll('""', '"') ?? plain) || null);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}
