import { crc32 } from "node:zlib";
import type { Server } from "./server";

/** Uploads a file to a published zap, and gives its run once that has the status. */
export async function upload(
  server: Server,
  slug: string,
  file: string | Uint8Array,
  query = {},
  status?: string,
) {
  const parameters = new URLSearchParams({ file_name: "list.csv", ...query });
  const { runs } = await server.ok("POST", `/zaps/${slug}/upload?${parameters}`, file);
  return server.waitForRun(runs[0], status);
}

/** A number, and how the workbook shows it. */
export type Formatted = { number: number; as: "date" | "percent" | "zip" };
type Cell = string | number | Formatted | null;
const STYLES = { date: 1, percent: 2, zip: 3 };
const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

function cellXml(cell: Cell, at: string) {
  if (cell === null) return "";
  if (cell === "#N/A") return `<c r="${at}" t="e"><v>#N/A</v></c>`;
  if (typeof cell === "string") return `<c r="${at}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  if (typeof cell === "number") return `<c r="${at}"><v>${cell}</v></c>`;
  return `<c r="${at}" s="${STYLES[cell.as]}"><v>${cell.number}</v></c>`;
}

function sheetXml(rows: Cell[][]) {
  const row = (cells: Cell[], top: number) =>
    `<row r="${top + 1}">${cells.map((cell, left) => cellXml(cell, `${String.fromCharCode(65 + left)}${top + 1}`)).join("")}</row>`;
  return `<worksheet ${MAIN}><sheetData>${rows.map(row).join("")}</sheetData></worksheet>`;
}

/** An Excel workbook with these sheets. */
export function workbook(sheets: Record<string, Cell[][]>) {
  const each = (xml: (name: string, id: number) => string) =>
    Object.keys(sheets)
      .map((name, at) => xml(name, at + 1))
      .join("");
  const relations = (xml: string) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${xml}</Relationships>`;
  const formats = [0, 14, 9, 164].map((id) => `<xf numFmtId="${id}"/>`).join("");
  return zip({
    "_rels/.rels": relations(
      `<Relationship Id="r1" Type="${RELATIONS}/officeDocument" Target="xl/workbook.xml"/>`,
    ),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${each((name, id) => `<sheet name="${name}" sheetId="${id}" r:id="r${id}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations(
      each(
        (_, id) =>
          `<Relationship Id="r${id}" Type="${RELATIONS}/worksheet" Target="worksheets/sheet${id}.xml"/>`,
      ),
    ),
    "xl/styles.xml": `<styleSheet ${MAIN}><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>${formats}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      Object.values(sheets).map((rows, at) => [`xl/worksheets/sheet${at + 1}.xml`, sheetXml(rows)]),
    ),
  });
}

const words = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
const longs = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);

/** An archive without compression. */
function zip(files: Record<string, string>) {
  let [content, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    const facts = [
      words(20, 0, 0, 0, 33),
      longs(crc32(data), data.length, data.length),
      words(name.length, 0),
    ];
    const entry = [longs(0x02014b50), words(20), ...facts, words(0, 0, 0), longs(0, content.length), name];
    directory = Buffer.concat([directory, ...entry]);
    content = Buffer.concat([content, longs(0x04034b50), ...facts, name, data]);
  }
  const count = Object.keys(files).length;
  const end = [
    longs(0x06054b50),
    words(0, 0, count, count),
    longs(directory.length, content.length),
    words(0),
  ];
  return Buffer.concat([content, directory, ...end]);
}
