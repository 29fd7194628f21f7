import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";

import { api, read } from "../api/client";
import { Button } from "../components/Button";
import { Select } from "../components/fields";
import { carriedRows, type Cells, type Column, sizeOf, type Table } from "./table";

const PAGE = 10;
const LONGEST_CELL = 300;
const FORMATS = [
  { value: "csv", label: "CSV" },
  { value: "csv_semicolons", label: "CSV with semicolons" },
  { value: "plain_csv", label: "CSV for programs" },
  { value: "json_lines", label: "JSON Lines" },
];
const TYPES: Record<string, string | undefined> = {
  choice: "Choice",
  integer: "Whole number",
  decimal: "Number",
  boolean: "Yes or no",
  date: "Date",
  date_time: "Date and time, UTC",
};

/** A page from the server ends with its part, so one that straddles two takes a second request. */
async function fetchRows(id: string, table_id: string, from: number, limit: number): Promise<Cells[]> {
  const params = { path: { id, table_id }, query: { from, limit } };
  const { rows, next } = await read(api.GET("/runs/{id}/tables/{table_id}", { params }));
  if (!next || rows.length === limit) return rows;
  return [...rows, ...(await fetchRows(id, table_id, next, limit - rows.length))];
}

export function TableView({ title, table, run }: { title: string; table: Table; run?: string }): ReactNode {
  const [start, setStart] = useState(0);
  const [format, setFormat] = useState("csv");
  const carried = useMemo(() => carriedRows(table), [table]);
  const stored = useQuery({
    queryKey: ["table", run, table.table_id, start],
    queryFn: async () => ({ start, rows: await fetchRows(run!, table.table_id, start + 1, PAGE) }),
    enabled: run !== undefined && carried.length < table.row_count,
    placeholderData: keepPreviousData,
    staleTime: "static",
  });
  const page = stored.data ?? { start, rows: carried.slice(start, start + PAGE) };
  const reachable = stored.data ? table.row_count : carried.length;
  return (
    <div className="table-view" role="group" aria-label={title}>
      <div className="table-head">
        <h3>{title}</h3>
        <span className="muted">{sizeOf(table)}</span>
        {run && !stored.error && table.row_count > 0 && (
          <div className="actions">
            <Select aria-label={`Format of ${title}`} options={FORMATS} value={format} onChange={setFormat} />
            <a
              className="button plain"
              href={`/api/v1/runs/${run}/tables/${encodeURIComponent(table.table_id)}/download?format=${format}`}
              download
            >
              <Download />
              Download
            </a>
          </div>
        )}
      </div>
      {table.columns.length > 0 && <Grid columns={table.columns} {...page} />}
      {stored.error && <p className="muted">{stored.error.message}</p>}
      {(start > 0 || page.rows.length < table.row_count) && (
        <div className="table-pages">
          <Button
            look="quiet"
            icon={ChevronLeft}
            label="Earlier rows"
            disabled={start === 0}
            onClick={() => setStart(start - PAGE)}
          />
          <span className="muted" aria-live="polite">
            Rows {(page.start + 1).toLocaleString()} to {(page.start + page.rows.length).toLocaleString()}
          </span>
          <Button
            look="quiet"
            icon={ChevronRight}
            label="Later rows"
            disabled={start + PAGE >= reachable}
            onClick={() => setStart(start + PAGE)}
          />
        </div>
      )}
    </div>
  );
}

function Grid({ columns, start, rows }: { columns: Column[]; start: number; rows: Cells[] }): ReactNode {
  const align = ({ type }: Column): string | undefined =>
    type === "integer" || type === "decimal" ? "figure" : undefined;
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
    <div className="table-scroll" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th scope="col" className="figure">
              #
            </th>
            {columns.map((column, index) => (
              <th key={index} scope="col" className={align(column)} title={column.label}>
                {column.name}
                <small>{TYPES[String(column.type)] ?? "Text"}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, offset) => (
            <tr key={offset}>
              <td className="figure muted">{(start + offset + 1).toLocaleString()}</td>
              {columns.map((column, index) => (
                <td key={index} className={align(column)}>
                  <div title={cells[index]?.slice(0, 10 * LONGEST_CELL)}>
                    {cells[index]?.slice(0, LONGEST_CELL)}
                  </div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
