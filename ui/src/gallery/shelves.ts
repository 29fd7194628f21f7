import type { ZapDocument } from "../api/document";
import { allSteps } from "../api/tree";
import type { Catalog, CatalogEntry } from "../api/types";
import { entryOf } from "../form/schema";
import { rarityOf } from "../integrations/usual";
import { type Example, EXAMPLES } from "./examples";

export interface Tile {
  example: Example;
  title: string;
  /** For a bare trigger, whose title may not say. */
  app?: string;
}

const STEPS_SHOWN = 4;

const CAPTURE = "Capture leads";
const ROUTE = "Route and assign";
const FOLLOW_UP = "Follow up";
const TELL = "Tell the team";
const TIDY = "Keep Salesforce in order";
const BULK = "Move data in bulk";
const SCRATCH = "From scratch";

export const SHELVES = [CAPTURE, ROUTE, FOLLOW_UP, TELL, TIDY, BULK, SCRATCH];

/** An example goes on the first shelf that one of its steps suits. */
const SUITS: [string, RegExp][] = [
  [BULK, /^((analytics|archive|search_index|splunk|sql|table)\.|salesforce\.(export|load)$)/],
  [FOLLOW_UP, /^delay$/],
  [ROUTE, /^(approval|paths|round_robin|sub_zap|return)$/],
  [CAPTURE, /^salesforce\.(create_lead|upsert_person)$/],
  [TELL, /^(slack|teams|email|http)\./],
];

function shelfOf({ document }: Example): string {
  const steps = allSteps(document);
  return SUITS.find(([, suits]) => steps.some(({ use }) => suits.test(use)))?.[0] ?? TIDY;
}

/** The trigger and the steps, with one for several of an app in a row. Filters are left out if there are too many. */
export function appsOf(zap: ZapDocument): string[] {
  const all = allSteps(zap).map(({ use }) => use);
  const telling = all.length <= STEPS_SHOWN ? all : all.filter((use) => use !== "filter");
  const apps = telling.filter((use, index) => use.split(".")[0] !== telling[index - 1]?.split(".")[0]);
  return [zap.trigger.use, ...apps.slice(0, STEPS_SHOWN)];
}

/** An app with many triggers would push the others' out of sight. */
function fewestFirst(triggers: CatalogEntry[]): CatalogEntry[] {
  const size = ({ app }: CatalogEntry): number => triggers.filter((other) => other.app === app).length;
  return triggers.toSorted((a, b) => size(a) - size(b) || rarityOf(a.key) - rarityOf(b.key));
}

/** The examples and the bare triggers that have every word of `search`, by shelf. */
export function shelvesOf(catalog: Catalog, search: string): { title: string; tiles: Tile[] }[] {
  const words = search.toLowerCase().split(/\s+/);
  function isFound({ title, example: { about, document } }: Tile): boolean {
    const entries = [document.trigger, ...allSteps(document)].map(({ use }) => entryOf(catalog, use));
    const text = [title, about, ...entries.flatMap((entry) => [entry?.app, entry?.title])].join(" ");
    return words.every((word) => text.toLowerCase().includes(word));
  }
  const bare = fewestFirst(catalog.triggers).map(({ key, title, app, description: about }) => ({
    title,
    app,
    example: { key, about, document: { name: "Untitled zap", trigger: { use: key }, steps: [] } },
  }));
  const examples = (shelf: string): Tile[] =>
    EXAMPLES.filter((example) => shelfOf(example) === shelf).map((example) => ({
      example,
      title: example.document.name,
    }));
  return SHELVES.map((title) => ({
    title,
    tiles: (title === SCRATCH ? bare : examples(title)).filter(isFound),
  })).filter(({ tiles }) => tiles.length > 0);
}
