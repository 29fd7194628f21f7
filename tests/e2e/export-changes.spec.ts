import { cellsOf, expect, exportStep, lead, test } from "../support/export";
import { each, rule, tell } from "../support/flow";
import { signIn } from "../support/jsforce";
import { PracticeOrg } from "../support/practice-org";
import { sqlDatabase } from "../support/sql";
import { hookZap } from "../support/zaps";

const CHANGES = { object: "Lead", mode: "incremental" };
const setClock = (org: PracticeOrg, time: string) => org.switch({ clock_stopped_at: `2026-03-${time}Z` });

for (const method of ["rest", "bulk"]) {
  test(`gives each change once, by ${method}`, async ({ exporter, practiceOrg: org }) => {
    await setClock(org, "01T12:00:00");
    const zap = await exporter({ ...CHANGES, fields: ["LastName"], include_deleted: true, method });
    const [first, second] = [await org.insert("Lead", lead("A")), await org.insert("Lead", lead("B"))];
    const whole = { table: { whole_as_of: expect.any(String) } };
    expect(await zap.run()).toMatchObject({ names: ["A", "B"], output: whole });
    expect((await zap.run()).names).toEqual([]);

    // The clock stands still, so the edit has the stamp of the row that was given.
    await org.edit("Lead", first.id, { LastName: "A2" });
    expect((await zap.run()).names).toEqual(["A2"]);
    await org.edit("Lead", first.id, { LastName: "A" });
    expect((await zap.run()).names).toEqual(["A"]);

    await setClock(org, "01T14:00:00");
    await org.remove("Lead", second.id);
    const last = await zap.run();
    expect(last.rows).toMatchObject([{ Id: second.id, IsDeleted: "true" }]);
    expect(last.output.table).toMatchObject({ deleted: "IsDeleted", stamp: "SystemModstamp" });
    expect(last.output.table.whole_as_of).toBeUndefined();
    expect((await zap.run()).names).toEqual([]);
  });
}

test("a record that commits after a run, with a stamp from before it, is in the next", async ({
  exporter,
  practiceOrg: org,
}) => {
  const [zap, sf] = [await exporter(CHANGES), await signIn(org.url)];
  await setClock(org, "01T12:00:00");
  await org.switch({ lose_next_replies: 1, late_commit_ms: 1500 });
  await expect(sf.sobject("Lead").create(lead("Late"))).rejects.toThrow();
  await setClock(org, "01T12:09:59");
  await org.insert("Lead", lead("Prompt"));
  expect((await zap.run()).names).toEqual(["Prompt"]);

  await expect.poll(() => org.records("Lead"), { intervals: [100] }).toHaveLength(2);
  await setClock(org, "03T00:00:00");
  expect((await zap.run()).rows).toMatchObject([
    { LastName: "Late", SystemModstamp: "2026-03-01T12:00:00.000Z" },
  ]);
  expect((await zap.run()).names).toEqual([]);
});

test("says so when deletions may have left the recycle bin", async ({
  exporter,
  server,
  practiceOrg: org,
}) => {
  const zap = await exporter({ ...CHANGES, include_deleted: true });
  const inboxOn = async (day: string) => {
    await setClock(org, `${day}T12:00:00`);
    await zap.run();
    return JSON.stringify(await server.ok("GET", "/inbox"));
  };
  await inboxOn("01");
  expect(await inboxOn("15")).not.toContain("missed deletions");
  expect(await inboxOn("31")).toContain("missed deletions");
});

test("goes by Salesforce's clock, not by ours", async ({ exporter, practiceOrg: org }) => {
  await org.switch({ clock_skew_seconds: -7200 });
  const zap = await exporter(CHANGES);
  await zap.run();
  await org.insert("Lead", lead("Behind"));
  expect((await zap.run()).names).toEqual(["Behind"]);
});

test("a failed load moves no cursor, and its re-run does", async ({
  exporter,
  server,
  sink,
  practiceOrg: org,
}) => {
  const zap = await exporter(CHANGES);
  await setClock(org, "01T12:00:00");
  await org.insert("Lead", lead("A"));
  await setClock(org, "02T12:00:00");
  await org.insert("Lead", lead("B"));
  sink.script({ status: 400 }, { status: 400 });
  expect((await zap.run("failed")).names).toEqual(["A", "B"]);
  await setClock(org, "03T12:00:00");
  const again = await zap.run("failed");
  expect(again.names).toEqual(["A", "B"]);

  await org.insert("Lead", lead("C"));
  await server.waitForRun((await server.ok("POST", `/runs/${again.run}/rerun`, {})).id);
  expect(sink.requests.at(-1)!.body).toEqual({ rows: 2 });
  expect((await zap.run()).names).toEqual(["C"]);
});

test("a load that is cancelled, or cut off by a kill, moves no cursor", async ({
  exporter,
  server,
  sink,
  practiceOrg: org,
}) => {
  const zap = await exporter(CHANGES);
  await org.insert("Lead", lead("A"));
  sink.answer(() => new Promise(() => {}));
  const stuck = await zap.start();
  await sink.waitFor(1);
  await server.kill();
  sink.answer({ status: 503 });
  await server.start();
  await server.waitForRun(stuck, "waiting");
  await server.ok("POST", `/runs/${stuck}/cancel`);
  sink.answer({});
  expect((await zap.run()).names).toEqual(["A"]);
});

test("each org and object has its own cursor, which a handled failure holds back", async ({
  server,
  sink,
  practiceOrg: org,
}) => {
  const other = await PracticeOrg.start();
  try {
    await server.connectOrg(org);
    await server.connectOrg(other, {}, "other");
    const mirror = (connection: string) => {
      const [id, settings] = [
        `${connection}_export`,
        { object: `{{ steps.${connection}.item }}`, mode: "incremental" },
      ];
      const any = {
        id: `${connection}_any`,
        use: "filter",
        with: rule(`steps.${id}.row_count`, "greater_than", 0),
      };
      const load = tell(sink.url, `${connection}_load`, { table: `{{ steps.${id}.table }}` });
      const steps = [exportStep(settings, id, connection), any, { ...load, on_error: "continue" }];
      return each(steps, {}, connection);
    };
    const hook = await hookZap(server, [mirror("crm"), mirror("other")]);
    async function loaded() {
      const before = sink.requests.length;
      await server.waitForRun((await hook({ items: ["Lead", "Contact"] }))[0]!);
      const tables = await Promise.all(
        sink.requests.slice(before).map(({ body }) => cellsOf(server, body.table)),
      );
      return tables.flat().map((row) => row.LastName);
    }
    await org.insert("Lead", lead("Our lead"));
    await org.insert("Contact", { LastName: "Our contact" });
    await other.insert("Lead", lead("Their lead"));
    sink.script({}, { status: 400 });
    expect(await loaded()).toEqual(["Our lead", "Our contact", "Their lead"]);
    expect(await loaded()).toEqual(["Our contact"]);
    await other.insert("Contact", { LastName: "Their contact" });
    expect(await loaded()).toEqual(["Their contact"]);
  } finally {
    await other.process.end("SIGKILL");
  }
});

test("takes a limit of days in each run, from the start date or the oldest record", async ({
  exporter,
  practiceOrg: org,
}) => {
  for (const day of ["01", "03", "05", "09"]) {
    await org.insert("Lead", lead(day, { Signed_Up_At__c: `2026-03-${day}T00:00:00Z` }));
  }
  await setClock(org, "10T00:00:00");
  const settings = { ...CHANGES, timestamp_field: "signed_up_at__c", max_days: 2 };
  const zap = await exporter({ ...settings, start_date: "2026-03-03" });
  const seen = [];
  for (let run = 0; run < 5; run++) {
    const { names, output } = await zap.run();
    seen.push([...names, output.more]);
  }
  expect(seen).toEqual([["03", true], ["05", true], [true], ["09", false], [false]]);
  await zap.change({ ...settings, start_date: "2026-03-01" });
  expect((await zap.run()).names).toEqual(["01"]);
  expect((await (await exporter({ ...settings, max_days: 3 })).run()).names).toEqual(["01", "03"]);
});

test("a new field or other conditions bring the old records again", async ({
  exporter,
  practiceOrg: org,
}) => {
  await setClock(org, "01T12:00:00");
  await org.insert("Lead", lead("Hot", { Rating: "Hot" }));
  await org.insert("Lead", lead("Cold", { Rating: "Cold" }));
  await setClock(org, "02T12:00:00");
  const zap = await exporter({ ...CHANGES, where: [{ field: "Rating", value: "Hot" }] });
  expect((await zap.run()).names).toEqual(["Hot"]);
  await zap.change({
    mode: "incremental",
    soql: "SELECT FIELDS(ALL) FROM Lead WHERE Rating = 'Hot' OR Rating = 'Cold'",
  });
  expect((await zap.run()).names).toEqual(["Hot", "Cold"]);

  await org.control("POST", "/fields/Lead", { name: "Fresh__c", type: "string" });
  expect(await zap.run()).toMatchObject({
    names: ["Hot", "Cold"],
    note: expect.stringContaining("new or changed column"),
  });
  await org.control("DELETE", "/fields/Lead/Fresh__c");
  const calls = (await org.stats()).total;
  expect((await zap.run()).names).toEqual([]);
  expect((await org.stats()).total - calls).toBe(2);
});

test("what PostgreSQL could not take is loaded by the next run", async ({
  server,
  folder,
  practiceOrg: org,
}) => {
  const db = sqlDatabase("postgres", folder);
  await server.connectOrg(org);
  await server.connect("db", "sql", { url: db.url });
  const load = { use: "sql.load", connection: "db", with: { table: "{{ steps.export.table }}" } };
  const hook = await hookZap(server, [exportStep({ ...CHANGES, fields: ["LastName"] }), load]);
  const run = async () => server.waitForRun((await hook({}))[0]!);
  await setClock(org, "01T12:00:00");
  await run();
  await org.insert("Lead", lead("A"));

  await setClock(org, "02T12:00:00");
  db.execute("ALTER TABLE lead ADD CONSTRAINT closed CHECK (false)");
  expect((await run()).steps[1].output).toMatchObject({ row_count: 0, failed_count: 1 });
  db.execute("ALTER TABLE lead DROP CONSTRAINT closed");
  await run();
  expect(db.rows("SELECT lastname FROM lead")).toEqual([{ lastname: "A" }]);
});
