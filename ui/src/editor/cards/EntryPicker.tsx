import { Autocomplete } from "@base-ui/react/autocomplete";
import { Search } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";

import type { CatalogEntry } from "../../api/types";
import { Chips } from "../../components/Chips";
import { Dialog } from "../../components/Dialog";
import { AppIcon } from "../../integrations/AppIcon";
import { type Group, groupsOf, matches } from "./entryGroups";

interface Props {
  title: string;
  description?: string;
  entries: CatalogEntry[];
  onPick: (entry: CatalogEntry) => void;
  onClose: () => void;
}

/** Finds a trigger or a step among those of every app. */
export function EntryPicker({ title, description, entries, onPick, onClose }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState("");
  const groups = groupsOf(entries, search);
  return (
    <Dialog wide title={title} description={description} actions={null} onClose={onClose}>
      <Autocomplete.Root
        open
        inline
        items={groups.filter(({ value }) => !chosen || value === chosen)}
        value={search}
        onValueChange={(text) => {
          setSearch(text);
          setChosen("");
        }}
        filter={matches}
        itemToStringValue={(entry: CatalogEntry) => entry.title}
        autoHighlight="always"
        keepHighlight
      >
        <div className="search">
          <Search />
          <Autocomplete.Input
            ref={input}
            type="text"
            aria-label="Search"
            placeholder="Search by name or app"
          />
        </div>
        <Chips
          label="Kinds"
          options={groupsOf(entries, "").map(({ value }) => value)}
          value={chosen}
          onChange={(group) => {
            setChosen(group);
            setSearch("");
            input.current?.focus();
          }}
        />
        <div>
          <Autocomplete.Empty className="muted centered">Nothing has that name.</Autocomplete.Empty>
          <Autocomplete.List className="entries" aria-label={title}>
            {({ value, items }: Group) => (
              <Autocomplete.Group key={value} items={items}>
                <Autocomplete.GroupLabel>{value}</Autocomplete.GroupLabel>
                <Autocomplete.Collection>
                  {(entry: CatalogEntry) => (
                    <Autocomplete.Item
                      key={entry.key}
                      value={entry}
                      onClick={() => {
                        onPick(entry);
                        onClose();
                      }}
                    >
                      <AppIcon use={entry.key} />
                      <span>
                        <strong>{entry.title}</strong>
                        <span className="muted clip">{entry.description}</span>
                      </span>
                    </Autocomplete.Item>
                  )}
                </Autocomplete.Collection>
              </Autocomplete.Group>
            )}
          </Autocomplete.List>
        </div>
      </Autocomplete.Root>
    </Dialog>
  );
}
