import { readdir } from "node:fs/promises";
import { expect, send, type Server, test as base } from "../support/fixtures";
import { each, ITEM, rule } from "../support/flow";
import { newDatabase } from "../support/postgres";
import { createLead, hookZap, person, post } from "../support/zaps";

const exported = (more = {}) => ({
  id: "rows",
  use: "salesforce.export",
  connection: "crm",
  with: { object: "Lead", fields: ["Id", "Description"], mode: "incremental", ...more },
});
const load = (url: string) => post(url, { json: { rows: "{{ steps.rows.row_count }}" } }, "load");
const lead = (Description = "") => ({ LastName: "Quill", Company: "Acme", Description });
const positions = async (server: Server) => (await server.ok("GET", "/zaps/zap/positions")).items;
const rerun = async (server: Server, id: string, how = {}) =>
  (await server.ok("POST", `/runs/${id}/rerun`, how)).id;
const REFUSED = { status: 400 };

const test = base.extend({
  server: async ({ server, practiceOrg }, use) => {
    await server.connectOrg(practiceOrg);
    await use(server);
  },
});

for (const database of ["SQLite", "PostgreSQL"]) {
  test(`on ${database}, a position moves only with a good run, never back, and can be reset`, async ({
    startServer,
    practiceOrg,
    sink,
  }) => {
    const server = await startServer({ args: database === "PostgreSQL" ? newDatabase().args : [] });
    await server.connectOrg(practiceOrg);
    const deliver = await hookZap(server, [exported(), load(sink.url)]);
    const next = async (status?: string) => {
      const run = await server.waitForRun((await deliver({}))[0], status);
      return { id: run.id, rows: run.steps[0].output.row_count };
    };
    await practiceOrg.insert("Lead", lead());
    sink.script(REFUSED);
    const failed = await next("failed");
    expect(await positions(server)).toEqual([]);

    await practiceOrg.insert("Lead", lead());
    expect((await next()).rows).toBe(2);
    const kept = await positions(server);
    expect(kept).toMatchObject([{ step: "rows", label: expect.stringContaining("Lead") }]);
    await server.waitForRun(await rerun(server, failed.id));
    expect(await positions(server)).toEqual(kept);
    expect((await next()).rows).toBe(0);

    await server.ok("DELETE", `/zaps/zap/positions/${kept[0].id}`);
    expect((await server.api("DELETE", `/zaps/zap/positions/${kept[0].id}`)).status).toBe(404);
    sink.script(REFUSED);
    const afresh = await next("failed");
    expect(afresh.rows).toBe(2);
    await server.waitForRun(await rerun(server, afresh.id));
    expect((await next()).rows).toBe(0);
  });
}

test("a load that fails in one round holds back only that round's position", async ({
  server,
  practiceOrg,
  sink,
}) => {
  await practiceOrg.insert("Lead", lead());
  await practiceOrg.insert("Account", { Name: "Acme" });
  sink.script(REFUSED);
  const steps = [exported({ object: ITEM }), { ...load(sink.url), on_error: "continue" }];
  const [id] = await (await hookZap(server, [each(steps)]))({ items: ["Lead", "Account"] });
  await server.waitForRun(id);
  expect(await positions(server)).toMatchObject([
    { step: "rows", label: expect.stringContaining("Account") },
  ]);
});

test("rows that a filter or a re-run kept from the load are read again", async ({
  server,
  practiceOrg,
  sink,
}) => {
  const only = (id: string) => ({ id, use: "filter", with: rule(`trigger.body.${id}`, "is_true") });
  const deliver = await hookZap(server, [exported(), only("before"), load(sink.url), only("after")]);
  await practiceOrg.insert("Lead", lead());
  await server.waitForRun((await deliver({ before: false }))[0], "filtered");
  expect(await positions(server)).toEqual([]);

  const [id] = await deliver({ before: true, after: false });
  await server.waitForRun(id, "filtered");
  const kept = await positions(server);
  expect(kept).toHaveLength(1);

  await practiceOrg.insert("Lead", lead());
  await server.waitForRun(await rerun(server, id, { from: "start" }), "filtered");
  expect(sink.requests).toHaveLength(1);
  expect(await positions(server)).toEqual(kept);
});

test("a test that writes moves no position", async ({ server, practiceOrg, sink }) => {
  await hookZap(server, [exported(), load(sink.url)]);
  await practiceOrg.insert("Lead", lead());
  await server.ok("PUT", "/zaps/zap/sample", { origin: "typed", label: "Typed", trigger: { body: {} } });
  await server.waitForRun((await server.ok("POST", "/zaps/zap/test", { write: true })).run);
  expect(sink.requests).toMatchObject([{ body: { rows: 1 } }]);
  expect(await positions(server)).toEqual([]);
});

test("stuck exports delay no lead, can be cancelled, and go on after a shutdown", async ({
  server,
  practiceOrg,
  sink,
}) => {
  let isStuck = true;
  sink.answer(async ({ method, url, headers, text }) => {
    if (isStuck && url.includes("/query")) return { delayMs: 60_000 };
    const passed = Object.fromEntries(
      Object.entries(headers).filter(([name]) => /^(authorization|content-type)$/.test(name)),
    );
    const { status, body } = await send(method, practiceOrg.url + url, text || undefined, passed as any);
    return { status, body };
  });
  await practiceOrg.switch({ instance_url: sink.url });
  await server.connectOrg(practiceOrg, {}, "slow");
  const start = await hookZap(server, [{ ...exported({ mode: "full" }), connection: "slow" }]);
  const ids: string[] = [];
  while (ids.length < 5) ids.push(...(await start({})));
  await expect.poll(() => sink.requests.filter(({ url }) => url.includes("/query")).length).toBe(4);
  expect((await server.waitForRun(ids[0], "running")).steps).toMatchObject([{ status: "running" }]);

  const capture = await hookZap(server, [{ ...createLead(), connection: "slow" }], { slug: "capture" });
  await server.waitForRun((await capture(person(1)))[0]);
  // The last still waits for a slot.
  for (const id of [ids[4], ids[1]]) {
    await server.ok("POST", `/runs/${id}/cancel`);
    await server.waitForRun(id, "cancelled");
  }

  expect((await server.stop()).stderr).not.toContain("unanswered");
  isStuck = false;
  await server.start();
  expect((await server.waitForRun(ids[0])).steps[0].output.row_count).toBe(1);
});

test.describe("with no space for tables", () => {
  test.use({ serverOptions: { args: ["--table-space", "0"] } });

  test("only the newest good and failed runs keep theirs, and a re-run makes its own again", async ({
    server,
    practiceOrg,
    sink,
  }) => {
    await practiceOrg.insert("Lead", lead("x".repeat(20_000)));
    const copy = { id: "copy", use: "table.deduplicate", with: { table: "{{ steps.rows.table }}" } };
    const deliver = await hookZap(server, [exported({ mode: "full" }), load(sink.url), copy]);
    const owners = async () => {
      const paths = await readdir(server.dataDir, { recursive: true }).catch(() => []);
      return [...new Set(paths.flatMap((path) => /(\d+)\/table-/.exec(path)?.[1] ?? []))].toSorted();
    };
    sink.script(REFUSED, REFUSED);
    const ids: string[] = [];
    for (const status of ["failed", "failed", "succeeded", "succeeded"])
      ids.push((await server.waitForRun((await deliver({}))[0], status)).id);
    await expect.poll(owners).toEqual([ids[1], ids[3]]);

    await practiceOrg.insert("Lead", lead());
    const rowsOf = async (id: string) =>
      (await server.waitForRun(await rerun(server, id))).steps[2].output.row_count;
    expect([await rowsOf(ids[1]), await rowsOf(ids[0])]).toEqual([1, 2]);
  });

  test("a written file goes with the tables, and a re-run writes it again", async ({ server, sink }) => {
    const write = { id: "write", use: "table.write", with: { table: "{{ trigger.body }}" } };
    const send = { use: "http.request", with: { method: "POST", url: sink.url, json: {} } };
    const deliver = await hookZap(server, [write, send]);
    const fileOf = (run) => server.api("GET", `/runs/${run.id}/files/${run.steps[0].output.file.file}`);
    sink.script(REFUSED, REFUSED);
    const older = await server.waitForRun((await deliver({ n: 1 }))[0], "failed");
    const newer = await server.waitForRun((await deliver({ n: 2 }))[0], "failed");
    await expect.poll(async () => (await fileOf(older)).text).toContain("no longer kept");
    expect((await fileOf(newer)).status).toBe(200);
    expect((await fileOf(await server.waitForRun(await rerun(server, older.id)))).text).toContain("1\r\n");
  });
});
