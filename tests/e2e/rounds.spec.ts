import { expect, test } from "../support/fixtures";
import { each, ITEM, itemToLead, itemToPerson, numbers, rule, statuses, tell } from "../support/flow";
import { hookZap, people, person } from "../support/zaps";

const sent = (sink) => sink.requests.splice(0).map((request) => request.body.n);
const item = (sink) => tell(sink.url, "post", { n: ITEM });
const refuse = (sink, ...items) =>
  sink.answer(({ body }) => ({ status: items.includes(body.n) ? 400 : 200 }));
const rerun = async (server, id, how = {}) => (await server.ok("POST", `/runs/${id}/rerun`, how)).id;

test("rounds see their item, have their own keys, and are collected in order", async ({ server, sink }) => {
  const notTwo = { use: "filter", with: rule("steps.each.item.size", "is_not_empty") };
  const cell = tell(sink.url, "cell", {
    n: "{{ steps.each.number }}.{{ steps.inner.item }}",
    last: "{{ steps.inner.is_last }}",
  });
  const inner = each(
    [cell],
    { over: "{{ steps.each.item.size }}", parallel: 5, collect: "{{ steps.cell.body.n }}" },
    "inner",
  );
  const deliver = await hookZap(server, [
    each([notTwo, inner], { parallel: 3, collect: "{{ steps.inner.results }}" }),
  ]);
  sink.answer(({ body }) => ({ body, delayMs: body.n === "1.a" ? 100 : 0 }));
  const run = await server.waitForRun(
    (await deliver({ items: [{ size: ["a", "b"] }, {}, { size: ["c"] }] }))[0],
  );

  expect(run.steps[0]).toMatchObject({
    round_count: 3,
    output: { count: 3, results: [["1.a", "1.b"], ["3.c"]] },
  });
  expect(run.steps.find((step) => step.place === "each.1/inner.2/cell")).toMatchObject({
    id: "cell",
    parent: "inner",
    rounds: [1, 2],
    output: { body: { last: true } },
  });
  expect(new Set(sink.requests.map((request) => request.headers["idempotency-key"])).size).toBe(3);
  expect((await server.waitForRun((await deliver({ items: [] }))[0])).steps[0].output).toEqual({
    count: 0,
    results: [],
  });
  expect((await server.waitForRun((await deliver({ items: "a,b" }))[0], "failed")).reason).toContain(
    "needs a list",
  );
});

test("no more rounds go at once than the loop allows", async ({ server, sink }) => {
  let [open, most] = [0, 0];
  sink.answer(async () => {
    most = Math.max(most, ++open);
    await expect.poll(() => sink.requests.length % 4, { intervals: [5] }).toBe(0);
    open--;
    return { delayMs: 20 };
  });
  await server.waitForRun(
    (await (await hookZap(server, [each([item(sink)], { parallel: 4 })]))({ items: numbers(12) }))[0],
  );
  expect(most).toBe(4);
});

test("parallel rounds share Salesforce's batches", async ({ server, practiceOrg }) => {
  await server.connectOrg(practiceOrg);
  const deliver = await hookZap(server, [
    each([itemToLead()], { parallel: 200, collect: "{{ steps.lead.id }}" }),
  ]);
  const run = await server.waitForRun((await deliver({ items: people(400) }))[0]);
  const leads = new Map((await practiceOrg.records("Lead")).map((lead) => [lead.Id, lead.Email]));
  expect(run.steps[0].output.results.map((id) => leads.get(id))).toEqual(
    people(400).map(({ email }) => email),
  );
  expect((await practiceOrg.stats()).by_kind.collection_create).toBeLessThanOrEqual(4);
});

test("rounds and runs for one address make one person", async ({ server, practiceOrg }) => {
  await server.connectOrg(practiceOrg);
  await practiceOrg.switch({ lose_next_replies: 1 });
  const deliver = await hookZap(server, [each([itemToPerson()], { parallel: 4 })]);
  await Promise.all(
    [
      [1, 2, 1],
      [2, 1, 2],
    ].map((ids) => deliver({ items: ids.map(person) })),
  );
  await server.waitForRuns({ status: "succeeded" }, 2);
  expect(await practiceOrg.records("Lead")).toHaveLength(2);
  expect(await practiceOrg.records("Task")).toHaveLength(6);
});

test("a failed round ends the loop after its group, and a re-run repeats no finished round", async ({
  server,
  sink,
}) => {
  const optional = { ...tell(sink.url, "optional", { n: -1 }), on_error: "continue" };
  const first = {
    use: "paths",
    branches: [{ name: "First", when: rule("steps.each.number", "equals", 1), steps: [optional] }],
  };
  const deliver = await hookZap(server, [each([first, item(sink)], { parallel: 2 })]);
  refuse(sink, -1, 3);
  const [id] = await deliver({ items: numbers(6) });
  expect(statuses(await server.waitForRun(id, "failed"))).toMatchObject({
    each: "failed",
    "each.3/post": "failed",
  });
  expect(sent(sink).toSorted()).toEqual([-1, 1, 2, 3, 4]);
  refuse(sink);
  await server.waitForRun(await rerun(server, id));
  expect(sent(sink).toSorted()).toEqual([3, 5, 6]);
});

test("a re-run is held if a finished round has another item, or its step has left the loop", async ({
  server,
  sink,
}) => {
  const deliver = await hookZap(server, [each([item(sink)])]);
  refuse(sink, 2);
  const fail = async () => (await server.waitForRun((await deliver({ items: [1, 2] }))[0], "failed")).id;
  const [mended, shifted, moved] = [await fail(), await fail(), await fail()];
  sent(sink);
  await server.waitForRun(await rerun(server, mended, { set: { "/body/items/1": 7 } }));
  const held = await server.waitForRun(
    await rerun(server, shifted, { set: { "/body/items/0": 8, "/body/items/1": 9 } }),
    "held",
  );
  expect(held).toMatchObject({ hold: "changed_steps", reason: expect.stringContaining("list has changed") });
  await server.ok("POST", `/runs/${held.id}/resolve`, { action: "approve" });
  await server.waitForRun(held.id);
  expect(sent(sink)).toEqual([7, 9]);

  await hookZap(server, [tell(sink.url, "post")]);
  expect((await server.waitForRun(await rerun(server, moved), "held")).hold).toBe("changed_steps");
});

test("held rounds are put to a person one at a time", async ({ server, sink }) => {
  const once = { ...item(sink), with: { ...item(sink).with, delivery: "at_most_once" } };
  sink.answer(({ body }) => ({ cut: body.n !== 2 }));
  const [id] = await (await hookZap(server, [each([once], { parallel: 3 })]))({ items: numbers(3) });
  const waitFor = (expected) =>
    expect
      .poll(async () =>
        server.ok("GET", `/runs/${id}`).then((run) => ({ run: run.status, ...statuses(run) })),
      )
      .toMatchObject(expected);
  await waitFor({ run: "held", "each.1/post": "held", "each.2/post": "succeeded", "each.3/post": "held" });
  sink.answer({});
  await server.ok("POST", `/runs/${id}/resolve`, { action: "adopt" });
  await expect
    .poll(async () => (await server.api("POST", `/runs/${id}/resolve`, { action: "send_again" })).status)
    .toBe(200);
  await server.waitForRun(id);
  expect(sent(sink)).toHaveLength(4);
});

test("cancelling records the rounds under way, and begins no other", async ({ server, sink }) => {
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  sink.answer(({ body }) => gate.then(() => ({ delayMs: body.n * 40 })));
  const [id] = await (await hookZap(server, [each([item(sink)], { parallel: 3 })]))({ items: numbers(9) });
  await sink.waitFor(3);
  await server.ok("POST", `/runs/${id}/cancel`);
  open();
  const run = await server.waitForRun(id, "cancelled");
  expect(run.steps.map((step) => step.status)).toEqual(["cancelled", "succeeded", "succeeded", "succeeded"]);
  await server.waitForRun(await rerun(server, id));
  expect(sent(sink).toSorted()).toEqual(numbers(9));
});

test("a long loop goes on through retries, and its rounds are paged", async ({ server, sink }) => {
  const retried = new Set([45, 46]);
  sink.answer(({ body }) => ({ status: retried.delete(body.n) ? 503 : body.n === 77 ? 400 : 200 }));
  const deliver = await hookZap(server, [each([{ ...item(sink), on_error: "continue" }], { parallel: 10 })]);
  const run = await server.waitForRun((await deliver({ items: numbers(100) }))[0]);
  expect(sent(sink)).toHaveLength(102);
  const roundsOf = ({ steps }) => steps.flatMap((step) => step.rounds).toSorted((a, b) => a - b);
  expect(roundsOf(run)).toEqual([...numbers(20), 77]);

  const page = (query) => server.ok("GET", `/runs/${run.id}/rounds?loop=each&${query}`);
  const middle = await page("from=45&limit=2");
  expect([roundsOf(middle), middle.next, middle.steps[0].attempts.length]).toEqual([[45, 46], 47, 2]);
  expect(await page("troubled=true")).toMatchObject({ steps: [{ rounds: [77], handled: true }], next: null });
  expect((await server.api("GET", `/runs/${run.id}/rounds?loop=post`)).status).toBe(404);
});

test("too many rounds are refused, however they are nested", async ({ server }) => {
  const inner = each([], { collect: "x" }, "inner");
  const deliver = await hookZap(server, [each([{ ...inner, on_error: "continue" }])]);
  const reason = async (count) =>
    (await server.waitForRun((await deliver({ items: numbers(count) }))[0], "failed")).reason;
  expect(await reason(10_001)).toContain("10001 items");
  expect(await reason(10_000)).toContain("in all");
});

test("a round's wait ends on time while another round backs off", async ({ server, sink }) => {
  const sleeps = {
    name: "Sleeps",
    when: rule("steps.each.item", "equals", 2),
    steps: [{ use: "delay", with: { for: "1s" } }],
  };
  const deliver = await hookZap(server, [
    each([{ use: "paths", branches: [sleeps] }, item(sink)], { parallel: 2 }),
  ]);
  sink.script({ status: 503, headers: { "retry-after": "600" } });
  const [id] = await deliver({ items: [1, 2] });
  const second = async () => statuses(await server.ok("GET", `/runs/${id}`))["each.2/post"];
  await expect.poll(second).toBe("succeeded");
  await server.waitForRun(id, "waiting");
  expect(sent(sink), "the wake does not cut the other's backoff short").toEqual([1, 2]);
});
