import type { ReactNode } from "react";

import { Field } from "../../../components/fields";

/** Places are counted in characters. */
interface Props {
  label: string;
  text: string;
  marked?: [start: number, end: number] | null;
  onSelect: (start: number, end: number) => void;
}

/** Text in which to select something, by mouse or by keyboard. */
export function Highlightable({ label, text, marked, onSelect }: Props): ReactNode {
  const chars = Array.from(text);
  const [start, end] = marked ?? [0, 0];
  const count = (units: number): number => Array.from(text.slice(0, units)).length;
  return (
    <Field label={label}>
      {(control) => (
        <div className="highlightable">
          <div>
            <p aria-hidden>
              {chars.slice(0, start).join("")}
              {marked && <mark>{chars.slice(start, end).join("")}</mark>}
              {chars.slice(end).join("")}{" "}
            </p>
            {/* Not read-only, which would take the caret from someone who selects by keyboard. */}
            <textarea
              {...control}
              aria-readonly
              inputMode="none"
              spellCheck={false}
              rows={1}
              value={text}
              onChange={() => undefined}
              onSelect={({ currentTarget: { selectionStart, selectionEnd } }) => {
                if (selectionEnd > selectionStart) onSelect(count(selectionStart), count(selectionEnd));
              }}
            />
          </div>
        </div>
      )}
    </Field>
  );
}
