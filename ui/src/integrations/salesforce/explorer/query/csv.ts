import type { Row } from "../api";

/** The columns of all rows, in order. A row without a parent has `Account` where others have `Account.Name`. */
export function columnsOf(rows: Row[]): string[] {
  const seen = new Set<string>();
  const columns: string[] = [];
  for (const row of rows) {
    let previous: string | undefined;
    for (const name of Object.keys(row)) {
      if (!seen.has(name)) columns.splice(previous ? columns.indexOf(previous) + 1 : 0, 0, name);
      seen.add(name);
      previous = name;
    }
  }
  return columns.filter((name) => !columns.some((other) => other.startsWith(`${name}.`)));
}

const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(E-?\d+)?$/;
const FORMULA = /^([\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** Always in quotes, since some spreadsheets also split at semicolons. An apostrophe keeps a formula as text. */
function cell(text: string | null | undefined): string {
  if (!text) return "";
  const guard = FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? "'" : "";
  return `"${guard}${text.replaceAll('"', '""')}"`;
}

export function saveCells(name: string, columns: string[], rows: Row[string][][]): void {
  // A line with nothing on it would be skipped.
  const line = (cells: Row[string][]): string => `${cells.map(cell).join(",") || '""'}\r\n`;
  // Without the byte order mark, Excel does not read it as UTF-8.
  const href = URL.createObjectURL(
    new Blob(["\uFEFF", line(columns), ...rows.map(line)], { type: "text/csv" }),
  );
  Object.assign(document.createElement("a"), { href, download: `${name}.csv` }).click();
  URL.revokeObjectURL(href);
}

export function saveCsv(name: string, rows: Row[]): void {
  const columns = columnsOf(rows);
  saveCells(
    name,
    columns,
    rows.map((row) => columns.map((column) => row[column] ?? null)),
  );
}
