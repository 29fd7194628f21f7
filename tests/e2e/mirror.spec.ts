import { expectHealth, nextReport, streamSwitches, streamZap } from "../support/events";
import { insertLeads, lead } from "../support/export";
import { test as base, expect, type Server } from "../support/fixtures";
import { signIn } from "../support/jsforce";
import { expectMirrored, publishMirror } from "../support/mirror";
import { DATABASES, type SqlDatabase, sqlDatabase } from "../support/sql";

const test = base.extend<{ kind: (typeof DATABASES)[number]; db: SqlDatabase }>({
  kind: "sqlite",
  db: async ({ kind, server, practiceOrg, folder }, use) => {
    const db = sqlDatabase(kind, folder);
    await server.connectOrg(practiceOrg);
    await server.connect("db", "sql", { url: db.url });
    await use(db);
  },
});

const succeeded = (server: Server, count: number) => server.waitForRuns({ status: "succeeded" }, count);
const subjects = async (server: Server) => (await server.runs()).map((run) => run.subject).toSorted();

test("with change events, a burst of edits costs a few calls and no poll", async ({
  server,
  practiceOrg,
  db,
}) => {
  await streamSwitches(practiceOrg);
  await insertLeads(practiceOrg, 100);
  await publishMirror(server, { objects: ["Lead", "Account"], every: "1h" });
  await succeeded(server, 2);
  expect(db.rows("SELECT COUNT(*) AS n FROM account")).toEqual([{ n: "0" }]);

  const before = (await practiceOrg.stats()).total;
  const [gone, ...leads] = await practiceOrg.records("Lead");
  await Promise.all(leads.map(({ Id }) => practiceOrg.edit("Lead", Id, { Rating: "Hot" })));
  await practiceOrg.remove("Lead", gone.Id);
  await expectMirrored(practiceOrg, db);
  expect((await practiceOrg.stats()).total - before).toBeLessThanOrEqual(10);
  expect((await subjects(server)).filter((subject) => subject === "Account")).toHaveLength(1);
});

test("what changes while a subscription is down is found when it is back", async ({
  server,
  practiceOrg,
  db,
}) => {
  await streamSwitches(practiceOrg);
  await publishMirror(server, { objects: ["Lead"], every: "1h" });
  await succeeded(server, 1);
  await practiceOrg.switch({ lose_next_deliveries: 1 });
  await practiceOrg.insert("Lead", lead("Unheard"));
  await expectMirrored(practiceOrg, db);
});

test("five quiet objects share one call and start no run", async ({ server, practiceOrg, db }) => {
  const objects = ["Account", "Case", "Contact", "Lead", "Task"];
  await streamSwitches(practiceOrg);
  await publishMirror(server, { objects, by: "polling", every: "1s" });
  await succeeded(server, 5);
  await nextReport(server, "mirror");
  const before = (await practiceOrg.stats()).total;
  await nextReport(server, "mirror");
  expect((await practiceOrg.stats()).total - before).toBe(1);
  expect(await subjects(server)).toEqual(objects);
  expect(await practiceOrg.control("GET", "/events")).toMatchObject({ subscriptions: [] });

  await practiceOrg.control("POST", "/fields/Lead", { name: "Colour__c", type: "string" });
  await practiceOrg.insert("Lead", lead("Polled", { Colour__c: "teal" }));
  await expectMirrored(practiceOrg, db);
  expect(db.rows("SELECT Colour__c FROM lead")).toEqual([{ colour__c: "teal" }]);
});

test("when API calls run short it leaves them to other zaps, and says so", async ({
  server,
  practiceOrg,
  db,
}) => {
  await streamSwitches(practiceOrg);
  await practiceOrg.switch({ daily_limit: 200 });
  const other = await signIn(practiceOrg.url);
  await Promise.all(Array.from({ length: 120 }, () => other.query("SELECT Id FROM Lead")));
  await publishMirror(server, { objects: ["Lead"], every: "1s" });
  await succeeded(server, 1);
  await expectHealth(server, "mirror").toMatchObject({
    message: expect.stringContaining("every 30 minutes"),
  });

  await practiceOrg.insert("Lead", lead("Later"));
  await streamZap(server, "other", "record_created", { object: "Account", every: "1s" });
  await nextReport(server, "other");
  await nextReport(server, "other");
  expect(await server.runs({ zap: "mirror" })).toHaveLength(1);
  // It is carried out, and answered with the warning.
  await server.api("POST", "/zaps/mirror/run", {});
  await expectMirrored(practiceOrg, db);
});

test("polling finds a second edit under the same stamp", async ({ server, practiceOrg, db }) => {
  await practiceOrg.switch({ clock_stopped_at: new Date().toISOString() });
  const { id } = await practiceOrg.insert("Lead", lead("First"));
  await publishMirror(server, { objects: ["Lead"], by: "polling", every: "1s" });
  await expectMirrored(practiceOrg, db);
  await practiceOrg.edit("Lead", id, { LastName: "Second" });
  await expectMirrored(practiceOrg, db);
});

test("polling finds a record that commits minutes after its stamp", async ({ server, practiceOrg, db }) => {
  await publishMirror(server, { objects: ["Lead"], by: "polling", every: "1s" });
  await succeeded(server, 1);
  await practiceOrg.switch({ clock_skew_seconds: -600 });
  await practiceOrg.insert("Lead", lead("Late"));
  await practiceOrg.switch({ clock_skew_seconds: 0 });
  await expectMirrored(practiceOrg, db);
});

test("a zap that skips overlapping events still has a run for each object", async ({
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  const trigger = {
    use: "salesforce.objects_changed",
    connection: "crm",
    with: { objects: ["Lead", "Case"] },
  };
  const steps = [{ use: "set", with: { values: { object: "{{ trigger.object }}" } } }];
  await server.publish("skips", { name: "Skips", overlap: "skip", trigger, steps });
  await succeeded(server, 2);
});

test("changes during a long run wait for it, and then share one", async ({ server, practiceOrg, db }) => {
  await streamSwitches(practiceOrg);
  const { id } = await practiceOrg.insert("Lead", lead("First"));
  const trigger = {
    use: "salesforce.objects_changed",
    connection: "crm",
    with: { objects: ["Lead"], every: "1s" },
  };
  await server.publish("slow", { name: "Slow", trigger, steps: [{ use: "delay", with: { for: "1h" } }] });
  await publishMirror(server, { objects: ["Lead"], every: "1s" });
  const [first] = await server.waitForRuns({ zap: "slow", status: "waiting" }, 1);
  for (const LastName of ["Second", "Third"]) {
    await practiceOrg.edit("Lead", id, { LastName });
    await expectMirrored(practiceOrg, db);
  }
  expect(await practiceOrg.control("GET", "/events")).toMatchObject({
    subscriptions: ["/data/LeadChangeEvent"],
  });
  await server.kill();
  await server.start();
  expect(await server.ok("POST", "/zaps/slow/run", {})).toMatchObject({ runs: [] });
  expect(await server.runs({ zap: "slow" })).toHaveLength(1);

  await server.ok("POST", `/runs/${first.id}/cancel`);
  await server.waitForRuns({ zap: "slow" }, 2);
});

test("an object that cannot be read says so, and stops no other", async ({ server, practiceOrg, db }) => {
  await publishMirror(server, { objects: ["Leed", "Lead"], by: "polling", every: "1s" });
  await expectHealth(server, "mirror").toMatchObject({ ok: false });
  const [failed] = await server.waitForRuns({ status: "failed" }, 1);
  expect(failed.reason).toMatch(/no object `Leed`.*Lead/);
  await practiceOrg.insert("Lead", lead("Still"));
  await expectMirrored(practiceOrg, db);
  expect(await server.runs({ status: "failed" })).toHaveLength(1);
});

test("after a pause it catches up, and an object that is added is loaded", async ({
  server,
  practiceOrg,
  db,
}) => {
  await publishMirror(server, { objects: ["Lead"], every: "1h" });
  await succeeded(server, 1);
  await server.ok("POST", "/zaps/mirror/pause");
  await practiceOrg.insert("Lead", lead("Meanwhile"));
  await practiceOrg.insert("Account", { Name: "Acme" });
  await publishMirror(server, { objects: ["Lead", "Account"], every: "1h" });
  await server.ok("POST", "/zaps/mirror/resume", {});
  await expectMirrored(practiceOrg, db, "Lead");
  await expectMirrored(practiceOrg, db, "Account");
});

test("another org is loaded beside the first, and a dropped table comes back with a refresh", async ({
  server,
  practiceOrg,
  db,
}) => {
  await insertLeads(practiceOrg, 3);
  await publishMirror(server, { objects: ["Lead"], every: "1s" });
  await succeeded(server, 1);
  await practiceOrg.control("POST", "/refresh-sandbox");
  await practiceOrg.insert("Lead", lead("Elsewhere"));
  await expectHealth(server, "mirror").toMatchObject({ message: expect.stringContaining("led to another") });
  const { message } = (await server.ok("GET", "/zaps/mirror")).health;
  await server.connectOrg(practiceOrg, { org_id: /another, (\w+)/.exec(message)![1] });
  await expect.poll(() => db.rows("SELECT LastName FROM lead")).toContainEqual({ lastname: "Elsewhere" });

  db.execute("DROP TABLE lead");
  await server.ok("POST", "/zaps/mirror/run", { trigger: { object: "Lead", mode: "full" } });
  await expectMirrored(practiceOrg, db);
});

test("settings that cannot work are refused", async ({ server }) => {
  async function problems(objects: string[], more = {}) {
    const trigger = { use: "salesforce.objects_changed", connection: "crm", with: { objects, ...more } };
    const saved = await server.ok("PUT", "/zaps/mirror", { name: "Mirror", trigger, steps: [] });
    return saved.problems.filter(({ pointer }) => pointer.startsWith("/trigger/with"));
  }
  expect(await problems([])).toMatchObject([{ pointer: "/trigger/with/objects" }]);
  for (const [setting, more] of [
    ["refresh_at", { refresh_at: "noonish" }],
    ["refresh_at", { refresh_at: "02:00", refresh_every: "6h" }],
    ["timezone", { refresh_at: "02:00", timezone: "Berlin" }],
  ] as const) {
    expect(await problems(["Lead"], more)).toMatchObject([{ pointer: `/trigger/with/${setting}` }]);
  }
  expect(await problems(["Lead", " lead"])).toMatchObject([
    { pointer: "/trigger/with/objects/1", message: "lead is in the list twice." },
  ]);
});

for (const kind of DATABASES) {
  test.describe(kind, () => {
    test.use({ kind });

    test("a refresh repairs formulas, purged records and edits by hand", async ({
      server,
      practiceOrg,
      db,
    }) => {
      const longAgo = { clock_stopped_at: "2020-01-01T00:00:00Z" };
      const table = kind === "mysql" ? "`lead`" : "lead";
      await practiceOrg.switch(longAgo);
      await insertLeads(practiceOrg, 5);
      await practiceOrg.switch({ clock_stopped_at: null });
      await publishMirror(server, { objects: ["Lead"], by: "polling", every: "1h" });
      await succeeded(server, 1);

      const [formula, purged, edited, dropped] = (await practiceOrg.records("Lead")).map(({ Id }) => Id);
      // Like a formula, the value changes and the stamp does not.
      await practiceOrg.switch(longAgo);
      await practiceOrg.edit("Lead", formula, { Seats__c: 7 });
      await practiceOrg.switch({ clock_stopped_at: null });
      await practiceOrg.remove("Lead", purged);
      await practiceOrg.control("POST", "/events/empty-recycle-bin/Lead");
      db.execute(`UPDATE ${table} SET Company = 'By hand' WHERE Id = '${edited}'`);
      db.execute(`UPDATE ${table} SET Id = '00Q000000000stray0' WHERE Id = '${dropped}'`);

      await publishMirror(server, { objects: ["Lead"], by: "polling", every: "1h", refresh_every: "1s" });
      await expectMirrored(practiceOrg, db);
      expect(await subjects(server)).toContain("Lead, refresh");
    });
  });
}
