import type { Settings, StepDocument, ZapDocument } from "../api/document";
import { mapSteps } from "../api/tree";
import type { Catalog, Connection } from "../api/types";
import { entryOf } from "../form/schema";
import { browserZone } from "../lib/time";
import { onlyConnection } from "../editor/catalog";

/** What an example can only guess, by `use`. A guessed subject would quietly ignore this person's real mail. */
const OWN_SETTINGS: Record<string, Settings | undefined> = {
  "email.received": { subject_contains: undefined },
  "http.new_item": { url: undefined },
  "http.request": { url: undefined },
  delay: { timezone: browserZone() },
  digest: { timezone: browserZone() },
  round_robin: { owners: undefined },
  "salesforce.objects_changed": { timezone: browserZone() },
  "schedule.tick": { timezone: browserZone() },
};

/** An example with this person's connections and time zone, and without its placeholders. */
export function adapt(example: ZapDocument, catalog: Catalog, connections: Connection[]): ZapDocument {
  const own = (step: StepDocument): StepDocument => ({
    ...step,
    connection: step.connection && onlyConnection(entryOf(catalog, step.use), connections),
    with: { ...step.with, ...OWN_SETTINGS[step.use] },
  });
  return { ...example, trigger: own(example.trigger), steps: mapSteps(example.steps, own) };
}
