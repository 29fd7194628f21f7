import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { storageQuery, type StoredValue, storeValue } from "../../api/storage";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { ErrorNotice } from "../../components/Notice";
import { Loaded } from "../../components/states";
import { Time } from "../../components/Time";
import { useSettled } from "../queries";
import { RemoveButton } from "../RemoveButton";
import { glimpse, isNested, numberOrText, textOf } from "../values";
import "./storage.css";

type Entry = Pick<StoredValue, "key"> & Partial<StoredValue>;

interface Props {
  slug: string;
  shared: boolean;
  onClose: () => void;
}

/** What is stored, to correct or delete. A key that is searched for and not found can be given a value. */
export function StoredValues({ slug, shared, onClose }: Props): ReactNode {
  const [search, setSearch] = useState("");
  const [edits, setEdits] = useState(new Map<string, string>());
  const wanted = useSettled(search).trim().toLowerCase();
  const stored = useQuery(storageQuery(slug, shared, wanted));
  const save = useMutation({
    mutationFn: () =>
      Promise.all(
        [...edits].map(([key, text]) =>
          storeValue(slug, shared, key, text === "" ? null : numberOrText(text)),
        ),
      ),
    onSuccess: onClose,
  });

  function row({ key, value, changed_at, expires_at }: Entry): ReactNode {
    const edit = (text: string): void => setEdits(new Map(edits).set(key, text));
    return (
      <li key={key}>
        <strong>{key}</strong>
        <input
          aria-label={`Value of ${key}`}
          readOnly={isNested(value) && !edits.has(key)}
          value={edits.get(key) ?? (isNested(value) ? glimpse(value) : textOf(value))}
          placeholder={changed_at && edits.has(key) ? "Will be deleted" : undefined}
          onChange={(event) => edit(event.target.value)}
        />
        <RemoveButton name={key} onRemove={() => edit("")} />
        <span className="muted">
          {changed_at ? (
            <>
              Changed <Time at={changed_at} />
            </>
          ) : (
            "Not stored. Type a value to add it."
          )}
          {expires_at && (
            <>
              . Kept until <Time at={expires_at} exact />
            </>
          )}
        </span>
      </li>
    );
  }

  return (
    <Dialog
      title={shared ? "Stored for all zaps" : "Stored by this zap"}
      description="A change here takes effect at once, without publishing."
      onClose={onClose}
      onSubmit={() => save.mutate()}
      status={<ErrorNotice error={save.error} />}
      actions={
        <Button type="submit" look="primary" disabled={edits.size === 0} busy={save.isPending}>
          Save changes
        </Button>
      }
    >
      <input
        type="search"
        aria-label="Find or add a key"
        placeholder="Find or add a key"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Loaded query={stored}>
        {({ items, next_cursor }) => (
          <>
            <ul className="stored-values">
              {items.map(row)}
              {wanted &&
                !next_cursor &&
                !stored.isPlaceholderData &&
                !items.some(({ key }) => key === wanted) &&
                row({ key: wanted })}
            </ul>
            {items.length === 0 && !wanted && <p className="muted">Nothing is stored yet.</p>}
            {next_cursor && (
              <p className="muted">These are the first {items.length}. Search to find others.</p>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
