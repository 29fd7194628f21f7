export const zapOf = (...steps) => ({ name: "Routing", trigger: { use: "webhook.received" }, steps });
export const note = (id, text = id) => ({ id, name: id, use: "set", with: { values: { text } } });
export const isFrom = (country) => ({
  all: [{ left: "{{ trigger.body.country }}", op: "equals", right: country }],
});
export const fork = (north, other) => ({
  id: "region",
  use: "paths",
  branches: [
    { name: "Nordics", when: isFrom("Norway"), steps: north },
    { name: "Elsewhere", fallback: true, steps: other },
  ],
});
export const each = (...steps) => ({
  id: "each",
  use: "loop",
  with: { over: "{{ trigger.body.people }}" },
  steps,
});
