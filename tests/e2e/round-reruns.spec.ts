import { expect, test } from "../support/fixtures";
import { each, ITEM, itemToLead, rule, statuses, tell } from "../support/flow";
import { storage } from "../support/state";
import { approval, byLink, delay, resolve } from "../support/waits";
import { hookZap, person } from "../support/zaps";

const rerun = async (server, id, how = {}) => (await server.ok("POST", `/runs/${id}/rerun`, how)).id;
const item = (sink, id = "post") => tell(`${sink.url}/${id}`, id, { n: ITEM });
const calls = (sink) => sink.requests.map(({ url }) => url);

test("a round that was rejected stays rejected in a re-run", async ({ server, sink }) => {
  const deliver = await hookZap(server, [each([approval(`${sink.url}/ask`), item(sink)])]);
  sink.script({}, {}, { status: 400 });
  const [id] = await deliver({ items: [1, 2] });
  const rejected = (await sink.waitFor(1))[0].body.link;
  await byLink(rejected, "answer", { approved: false });
  await byLink((await sink.waitFor(2))[1].body.link, "answer", { approved: true });
  await server.waitForRun(id, "failed");

  const again = await server.waitForRun(await rerun(server, id, { set: { "/body/note": "mended" } }));
  expect(statuses(again)).toMatchObject({ "each.1/ok": "filtered", "each.2/post": "succeeded" });
  expect(calls(sink)).toEqual(["/ask", "/ask", "/post", "/post"]);
  expect((await byLink(rejected, "show")).body.status).toBe("rejected");
});

test("so does a path that was rejected in the dashboard", async ({ server, sink }) => {
  const steps = [{ id: "ok", use: "approval", with: { question: "Fine?" } }, tell(sink.url, "inside")];
  const branches = [{ name: "Large", when: rule("trigger.body.large", "is_not_empty"), steps }];
  const deliver = await hookZap(server, [{ use: "paths", branches }, tell(sink.url, "after")]);
  sink.script({ status: 400 });
  const [id] = await deliver({ large: "yes" });
  await server.waitForRun(id, "held");
  await resolve(server, id, "reject");
  await server.waitForRun(id, "failed");
  await server.waitForRun(await rerun(server, id));
  expect(sink.requests.map(({ body }) => body.from)).toEqual(["after", "after"]);
});

test("an unanswered create is not taken for another item's, or left behind on a path", async ({
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  const branches = [
    { name: "New", when: rule("trigger.body.new", "is_not_empty"), steps: [each([itemToLead()])] },
  ];
  const deliver = await hookZap(server, [{ use: "paths", branches }, delay({ for: "1h" })]);
  for (const [n, set, words] of [
    [1, { "/body/items/0": person(9) }, "list has changed"],
    [2, { "/body/new": "" }, "does not take"],
  ] as const) {
    await practiceOrg.switch({ lose_next_replies: 1 });
    const [id] = await deliver({ new: "yes", items: [person(n)] });
    await expect.poll(() => practiceOrg.records("Lead"), { intervals: [5] }).toHaveLength(n);
    await server.ok("POST", `/runs/${id}/cancel`);
    await server.waitForRun(id, "cancelled");
    expect((await server.waitForRun(await rerun(server, id, { set }), "held")).reason).toContain(words);
  }
});

test("another item does not get a round's stored answer or handled failure unasked", async ({
  server,
  sink,
}) => {
  sink.answer(({ body }) => ({ status: body.n === "good" ? 200 : 400 }));
  const set = { "/body/items/0": "good" };
  const stop = tell(sink.url, "stop", { n: "{{ trigger.body.items[0] }}" });
  for (const step of [
    storage("seen", "set_if_missing", ITEM, { value: 1 }),
    { ...item(sink), on_error: "continue" },
  ]) {
    const [id] = await (await hookZap(server, [each([step]), stop]))({ items: ["bad"] });
    await server.waitForRun(id, "failed");
    const held = await server.waitForRun(await rerun(server, id, { set }), "held");
    expect(held.reason).toContain("list has changed");
    await resolve(server, held.id, "approve");
    expect(statuses(await server.waitForRun(held.id))[`each.1/${step.id}`]).toBe("succeeded");
  }
});
