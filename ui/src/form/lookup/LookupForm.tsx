import "./lookup.css";

import { ClipboardPaste, Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";

import { Button } from "../../components/Button";
import { useStep } from "../context";
import { focusSetting } from "../focus";
import { OutcomeLine } from "../OutcomeLine";
import { Row } from "../Row";
import { entryOf, memberSchema, type Schema, titleOf } from "../schema";
import { SchemaForm, Strays } from "../SchemaForm";
import { glimpse, isBlank, isGroup, isWithin, textOf } from "../values";
import { Grid } from "./Grid";
import { PasteDialog } from "./PasteDialog";
import { asCell, type Cells, nameColumns } from "./sheet";

const isTable = (value: unknown): value is Cells[] => Array.isArray(value) && value.every(Array.isArray);

export function LookupForm(): ReactNode {
  const step = useStep();
  const form = useRef<HTMLDivElement>(null);
  const [pasting, setPasting] = useState(false);
  const [newFrom, setNewFrom] = useState(Infinity);
  const schema = entryOf(step.catalog, "lookup")!.schema as Schema;
  const { table = [], columns: names = [], fallback } = step.settings;
  // A table that comes from a field has no cells to show.
  if (!isTable(table) || !Array.isArray(names)) return <SchemaForm schema={schema} />;

  const rows = table.length > 0 ? table : [["", ""]];
  const columns = names.map(textOf);
  const fallbacks: Cells = Array.isArray(fallback) && columns.length > 0 ? fallback : [fallback];
  const problem = step.problems.find(
    ({ pointer }) => isWithin(pointer, "/table") || isWithin(pointer, "/columns"),
  );
  const found = step.preview?.output;

  function store(next: Cells[], named = columns, otherwise = fallbacks): void {
    const width = next.reduce((widest, row) => Math.max(widest, row.length - 1), named.length);
    const all = width > named.length && width > 1 ? nameColumns(named, width) : named;
    const listed = Array.from(all, (_, at) => otherwise[at] ?? "");
    step.set("", {
      ...Object.fromEntries(
        Object.entries(step.settings).filter(([key]) => key !== "columns" && key !== "fallback"),
      ),
      table: next,
      ...(all.length > 0 && { columns: all }),
      ...(!otherwise.every(isBlank) && { fallback: all.length > 0 ? listed : otherwise[0] }),
    });
  }

  function addRow(): void {
    flushSync(() => {
      setNewFrom(Math.min(newFrom, rows.length));
      store([...rows, ["", ""]]);
    });
    focusSetting(form.current, `/table/${rows.length}`, "input");
  }

  function take(pasted: string[][], headings: string[] | undefined, replace: boolean): void {
    const cells = pasted.map((row) => row.map(asCell));
    const named =
      headings && headings.length > 2 ? nameColumns(headings.slice(1).map(asCell), headings.length - 1) : [];
    if (replace) store(cells, headings ? named : columns);
    else store([...rows.filter((row) => !row.every(isBlank)), ...cells]);
    setNewFrom(Infinity);
    setPasting(false);
  }

  function setting(key: string, required = false): ReactNode {
    const member = memberSchema(schema, key);
    return <Row pointer={`/${key}`} schema={member} label={titleOf(member, key)} required={required} />;
  }

  return (
    <div ref={form} className="form-rows">
      {setting("value", true)}
      {setting("match")}
      <div className="lookup" role="group" aria-label="Table" data-pointer="/table">
        <Grid
          rows={rows}
          columns={columns}
          newFrom={newFrom}
          onRows={store}
          onRename={(at, name) => store(rows, columns.with(at, name))}
          onRemoveColumn={(at) =>
            store(
              rows.map((row) => row.toSpliced(at + 1, 1)),
              columns.toSpliced(at, 1),
              fallbacks.toSpliced(at, 1),
            )
          }
        />
        {problem && table.length > 0 && <OutcomeLine remark={{ tone: "bad", text: problem.message }} />}
        <div className="actions">
          <Button look="quiet" icon={Plus} onClick={addRow}>
            Add a row
          </Button>
          <Button
            look="quiet"
            icon={Plus}
            onClick={() => store(rows, nameColumns(columns, Math.max(columns.length, 1) + 1))}
          >
            Add a column
          </Button>
          <Button icon={ClipboardPaste} onClick={() => setPasting(true)}>
            Paste from a spreadsheet
          </Button>
        </div>
      </div>
      {!step.settings.must_match &&
        (columns.length === 0
          ? setting("fallback")
          : columns.map((name, at) => (
              <Row
                key={at}
                pointer={at === 0 && !Array.isArray(fallback) ? "/fallback" : `/fallback/${at}`}
                schema={{}}
                label={`Otherwise, ${name}`}
                onChange={(value) =>
                  store(
                    table,
                    columns,
                    columns.map((_, other) => (other === at ? value : fallbacks[other])),
                  )
                }
              />
            )))}
      {setting("must_match")}
      <Strays known={Object.keys(schema.properties ?? {})} />
      {isGroup(found) && !problem && step.preview?.pending.length === 0 && (
        <OutcomeLine
          result={glimpse(columns.length > 0 && isGroup(found.row) ? Object.values(found.row) : found.value)}
          remark={
            found.found
              ? { tone: "idle", text: `For ${step.eventName}, by the row “${textOf(found.matched)}”` }
              : { tone: "warn", text: `No row matches ${step.eventName}` }
          }
        />
      )}
      {pasting && <PasteDialog hasRows={table.length > 0} onTake={take} onClose={() => setPasting(false)} />}
    </div>
  );
}
