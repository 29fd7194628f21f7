import type { StepDocument, ZapDocument } from "../api/document";
import { lanesOf, type Placed } from "../api/tree";
import type { Catalog, CatalogEntry, Connection } from "../api/types";
import { entryOf } from "../form/schema";
import { keyOf } from "./draft/stepKeys";
import { type Place, TRIGGER } from "./editing";
import { newFallback, newPath, pathTitle } from "./paths";

export function titleOf(catalog: Catalog, step: StepDocument): string {
  return step.name || (entryOf(catalog, step.use)?.title ?? (step.use || "Nothing chosen"));
}

export function connectionsFor(entry: CatalogEntry | undefined, connections: Connection[]): Connection[] {
  return connections.filter(({ type }) => type === entry?.connection_type);
}

/** Among several, one may be a sandbox and one the real thing, so none is guessed. */
export function onlyConnection(
  entry: CatalogEntry | undefined,
  connections: Connection[],
): string | undefined {
  const fitting = connectionsFor(entry, connections);
  return fitting.length === 1 ? fitting[0]?.name : undefined;
}

export function blank(entry: CatalogEntry, connections: Connection[]): StepDocument {
  const connection = entry.connection_optional ? undefined : onlyConnection(entry, connections);
  const step = { use: entry.key, connection, with: {} };
  if (["set", "return"].includes(entry.key)) return { ...step, with: { values: { "": "" } } };
  return entry.key === "paths" ? { ...step, branches: [newPath([]), newFallback([])] } : step;
}

export function laneTitle(
  catalog: Catalog,
  { owner: { step }, lane }: NonNullable<Placed["within"]>,
): string {
  if (lane.kind === "error") return `If ${titleOf(catalog, step)} fails`;
  if (lane.kind !== "path") return titleOf(catalog, step);
  return pathTitle(
    step.branches,
    lanesOf(step).findIndex(({ at }) => at === lane.at),
  );
}

/** Every card, from the top of the page down. */
export function cardsOf(catalog: Catalog, zap: ZapDocument): { place: Place; title: string }[] {
  const cardsIn = (steps: StepDocument[]): ReturnType<typeof cardsOf> =>
    steps.flatMap((step) => [
      { place: { card: keyOf(step) }, title: titleOf(catalog, step) },
      ...lanesOf(step).flatMap((lane, path) => [
        ...(lane.kind === "path"
          ? [{ place: { card: keyOf(step), path }, title: pathTitle(step.branches, path) }]
          : []),
        ...cardsIn(lane.steps),
      ]),
    ]);
  return [{ place: { card: TRIGGER }, title: titleOf(catalog, zap.trigger) }, ...cardsIn(zap.steps)];
}
