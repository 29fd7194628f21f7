import { draftWithSample } from "../support/drafts";
import { expect, test } from "../support/fixtures";
import { each, numbers, tell } from "../support/flow";
import { newDatabase } from "../support/postgres";
import { outputs, roundRobin, storage, stored } from "../support/state";
import { hookZap, people } from "../support/zaps";

const VALUE = "{{ trigger.body.value }}";

test("values, counters and lists outlast a run", async ({ server }) => {
  const deliver = await hookZap(server, [
    storage("before", "get", "Last", { default: "none" }),
    storage("set", "set", " last ", { value: VALUE }),
    storage("first", "set_if_missing", "first", { value: VALUE }),
    storage("count", "increment", "count"),
    storage("sum", "add", "sum", { amount: "{{ trigger.body.amount }}" }),
    storage("list", "append", "list", { value: VALUE }),
  ]);
  const run = async (body) => outputs(await server.waitForRun((await deliver(body))[0]));
  expect(await run({ value: "02134", amount: 0.1 })).toMatchObject({
    before: { value: "none", found: false },
    set: { value: "02134", found: false },
  });
  expect(await run({ value: "b", amount: "0.2" })).toMatchObject({
    before: { value: "02134", found: true },
    set: { value: "b", previous: "02134" },
    first: { value: "02134", found: true },
    count: { value: 2, previous: 1 },
    sum: { value: 0.3 },
    list: { count: 2 },
  });

  const empty = await hookZap(server, [
    storage("less", "remove", "list", { value: "B" }),
    storage("take", "delete", "list"),
  ]);
  expect(outputs(await server.waitForRun((await empty({}))[0])).take).toMatchObject({
    value: ["02134"],
    count: 1,
  });
  expect(await stored(server)).toEqual({ count: 2, first: "02134", last: "b", sum: 0.3 });
});

test("keys are a zap's own unless shared, expire, and go with their zap", async ({ server }) => {
  const steps = [storage("own", "increment", "n"), storage("all", "increment", "n", { shared: true })];
  for (const slug of ["one", "two"]) {
    const deliver = await hookZap(
      server,
      [...steps, storage("brief", "set", "brief", { keep_for: "100ms" })],
      { slug },
    );
    await server.waitForRun((await deliver({}))[0]);
  }
  await expect.poll(() => stored(server, "two")).toEqual({ n: 1 });
  await server.ok("DELETE", "/zaps/one");
  await hookZap(server, steps, { slug: "one" });
  expect([await stored(server, "one"), await stored(server, "one", "shared=true")]).toEqual([{}, { n: 2 }]);
});

test("what cannot be stored fails its run, and changes nothing", async ({ server }) => {
  const use = { amount: "{{ trigger.body.amount }}", value: VALUE };
  const deliver = await hookZap(server, [
    storage("s", "{{ trigger.body.action }}", "{{ trigger.body.key }}", use),
  ]);
  await server.ok("POST", "/zaps/zap/storage", { key: "Word", value: "many" });
  for (const [body, message] of [
    [{ action: "increment", key: "word" }, /“word” holds .many., which is not a number/],
    [{ action: "append", key: "word", value: 1 }, /not a list/],
    [{ action: "add", key: "n" }, /amount is empty/],
    [{ action: "add", key: "n", amount: "1,234" }, /amount cannot be added/],
    [{ action: "set", key: " " }, /key is empty/],
    [{ action: "set", key: "k".repeat(256) }, /may have 255 characters/],
    [{ action: "set", key: "word", value: "x".repeat(100_001) }, /may take 100 KB/],
  ] as const) {
    expect((await server.waitForRun((await deliver(body))[0], "failed")).reason).toMatch(message);
  }
  expect(await stored(server)).toEqual({ word: "many" });
});

test("an admin pages, searches, corrects and deletes values, and a dry test changes none", async ({
  server,
}) => {
  await draftWithSample(server, [storage("count", "increment", "a_1")]);
  for (const key of ["a_1", "ab1", "b"]) await server.ok("POST", "/zaps/zap/storage", { key, value: 41 });
  const { steps } = await server.ok("POST", "/zaps/zap/test", {});
  expect(steps).toMatchObject([{ output: { value: 42 }, note: expect.stringContaining("stores nothing") }]);
  expect(await stored(server, "zap", "q=A_")).toEqual({ a_1: 41 });
  const { next_cursor } = await server.ok("GET", "/zaps/zap/storage?limit=2");
  expect(await stored(server, "zap", `cursor=${next_cursor}`)).toEqual({ b: 41 });
  expect((await server.api("POST", "/zaps/zap/storage", { key: "b" })).status).toBeGreaterThanOrEqual(400);
  await server.ok("POST", "/zaps/zap/storage", { key: "B", value: null });
  expect(await stored(server)).toEqual({ a_1: 41, ab1: 41 });
});

test("each round of a loop counts for itself", async ({ server }) => {
  const loop = each([storage("count", "increment", "n")], {
    parallel: 20,
    collect: "{{ steps.count.value }}",
  });
  const [run] = await (await hookZap(server, [loop]))({ items: numbers(50) });
  const { results } = outputs(await server.waitForRun(run)).each;
  expect(results.toSorted((a, b) => a - b)).toEqual(numbers(50));
});

test("a re-run neither counts again nor uses up another turn", async ({ server, sink }) => {
  const steps = [storage("count", "increment", "n"), roundRobin(["a", "b"]), tell(sink.url, "tell")];
  const deliver = await hookZap(server, steps);
  sink.script({ status: 400 });
  const [failed] = await deliver({});
  await server.waitForRun(failed, "failed");
  const { id } = await server.ok("POST", `/runs/${failed}/rerun`, { from: "start" });
  expect(outputs(await server.waitForRun(id))).toMatchObject({ count: { value: 1 }, turn: { owner: "a" } });
  const next = await server.waitForRun((await deliver({}))[0]);
  expect(outputs(next)).toMatchObject({ count: { value: 2 }, turn: { owner: "b" } });
});

for (const database of ["SQLite", "PostgreSQL"]) {
  test(`counts and turns are exact through kills, on ${database}`, async ({ startServer, sink }) => {
    const server = await startServer({ args: database === "SQLite" ? [] : newDatabase().args });
    const json = {
      n: "{{ steps.count.value }}",
      owner: "{{ steps.turn.owner }}",
      who: "{{ trigger.body.email }}",
    };
    const steps = [
      storage("count", "increment", "n"),
      roundRobin([{ owner: "a", weight: 2 }, "b"]),
      tell(sink.url, "tell", json),
    ];
    const deliver = await hookZap(server, steps);
    for (const batch of numbers(3)) {
      await deliver(people(30, batch * 30));
      await expect
        .poll(async () => (await stored(server)).n, { intervals: [1] })
        .toBeGreaterThan(batch * 30 - 30);
      await server.kill();
      await server.start();
    }
    await server.waitForRuns({ status: "succeeded" }, 90);
    // A request that was under way at a kill is sent again, with the same values.
    const told = [...new Set(sink.requests.map(({ text }) => text))].map((text) => JSON.parse(text));
    expect(told.map(({ n }) => n).toSorted((a, b) => a - b)).toEqual(numbers(90));
    expect(told.filter(({ owner }) => owner === "a")).toHaveLength(60);
    expect(await stored(server)).toEqual({ n: 90 });
  });
}
