import { type ClipboardEvent, type ReactNode, useState } from "react";

import { Button } from "../../components/Button";
import { useStep } from "../context";
import { RemoveButton } from "../RemoveButton";
import { inWords } from "../template/labels";
import { tagsOf } from "../template/pieces";
import { TemplateText } from "../TemplateText";
import { isWithin, textOf } from "../values";
import { asCell, type Cells, readSheet } from "./sheet";

interface Props {
  rows: Cells[];
  /** None while a row gives one value. */
  columns: string[];
  /** The rows from this one on were just added, so they are shown however long the table is. */
  newFrom: number;
  onRows: (rows: Cells[]) => void;
  onRename: (column: number, name: string) => void;
  onRemoveColumn: (column: number) => void;
}

const ROWS_AT_ONCE = 25;

const put = (row: Cells, from: number, cells: Cells): Cells =>
  Array.from(
    { length: Math.max(row.length, from + cells.length) },
    (_, at) => cells[at - from] ?? row[at] ?? "",
  );

/** The cells of a lookup table. A block of cells that is pasted into one spreads from there. */
export function Grid({ rows, columns, newFrom, onRows, onRename, onRemoveColumn }: Props): ReactNode {
  const step = useStep();
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const [search, setSearch] = useState("");
  const [edited, setEdited] = useState<number>();
  const headings = ["Match", ...(columns.length > 0 ? columns : ["Gives"])];
  const isFaulty = (index: number): boolean =>
    step.problems.some(({ pointer }) => isWithin(pointer, `/table/${index}`));
  const wanted = search.trim().toLowerCase();
  const found = [...rows.keys()].filter((index) =>
    rows[index]!.some((cell) => textOf(cell).toLowerCase().includes(wanted)),
  );
  const first = new Set(found.slice(0, shown));
  const listed = [...rows.keys()].filter(
    (index) => first.has(index) || index >= newFrom || index === edited || isFaulty(index),
  );

  function paste(event: ClipboardEvent, index: number, column: number): void {
    const text = event.clipboardData.getData("text/plain");
    if (!/\t|\n./s.test(text.trimEnd())) return;
    event.preventDefault();
    // One column is copied without tabs, and its commas are part of its values.
    const block = readSheet(`${text.trimEnd()}\t`).map((cells, at) =>
      put(rows[index + at] ?? [], column, cells.map(asCell)),
    );
    onRows([...rows.slice(0, index), ...block, ...rows.slice(index + block.length)]);
  }

  function cell(index: number, column: number): ReactNode {
    const text = textOf(rows[index]![column]);
    if (tagsOf(text).length > 0) return <TemplateText text={text} zap={step.zap} />;
    return (
      <input
        aria-label={`${headings[column]} in row ${index + 1}`}
        aria-invalid={column === 0 && isFaulty(index)}
        value={inWords(text, {})}
        onFocus={() => setEdited(index)}
        onChange={({ target }) => onRows(rows.with(index, put(rows[index]!, column, [asCell(target.value)])))}
        onPaste={(event) => paste(event, index, column)}
      />
    );
  }

  return (
    <>
      {(rows.length > ROWS_AT_ONCE || search) && (
        <input
          type="search"
          aria-label="Find a row"
          placeholder={`Find among ${rows.length.toLocaleString()} rows`}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      <div className="lookup-grid">
        <table>
          <thead>
            <tr>
              <td />
              {headings.map((name, at) => (
                <th key={at} scope="col">
                  {at === 0 || columns.length === 0 ? (
                    name
                  ) : (
                    <span>
                      <input
                        aria-label={`Name of column ${at + 1}`}
                        value={name}
                        onChange={({ target }) => onRename(at - 1, target.value)}
                      />
                      {columns.length > 1 && (
                        <RemoveButton name={`the column ${name}`} onRemove={() => onRemoveColumn(at - 1)} />
                      )}
                    </span>
                  )}
                </th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {listed.map((index) => (
              <tr key={index} data-pointer={`/table/${index}`}>
                <th scope="row">{index + 1}</th>
                {headings.map((_, column) => (
                  <td key={column}>{cell(index, column)}</td>
                ))}
                <td>
                  <RemoveButton name={`row ${index + 1}`} onRemove={() => onRows(rows.toSpliced(index, 1))} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {found.length > shown && (
        <Button look="quiet" onClick={() => setShown(shown + ROWS_AT_ONCE * 4)}>
          Show more of {found.length.toLocaleString()}
        </Button>
      )}
    </>
  );
}
