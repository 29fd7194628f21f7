import type { ZapDocument } from "../../api/document";
import { enclosing, placeSteps } from "../../api/tree";
import type { Step } from "../../api/types";
import { labelOfKeys } from "../../form/template/labels";
import { type Path, readExpression, readMapping, writePath } from "../../form/template/mapping";
import { tagsOf } from "../../form/template/pieces";
import { memberOf, numberOrText, pointerTo, textOf } from "../../form/values";
import { entriesOf, parseJson } from "../../lib/json";

/** A single value of an event, or the place where a template looked for one. */
export interface EventValue {
  pointer: string;
  label: string;
  found: unknown;
  text: string;
}

const MOST_VALUES = 40;
// Finds them inside formulas too, which are no mappings as a whole.
const EVENT_PATH = /(?<![\w.'"])trigger(?:\.\w+|\[[^\]]+\])*/g;

function pathsIn(settings: unknown): Path[] {
  const inner = entriesOf(settings)?.flatMap(([, value]) => pathsIn(value)) ?? [];
  const own = tagsOf(settings).flatMap(({ source }) => source.match(EVENT_PATH) ?? []);
  return [...inner, ...own.flatMap((text) => readExpression(text) ?? []).map(({ path }) => path)];
}

function* leaves(found: unknown, keys: Path): Generator<EventValue> {
  const entries = entriesOf(found);
  for (const [key, inner] of entries ?? []) {
    yield* leaves(inner, [...keys, Array.isArray(found) ? Number(key) : key]);
  }
  if (entries) return;
  yield { pointer: keys.reduce<string>(pointerTo, ""), label: labelOfKeys(keys), found, text: textOf(found) };
}

/** What the templates in `settings` read from an event. A group or a list gives each value in it. */
export function valuesRead(settings: unknown, event: unknown): EventValue[] {
  const values = new Map<string, EventValue>();
  for (const [, ...path] of pathsIn(settings)) {
    const keys: Path = [];
    let found = event;
    for (const key of path) {
      // A pointer cannot count from the end of a list.
      keys.push(typeof key === "number" && key < 0 && Array.isArray(found) ? found.length + key : key);
      found = memberOf(found, key);
    }
    for (const value of leaves(found, keys)) {
      if (values.size === MOST_VALUES) break;
      values.set(value.pointer, value);
    }
  }
  return [...values.values()];
}

/** The settings of a step that ran, with each loop's item spelt as the part of the list that its round had. */
export function settingsOf(zap: ZapDocument, { place, rounds }: Step): unknown {
  // A step of a sub-zap reads the event through the step that calls it.
  const id = /([^/:]*)(:|$)/.exec(place)![1];
  const placed = placeSteps(zap).find(({ step }) => step.id === id);
  if (!placed) return undefined;
  const loops = enclosing(placed).flatMap(({ owner, lane }) => (lane.kind === "loop" ? owner.step : []));
  const spelt = loops.reduce(
    (json, loop, outward) => {
      const [tag] = tagsOf(loop.with?.over);
      const over = tag && readMapping(tag);
      // A transform may have reordered the list.
      if (!over || over.transforms.length > 0) return json;
      const item = writePath([...over.path, rounds[loops.length - 1 - outward]! - 1]);
      return json.replaceAll(`steps.${loop.id}.item`, () => JSON.stringify(item).slice(1, -1));
    },
    JSON.stringify(placed.step.with ?? {}),
  );
  return parseJson(spelt);
}

/** A number or a yes/no stays one if it is typed as one. Anything else is text. */
export function corrected({ found }: EventValue, text: string): unknown {
  if (typeof found === "boolean" && /^(true|false)$/.test(text)) return text === "true";
  return found == null || typeof found === "string" ? text : numberOrText(text);
}
