import { createContext, use } from "react";

import type { Placed } from "../../api/tree";
import type { Spot } from "./steps";

export interface Drag {
  from: Placed;
  to?: Spot;
}

/** How the lists of steps, at any depth, add and move them. */
export interface Arranging {
  drag: Drag | undefined;
  setDrag: (drag: Drag | undefined) => void;
  /** Opens the picker. */
  addAt: (spot: Spot) => void;
  move: (placed: Placed, to: Spot | undefined) => void;
  /** Tells a screen reader. */
  say: (text: string) => void;
}

export const ArrangingContext = createContext<Arranging | null>(null);

export const useArranging = (): Arranging => use(ArrangingContext)!;

/** The id of the button at the end of a list. */
export const adderOf = (list: string): string => (list === "/steps" ? "add-step" : `add${list}`);
