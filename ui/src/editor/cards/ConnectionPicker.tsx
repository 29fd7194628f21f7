import { useQueryClient } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";

import { useTitles } from "../../api/catalog";
import { connectionsQuery } from "../../api/connections";
import type { CatalogEntry } from "../../api/types";
import { Button } from "../../components/Button";
import { ConnectionBadge } from "../../components/ConnectionBadge";
import { Field, Select } from "../../components/fields";
import { connectionsFor, onlyConnection } from "../catalog";
import { useEditing } from "../editing";
import { amendCard } from "./steps";

const ConnectionDialog = lazy(async () => ({
  default: (await import("../../pages/connections/ConnectionDialog")).ConnectionDialog,
}));

interface Props {
  card: string;
  entry: CatalogEntry;
  chosen: string | undefined;
}

export function ConnectionPicker({ card, entry, chosen }: Props): ReactNode {
  const { connections, draft } = useEditing();
  const { change } = draft;
  const cache = useQueryClient();
  const [adding, setAdding] = useState(false);
  const type = entry.connection_type ?? "";
  const typeTitle = useTitles()(type);
  const fitting = connectionsFor(entry, connections);
  const current = fitting.find(({ name }) => name === chosen);

  const optional = entry.connection_optional;
  const only = optional ? undefined : onlyConnection(entry, connections);
  useEffect(() => {
    if (only && !chosen) change(amendCard(card, { connection: only }), "never");
  }, [only, chosen, card, change]);

  const choose = (name: string): void => change(amendCard(card, { connection: name || undefined }), "alone");
  const listed = fitting.length > 0 || (optional && Boolean(chosen));
  const lacking = chosen
    ? `There is no ${typeTitle} connection called “${chosen}”.`
    : fitting.length > 0 && !optional
      ? "Choose a connection."
      : undefined;
  return (
    <Field
      label="Connection"
      error={current ? (current.problem ?? undefined) : lacking}
      help={
        optional
          ? !listed && "This works without one too."
          : !listed && `You have no ${typeTitle} connection yet.`
      }
    >
      {(control) => (
        <div className="connection-picker">
          {listed && (
            <Select
              {...control}
              options={[
                ...(optional
                  ? [{ value: "", label: "None" }]
                  : current
                    ? []
                    : [{ value: "", label: "Choose…" }]),
                ...(optional && chosen && !current ? [{ value: chosen, label: chosen }] : []),
                ...fitting.map(({ name, badge }) => ({
                  value: name,
                  label: badge && name !== chosen ? `${name} (${badge})` : name,
                })),
              ]}
              value={(optional ? chosen : current?.name) ?? ""}
              onChange={choose}
            />
          )}
          <ConnectionBadge connection={current} />
          <Button look={listed || optional ? "plain" : "primary"} icon={Plus} onClick={() => setAdding(true)}>
            New connection
          </Button>
          {adding && (
            <Suspense>
              <ConnectionDialog
                type={type}
                onSaved={(name) => void cache.refetchQueries(connectionsQuery).then(() => choose(name))}
                onClose={() => setAdding(false)}
              />
            </Suspense>
          )}
        </div>
      )}
    </Field>
  );
}
