import type { CatalogEntry } from "../../api/types";
import { rarityOf } from "../../integrations/usual";

export interface Group {
  value: string;
  items: CatalogEntry[];
}

/** Leadwire's own steps by what they are for, each with the other words that people know it by. */
const OWN: Record<string, Record<string, string>> = {
  Logic: {
    filter: "if only continue condition",
    paths: "if else branch decision router switch",
    loop: "for each repeat iterate line items",
    sub_zap: "subflow call reuse",
    return: "sub-zap subflow output",
  },
  Waiting: {
    delay: "wait pause sleep business hours",
    approval: "human review ask",
    digest: "summary batch collect",
  },
  Data: {
    set: "variable assignment formatter",
    lookup: "formatter map translate",
    round_robin: "assign owner rotate distribute",
    storage: "counter remember store",
    "code.javascript": "script js",
  },
};

const OTHER_WORDS = new Map(Object.values(OWN).flatMap(Object.entries<string>));
const OWN_ORDER = [...OTHER_WORDS.keys()];

function groupOf({ key, app }: CatalogEntry): string {
  if (key === "webhook.respond") return "Webhooks";
  return Object.keys(OWN).find((group) => key in OWN[group]!) ?? app;
}

function hasWords(text: string, search: string): boolean {
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.toLowerCase().includes(word));
}

const namesOf = ({ key, app, title }: CatalogEntry): string =>
  `${app} ${title} ${OTHER_WORDS.get(key) ?? ""}`;

export const matches = (entry: CatalogEntry, search: string): boolean =>
  hasWords(`${namesOf(entry)} ${entry.description}`, search);

/** The apps with most to offer and then Leadwire's own steps, but what a search finds by name before all else. */
export function groupsOf(entries: CatalogEntry[], search: string): Group[] {
  const miss = (entry: CatalogEntry): number =>
    hasWords(entry.title, search) ? 0 : hasWords(namesOf(entry), search) ? 1 : 2;
  const size = (entry: CatalogEntry): number =>
    entries.filter((other) => groupOf(other) === groupOf(entry)).length;
  const sorted = entries.toSorted(
    (a, b) =>
      miss(a) - miss(b) ||
      OWN_ORDER.indexOf(a.key) - OWN_ORDER.indexOf(b.key) ||
      size(b) - size(a) ||
      groupOf(a).localeCompare(groupOf(b)) ||
      rarityOf(a.key) - rarityOf(b.key),
  );
  return [...new Set(sorted.map(groupOf))].map((value) => ({
    value,
    items: sorted.filter((entry) => groupOf(entry) === value),
  }));
}
