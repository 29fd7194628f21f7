import { queryOptions } from "@tanstack/react-query";

import type { Settings, ZapDocument } from "../api/document";
import { allSteps } from "../api/tree";
import { versionsQuery } from "../api/zaps";
import { entriesOf } from "../lib/json";
import { isGroup } from "./values";

export const CALLED = "zap.called";

/** The published version of a zap that is called. Undefined if it has none. */
export const calleeOf = (slug: string) =>
  queryOptions({
    ...versionsQuery(slug),
    select: (versions) => versions[0]?.document as ZapDocument | undefined,
  });

/** What a zap asks of those that call it. */
export function inputsOf(
  { trigger }: Pick<ZapDocument, "trigger">,
  use = CALLED,
): { name: string; required?: boolean }[] {
  const inputs = trigger.use === use && trigger.with?.inputs;
  return (Array.isArray(inputs) ? inputs : []).filter(
    (input: unknown) => isGroup(input) && input.name && typeof input.name === "string",
  );
}

/** What a zap gives back, with a note in each value's place. */
export function resultsOf(zap: ZapDocument | undefined): Settings {
  const returns = zap ? allSteps(zap).filter(({ use }) => use === "return") : [];
  const names = returns
    .flatMap((step) => entriesOf(step.with?.values) ?? [])
    .map(([name]) => name)
    .filter(Boolean);
  return Object.fromEntries(names.map((name) => [name, "Known once it has run"]));
}
