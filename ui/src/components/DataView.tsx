import { ChevronRight } from "lucide-react";
import { type CSSProperties, type ReactNode, useState } from "react";

import { entriesOf, prettyJson } from "../lib/json";
import { count } from "../lib/text";
import { isTable, sizeOf } from "../tables/table";
import { isWebAddress, OutsideLink } from "./OutsideLink";

// A payload can be megabytes, so only this much of it is drawn until more is asked for.
const ROWS = 50;
const CHARACTERS = 600;

interface PanelProps {
  title: string;
  value: unknown;
  /** Each step has one of this title, so it is no landmark. */
  repeated?: boolean;
}

/** A titled payload, as a tree of fields or as JSON. */
export function DataPanel({ title, value, repeated }: PanelProps): ReactNode {
  const [asJson, setAsJson] = useState(false);
  return (
    <section className="data" role={repeated ? "group" : undefined} aria-label={title}>
      <div className="data-head">
        <h3>{title}</h3>
        <button type="button" className="toggle" aria-pressed={asJson} onClick={() => setAsJson(!asJson)}>
          JSON
        </button>
      </div>
      {asJson ? <pre>{prettyJson(value)}</pre> : <DataView value={value} />}
    </section>
  );
}

interface Props {
  value: unknown;
  /** What to call the outermost fields. */
  labels?: Map<string, string | undefined>;
  depth?: number;
}

export function DataView({ value, labels, depth = 0 }: Props): ReactNode {
  const [shown, setShown] = useState(ROWS);
  const entries = entriesOf(value);
  if (isTable(value)) return <span className="value literal">A table: {sizeOf(value)}</span>;
  if (!entries) return <Single value={value} />;
  if (entries.length === 0)
    return <span className="absent">{Array.isArray(value) ? "no items" : "no fields"}</span>;
  return (
    <ul className="tree">
      {entries.slice(0, shown).map(([name, inner]) => (
        <Row key={name} name={labels?.get(name) ?? name} value={inner} depth={depth} />
      ))}
      {entries.length > shown && (
        <li>
          <button type="button" className="link" onClick={() => setShown(shown * 4)}>
            Show more of {entries.length.toLocaleString()}
          </button>
        </li>
      )}
    </ul>
  );
}

function Row({ name, value, depth }: { name: string; value: unknown; depth: number }): ReactNode {
  const size = entriesOf(value)?.length;
  // The fields that people came for should not be buried under headers or a long list.
  const [open, setOpen] = useState(
    depth < 2 && name !== "headers" && !(Array.isArray(value) && value.length > 5),
  );
  if (!size || isTable(value)) {
    return (
      <li className="leaf" style={{ "--depth": depth } as CSSProperties}>
        <span className="key">{name}</span>
        <DataView value={value} />
      </li>
    );
  }
  return (
    <li className="branch">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <span className="key">{name}</span>
        {!open && <span className="absent">{count(size, Array.isArray(value) ? "item" : "field")}</span>}
      </button>
      {open && <DataView value={value} depth={depth + 1} />}
    </li>
  );
}

function Single({ value }: { value: unknown }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (value === null || value === "")
    return <span className="absent">{value === null ? "no value" : "empty text"}</span>;
  if (typeof value !== "string") return <span className="value literal">{JSON.stringify(value)}</span>;
  if (whole || value.length <= CHARACTERS) {
    return (
      <span className="value">
        {isWebAddress(value) ? <OutsideLink href={value}>{value}</OutsideLink> : value}
      </span>
    );
  }
  return (
    <span className="value">
      {value.slice(0, CHARACTERS)}…{" "}
      <button type="button" className="link" onClick={() => setWhole(true)}>
        Show all
      </button>
    </span>
  );
}
