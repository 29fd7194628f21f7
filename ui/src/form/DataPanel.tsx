import { useQuery } from "@tanstack/react-query";
import { GripVertical } from "lucide-react";
import { memo, type ReactNode, useDeferredValue, useMemo, useState } from "react";

import { catalogQuery } from "../api/catalog";
import { mapSteps } from "../api/tree";
import { Button } from "../components/Button";
import { moveFocus } from "../lib/focus";
import { findFields } from "./data/fields";
import type { Sources } from "./data/origins";
import { insertIntoLastUsed, startDrag } from "./data/transfer";
import { stepAt } from "./schema";
import { writePath } from "./template/mapping";

const PAGE = 60;

/** The fields that the form at `at` can use. Each is dragged into an input, or clicked into the last one used. */
export function DataPanel({ zap, ...sources }: Sources): ReactNode {
  // Typing in a form changes its own step, but not the fields that it can use.
  const own = stepAt(zap, sources.at);
  const steps = mapSteps(zap.steps, (step) =>
    step === own
      ? { ...step, with: { table: step.with?.table }, branches: step.branches?.map((path) => ({ steps: path.steps })) }
      : step,
  );
  return <Fields {...sources} outline={JSON.stringify({ name: "", trigger: zap.trigger, steps })} />;
}

const Fields = memo(function Fields({
  outline,
  at,
  sample,
  outputs,
  expected,
}: Omit<Sources, "zap"> & { outline: string }): ReactNode {
  const { data: catalog } = useQuery(catalogQuery);
  const [typed, setTyped] = useState("");
  const [shown, setShown] = useState(PAGE);
  const [unaimed, setUnaimed] = useState(false);
  const search = useDeferredValue(typed);

  const groups = useMemo(() => {
    const fields = findFields(
      { zap: JSON.parse(outline) as Sources["zap"], at, sample, outputs, expected },
      catalog,
      search,
    );
    return [...new Set(fields.map(({ group }) => group))].map((title) => ({
      title,
      fields: fields.filter(({ group }) => group === title),
    }));
  }, [outline, at, sample, outputs, expected, catalog, search]);

  return (
    <section className="data-panel" aria-label="Fields to use">
      <input
        type="search"
        aria-label="Search the fields"
        placeholder="Search names and values"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <output className={unaimed ? "data-hint warn" : "data-hint"}>
        {unaimed
          ? "Click in a box of the form first, then on a field."
          : "Drag a field into the form, or click it."}
      </output>
      <div className="data-groups">
        {groups.map(({ title, fields }) => (
          <div key={title}>
            <p className="list-heading">{title}</p>
            {/* One tab stop, or the way from a form to its test would lead through every field. */}
            <ul
              aria-label={title}
              onKeyDown={(event) => moveFocus(event, "button", ["ArrowUp", "ArrowDown"])}
            >
              {" "}
              {fields.slice(0, shown).map(({ path, label, detail }, index) => (
                <li key={writePath(path)}>
                  <button
                    type="button"
                    className="data-field"
                    tabIndex={index === 0 ? 0 : -1}
                    draggable
                    onDragStart={(event) => startDrag(event, path)}
                    onClick={() => setUnaimed(!insertIntoLastUsed(path))}
                  >
                    <GripVertical />
                    <span className="pill" title={label}>
                      {label}
                    </span>{" "}
                    <span className="clip muted" title={detail}>
                      {detail || <i>empty</i>}
                    </span>
                  </button>
                </li>
              ))}
            </ul>
            {fields.length > shown && (
              <Button look="quiet" onClick={() => setShown(shown + PAGE)}>
                Show more of {fields.length.toLocaleString()}
              </Button>
            )}
          </div>
        ))}
        {catalog && groups.length === 0 && (
          <p className="list-note">{search ? "No field matches." : "There are no fields yet."}</p>
        )}
      </div>
    </section>
  );
});
