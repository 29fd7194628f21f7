import { joinTemplate } from "../template/pieces";

export type Cells = unknown[];

/** Rows as a spreadsheet copies them, with tabs between the cells; or else with commas or semicolons. */
export function readSheet(pasted: string): string[][] {
  const text = pasted.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const firstLine = text.trimStart().split("\n", 1)[0]!;
  const mark = text.includes("\t") ? "\t" : firstLine.includes(";") ? ";" : ",";
  const cell = new RegExp(`(?: *"((?:[^"]|"")*)" *|([^${mark}\\n]*))(${mark}|\\n|$)`, "g");
  const rows: string[][] = [[]];
  for (const [, quoted, plain, end] of text.matchAll(cell)) {
    rows.at(-1)!.push((quoted?.replaceAll('""', '"') ?? plain!).trim());
    if (end === "") break;
    if (end === "\n") rows.push([]);
  }
  return rows.map((row) => row.slice(0, row.findLastIndex(Boolean) + 1)).filter((row) => row.length > 0);
}

/** A cell's text stays text, whatever braces it has. */
export const asCell = (text: string): string => joinTemplate([text]);

/** Names for `count` columns of values, keeping those that `names` has. */
export function nameColumns(names: string[], count: number): string[] {
  return Array.from({ length: count }, (_, at) => names[at] || `Value ${at + 1}`);
}
