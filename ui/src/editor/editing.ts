import { createContext, use } from "react";

import type { Zap, Catalog, Connection } from "../api/types";
import type { Sources } from "../form/data/origins";
import type { Sampling } from "./samples/useSample";
import type { Tests } from "./testing/useTests";
import type { Draft } from "./useDraft";
import type { Outlook } from "./useOutlook";

/** A card, and perhaps one of its fields. */
export interface Place {
  /** A step's key, or TRIGGER. */
  card: string;
  /** The card is that of this path of the step. */
  path?: number;
  /** A pointer within the card's `with`, or the path's `when`. */
  field?: string;
}

export const isSameCard = (one: Place | undefined, other: Place | undefined): boolean =>
  one?.card === other?.card && one?.path === other?.path;

/** No step can have this id. */
export const TRIGGER = "#trigger";

/** What every part of a zap's editor shares. */
export interface Editing {
  zap: Zap;
  catalog: Catalog;
  connections: Connection[];
  draft: Draft;
  sampling: Sampling;
  tests: Tests;
  outlook: Outlook;
  place: Place | undefined;
  goTo: (place: Place | undefined) => void;
}

export const EditingContext = createContext<Editing | null>(null);

export const useEditing = (): Editing => use(EditingContext)!;

/** What the forms of the cards take their fields from. */
export function useSources(): Omit<Sources, "at"> {
  const { draft, sampling, tests, outlook } = useEditing();
  return {
    zap: draft.document,
    sample: sampling.chosen?.trigger,
    outputs: tests.outputs,
    expected: outlook.expected,
  };
}
