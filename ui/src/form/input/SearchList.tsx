import { Check } from "lucide-react";
import { Fragment, type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";

export interface Listed {
  label: string;
  detail?: string;
  group?: string;
  chosen?: boolean;
}

interface Props<Item> {
  label: string;
  /** The items for what has been typed. */
  find: (search: string) => Item[];
  onPick: (item: Item) => void;
  onSearch?: (search: string) => void;
  /** Said in place of "Nothing matches". */
  status?: string;
  /** Each detail is a sentence, and goes under its label. */
  stacked?: boolean;
  /** False where the list is part of a page, and not of a popup. */
  autoFocus?: boolean;
}

const ITEMS_OF_A_GROUP = 100;

function firstOfEachGroup<Item extends Listed>(items: Item[]): Item[] {
  let inGroup = 0;
  return items.filter((item, index) => {
    inGroup = item.group === items[index - 1]?.group ? inGroup + 1 : 1;
    return inGroup <= ITEMS_OF_A_GROUP;
  });
}

/** A search box over a list, worked with the arrow keys and Enter. */
export function SearchList<Item extends Listed>({
  label,
  find,
  onPick,
  onSearch,
  status,
  stacked,
  autoFocus = true,
}: Props<Item>): ReactNode {
  const id = useId();
  const [search, setSearch] = useState("");
  const found = find(search.trim());
  const items = firstOfEachGroup(found);
  const [wanted, setActive] = useState(
    Math.max(
      items.findIndex(({ chosen }) => chosen),
      0,
    ),
  );
  const active = Math.min(wanted, items.length - 1);

  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);

  function onKeyDown(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if ((!move && event.key !== "Enter") || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (items.length === 0) return;
    if (move) setActive((active + move + items.length) % items.length);
    else onPick(items[active]!);
  }

  const more = found.length - items.length;
  return (
    <div className="search-list">
      <input
        autoFocus={autoFocus}
        role="combobox"
        aria-label={label}
        aria-expanded={items.length > 0}
        aria-controls={id}
        aria-activedescendant={items.length > 0 ? `${id}-${active}` : undefined}
        placeholder={label}
        autoComplete="off"
        value={search}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setSearch(target.value);
          setActive(0);
          onSearch?.(target.value.trim());
        }}
      />
      <div
        id={id}
        role="listbox"
        aria-label={label}
        className={stacked ? "stacked" : undefined}
        tabIndex={-1}
        hidden={items.length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {items.map((item, index) => (
          <Fragment key={index}>
            {item.group && item.group !== items[index - 1]?.group && (
              <p className="list-heading" aria-hidden>
                {item.group}
              </p>
            )}
            <div
              id={`${id}-${index}`}
              role="option"
              aria-selected={item.chosen ?? false}
              data-active={index === active || undefined}
              onClick={() => onPick(item)}
            >
              <span>{item.label}</span> <span className="muted">{item.detail}</span>
              {item.chosen && <Check />}
            </div>
          </Fragment>
        ))}
      </div>
      <output className="list-note">
        {status ??
          (items.length === 0
            ? "Nothing matches."
            : more > 0 && `Search to find ${more.toLocaleString()} more.`)}
      </output>
    </div>
  );
}
