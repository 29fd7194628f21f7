import { type ReactNode, useState } from "react";

import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Checkbox, Field } from "../../components/fields";
import { count } from "../../lib/text";
import { readSheet } from "./sheet";

interface Props {
  hasRows: boolean;
  onTake: (rows: string[][], headings: string[] | undefined, replace: boolean) => void;
  onClose: () => void;
}

export function PasteDialog({ hasRows, onTake, onClose }: Props): ReactNode {
  const [text, setText] = useState("");
  const [hasHeadings, setHasHeadings] = useState(true);
  const [replace, setReplace] = useState(true);
  const all = readSheet(text);
  const rows = hasHeadings ? all.slice(1) : all;
  const [key, ...values] = rows[0] ?? [];
  return (
    <Dialog
      title="Paste from a spreadsheet"
      description="Copy the column to match, and to its right one or more columns with what each row gives."
      onClose={onClose}
      onSubmit={() => onTake(rows, hasHeadings ? all[0] : undefined, replace)}
      actions={
        <Button type="submit" look="primary" disabled={rows.length === 0}>
          Use {count(rows.length, "row")}
        </Button>
      }
    >
      <Field
        label="Cells"
        help={key !== undefined && `The first row turns “${key}” into “${values.join("”, “")}”.`}
      >
        {(control) => (
          <textarea
            {...control}
            autoFocus
            rows={8}
            spellCheck={false}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        )}
      </Field>
      <Checkbox label="The first line has the headings" checked={hasHeadings} onChange={setHasHeadings} />
      {hasRows && (
        <Checkbox label="Replace the rows that are there" checked={replace} onChange={setReplace} />
      )}
    </Dialog>
  );
}
