import { expect, exportStep, lead, test as base } from "../support/export";
import type { Server } from "../support/fixtures";
import { rule } from "../support/flow";
import { sqlDatabase } from "../support/sql";
import { connectDatabase, sqlStep } from "../support/sql-zaps";
import { hookZap } from "../support/zaps";

const CHANGES = exportStep({ object: "Lead", mode: "incremental" });
const TABLE = "{{ steps.export.table }}";

/** The org has two leads, which are too old to be read again for late commits. */
const test = base.extend({
  server: async ({ server, practiceOrg: org }, use) => {
    await server.connectOrg(org);
    await org.switch({ clock_stopped_at: "2026-03-01T12:00:00Z" });
    await org.insert("Lead", lead("A"));
    await org.insert("Lead", lead("B"));
    await org.switch({ clock_stopped_at: "2026-03-02T12:00:00Z" });
    await use(server);
  },
});

async function publishAndRun(server: Server, steps: object[]) {
  const [id] = await (await hookZap(server, steps))({});
  return (await server.waitForRun(id)).steps;
}

test("a load that is pointed elsewhere, or filtered otherwise, gets the old records", async ({
  server,
  folder,
}) => {
  await connectDatabase(server, "sqlite", folder);
  async function loaded(into: string, name: string, more: object[] = []) {
    const all = [{ left: "{{ row.LastName }}", op: "equals", right: name }];
    const some = { id: "some", use: "table.filter", with: { table: TABLE, all } };
    const load = sqlStep("load", { table: "{{ steps.some.table }}", into });
    return (await publishAndRun(server, [CHANGES, some, load, ...more]))[2].output.row_count;
  }
  expect(await loaded("first", "A")).toBe(1);
  const count = { use: "set", with: { values: { rows: "{{ steps.load.row_count }}" } } };
  expect(await loaded("first", "A", [count])).toBe(0);
  expect(await loaded("second", "A")).toBe(1);
  expect(await loaded("second", "B")).toBe(1);
  expect(await loaded("second", "B")).toBe(0);
  await server.connect("db", "sql", { url: sqlDatabase("sqlite", folder).url });
  expect(await loaded("second", "B")).toBe(1);
});

test("rows that went past a load, in a path that was not taken, come again", async ({ server, folder }) => {
  await connectDatabase(server, "sqlite", folder);
  const when = rule("trigger.body.load", "is_true");
  const branches = [{ name: "Load", when, steps: [sqlStep("load", { table: TABLE })] }];
  const deliver = await hookZap(server, [CHANGES, { use: "paths", branches }]);
  await server.waitForRun((await deliver({ load: false }))[0]);
  const { steps } = await server.waitForRun((await deliver({ load: true }))[0]);
  expect(steps.at(-1).output.row_count).toBe(2);
});

test("a new field or a new load starts no row's run a second time", async ({
  server,
  folder,
  practiceOrg: org,
}) => {
  await connectDatabase(server, "sqlite", folder);
  const trigger = { use: "zap.called", with: { inputs: [{ name: "LastName" }] } };
  const steps = [{ use: "set", with: { values: { a: 1 } } }];
  await server.publish("welcome", { name: "Welcome", trigger, steps });
  const welcome = { id: "welcome", use: "table.for_each_row", with: { table: TABLE, zap: "welcome" } };
  const started = async (...more: object[]) =>
    (await publishAndRun(server, [CHANGES, welcome, ...more]))[1].output.row_count;
  const inbox = async () => JSON.stringify(await server.ok("GET", "/inbox"));
  expect(await started()).toBe(2);

  await org.control("POST", "/fields/Lead", { name: "Fresh__c", type: "string" });
  expect(await started()).toBe(0);
  expect(await inbox()).not.toContain("older records");
  expect(await started(sqlStep("load", { table: TABLE }))).toBe(0);
  expect(await inbox()).toContain("A load lacks older records");
});

test("chosen fields and a map leave a refresh the stamp that keeps it from undoing changes", async ({
  server,
}) => {
  const refresh = exportStep({ object: "Lead", fields: ["LastName"], include_deleted: true });
  const columns = [{ name: "Id", value: "{{ row.Id }}" }];
  const map = { use: "table.map", with: { table: TABLE, only: true, columns } };
  const steps = await publishAndRun(server, [refresh, map]);
  expect(steps.map(({ output }) => output.table.stamp)).toEqual(["SystemModstamp", "SystemModstamp"]);
});
