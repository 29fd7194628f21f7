import type { ReactNode } from "react";
import { useSearchParams } from "wouter";

import { Select } from "../../../../components/fields";
import { count } from "../../../../lib/text";
import { isNumber, type Selected } from "./api";
import { Bars, Line, MOST_BARS } from "./marks";
import { timeOf } from "./plot";

const SHAPES = [
  { value: "none", label: "No chart" },
  { value: "bars", label: "Bars" },
  { value: "line", label: "Line" },
];
/** More columns than this are records, not totals, and get no chart until one is asked for. */
const MOST_COLUMNS_OF_TOTALS = 4;

export function Chart({ result: { columns, rows, truncated } }: { result: Selected }): ReactNode {
  const [params, setParams] = useSearchParams();
  const all = columns.map((column, index) => ({
    ...column,
    index,
    value: String(index),
    label: column.name,
  }));
  const numbers = all.filter(isNumber);
  const chosen = (key: string, among: typeof all) => among.find(({ value }) => value === params.get(key));
  const x = chosen("x", all) ?? all.find((column) => !isNumber(column)) ?? all[0];
  const y = chosen("y", numbers) ?? numbers.findLast((column) => column !== x);
  if (!x || !y) return null;

  const points = rows.map((row) => ({ label: row[x.index] ?? null, text: row[y.index] ?? null }));
  const labels = points.flatMap(({ label }) => label ?? []);
  const isOverTime = labels.length > 2 && labels.every((label) => !Number.isNaN(timeOf(label)));
  const usual = columns.length > MOST_COLUMNS_OF_TOTALS ? "none" : isOverTime ? "line" : "bars";
  const shape = SHAPES.find(({ value }) => value === params.get("chart"))?.value ?? usual;
  const set = (key: string) => (value: string) =>
    setParams({ ...Object.fromEntries(params), [key]: value }, { replace: true });
  const title = `${y.name} by ${x.name}`;
  const drawn = shape === "bars" ? Math.min(points.length, MOST_BARS) : points.length;

  return (
    <section className="card sql-chart" aria-label="Chart">
      <header className="card-head">
        <h2>{shape === "none" ? "Chart" : title}</h2>
        <div className="actions">
          {shape !== "none" && (
            <>
              <Select aria-label="Values" options={numbers} value={y.value} onChange={set("y")} />
              <span className="muted">by</span>
              <Select aria-label="Labels" options={all} value={x.value} onChange={set("x")} />
            </>
          )}
          <Select aria-label="Kind of chart" options={SHAPES} value={shape} onChange={set("chart")} />
        </div>
      </header>
      {shape === "bars" && <Bars title={title} points={points.slice(0, drawn)} />}
      {shape === "line" && <Line title={title} points={points} isOverTime={isOverTime} />}
      {shape !== "none" && (truncated || drawn < points.length) && (
        <p className="card-foot muted">It shows only the first {count(drawn, "row")}.</p>
      )}
    </section>
  );
}
