import { expect, test } from "../support/fixtures";
import { createLead, hookZap, post } from "../support/zaps";

const lookup = (id: string, settings: object) => ({
  id,
  use: "lookup",
  with: { value: "{{ trigger.body.value }}", ...settings },
});
const filter = (rule: object) => ({ use: "filter", with: { all: [rule] } });

test("a lookup matches in each of its ways, and falls back", async ({ server }) => {
  const deliver = await hookZap(server, [
    lookup("equals", {
      table: [
        ["02134", "Boston"],
        [2134, "Number"],
        ["Web Ad", "Paid"],
      ],
      fallback: "Other",
    }),
    lookup("starts", {
      match: "starts_with",
      table: [
        ["0", "East"],
        ["021", "Boston"],
        ["02", "New England"],
      ],
    }),
    lookup("contains", {
      match: "contains",
      table: [
        ["ad", "First"],
        ["web", "Second"],
      ],
    }),
    lookup("tier", {
      match: "at_least",
      columns: ["Size", "Owner"],
      table: [
        [1000, "Large", "Kim"],
        [0, "Small", "Ann"],
        ["5,000.5", "Huge"],
      ],
      fallback: ["Unknown", "{{ trigger.body.owner }}"],
    }),
  ]);
  const results = async (value) => {
    const { steps } = await server.waitForRun((await deliver({ value, owner: "Queue" }))[0]);
    return [...steps.slice(0, 3).map(({ output }) => output.value), steps[3].output.row];
  };
  expect(await results("02134")).toEqual(["Boston", "Boston", null, { Size: "Large", Owner: "Kim" }]);
  expect(await results(" web AD")).toEqual(["Paid", null, "First", { Size: "Unknown", Owner: "Queue" }]);
  expect(await results(6000)).toEqual(["Other", null, null, { Size: "Huge", Owner: null }]);
  expect(await results(undefined)).toEqual(["Other", null, null, { Size: "Unknown", Owner: "Queue" }]);
  expect((await server.waitForRun((await deliver({ value: "1,234" }))[0], "failed")).reason).toContain(
    "could mean",
  );
});

test("a table's mistakes are found on saving, and a miss can fail the run", async ({ server }) => {
  for (const [settings, pointer, message] of [
    [
      {
        table: [
          ["DE", 1],
          ["de ", "{{ trigger.body.x }}"],
        ],
      },
      "/table/1/0",
      "Rows 1 and 2",
    ],
    [{ table: [["", 1]] }, "/table/0/0", "nothing to match"],
    [{ table: [["a", 1, 2]] }, "/table/0", "3 values"],
    [{ table: [["many", 1]], match: "at_least" }, "/table/0/0", "not a number"],
    [{ table: [["a", 1, 2]], columns: ["A", "A"] }, "/columns", "a name of its own"],
    [{ table: Array.from({ length: 5001 }, (_, n) => [n, n]) }, "/table", "5000 rows"],
  ] as const) {
    const zap = { name: "Table", trigger: { use: "webhook.received" }, steps: [lookup("l", settings)] };
    expect((await server.ok("PUT", "/zaps/table", zap)).problems).toMatchObject([
      { pointer: `/steps/0/with${pointer}`, message: expect.stringContaining(message) },
    ]);
  }
  const deliver = await hookZap(server, [lookup("l", { table: [["a", 1]], must_match: true })]);
  const run = await server.waitForRun((await deliver({ value: "b" }))[0], "failed");
  expect(run.steps[0].error.message).toBe('No row of the table matches "b".');
});

test("a table is not copied into each run's history", async ({ server }) => {
  const table = Array.from({ length: 5000 }, (_, n) => [`zip ${n}`, `owner ${n}`]);
  const deliver = await hookZap(server, [lookup("l", { table })]);
  const [{ input, output }] = (await server.waitForRun((await deliver({ value: "ZIP 4999" }))[0])).steps;
  expect(input).toEqual({ value: "ZIP 4999" });
  expect(output).toMatchObject({ found: true, matched: "zip 4999", value: "owner 4999" });
});

test("now is when the run began, through a retry and a restart", async ({ server, sink }) => {
  const json = { now: "{{ run.started_at }}", unix: "{{ run.started_at | add_time(2, 'hours') | to_unix }}" };
  const deliver = await hookZap(server, [post(sink.url, { json })]);
  sink.script({ status: 503 });
  const [id] = await deliver({});
  await server.waitForRun(id, "waiting");
  await server.kill();
  await server.start();
  const run = await server.waitForRun(id);

  const began = Math.floor(Date.parse(run.created_at) / 1000);
  const sent = { now: new Date(began * 1000).toISOString().replace(".000", ""), unix: began + 7200 };
  expect([sink.requests[0].body, sink.requests.at(-1)!.body]).toEqual([sent, sent]);
});

test("0 and false are not empty, and a count with spaces is a number", async ({ server }) => {
  const deliver = await hookZap(server, [
    filter({ left: "{{ trigger.body.phone }}", op: "is_not_empty" }),
    filter({ left: "{{ trigger.body.seats }}", op: "greater_than", right: 9 }),
  ]);
  for (const phone of [undefined, null, "", []])
    await server.waitForRun((await deliver({ phone, seats: 12 }))[0], "filtered");
  for (const phone of [0, false]) await server.waitForRun((await deliver({ phone, seats: " 12" }))[0]);
  const many = await server.waitForRun((await deliver({ phone: 1, seats: "many" }))[0], "filtered");
  expect(many.reason).toContain('"many" is not a number');
});

test("Salesforce gets a note with its ampersand, quotes and line break", async ({ server, practiceOrg }) => {
  await server.connectOrg(practiceOrg);
  const note = 'R&D says "hi"\nhttps://example.org/a';
  const deliver = await hookZap(server, [createLead({ Description: "{{trigger.body.note}}" })]);
  await server.waitForRun((await deliver({ name: "Lee", note }))[0]);
  expect(await practiceOrg.records("Lead")).toMatchObject([{ Description: note }]);
});
