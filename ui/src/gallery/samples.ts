import type { Settings } from "../api/document";
import type { Sample } from "../api/samples";

// The editor needs the samples, and must not load the whole gallery with them.
const TRIGGERS = import.meta.glob<string>("../../../examples/*.yaml", {
  eager: true,
  import: "default",
  query: "?trigger",
});
const SAMPLES = import.meta.glob<Settings>("../../../examples/samples/*.json", {
  eager: true,
  import: "default",
});

/** What most people come for. The others follow by name. */
const FIRST = ["email-to-lead", "web-form-to-lead"];
const rank = (key: string): number => (FIRST.includes(key) ? FIRST.indexOf(key) : FIRST.length);

/** Each example, in the gallery's order. */
export const OUTLINES = Object.entries(TRIGGERS)
  .map(([path, use]): { path: string; key: string; use: string; sample?: Sample } => {
    const key = path.slice(path.lastIndexOf("/") + 1, -".yaml".length);
    const trigger = SAMPLES[`../../../examples/samples/${key}.json`];
    return { path, key, use, sample: trigger && { origin: "example", label: "A made-up event", trigger } };
  })
  .toSorted((a, b) => rank(a.key) - rank(b.key));

export function exampleSampleFor(trigger: string): Sample | undefined {
  return OUTLINES.find(({ use, sample }) => sample && use === trigger)?.sample;
}
