import { draftWithSample } from "../support/drafts";
import { expect, test } from "../support/fixtures";
import { rowsOf, runTables } from "../support/tables";
import { hookZap } from "../support/zaps";

const load = (settings: object) => ({
  id: "load",
  use: "salesforce.load",
  connection: "crm",
  with: { table: "{{ trigger.body.rows }}", object: "Lead", operation: "create", ...settings },
});
const leads = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    LastName: `L${at}`,
    Company: "Acme",
    Email: `l${at}@example.com`,
  }));
const emails = async (org) => (await org.records("Lead")).map(({ Email }) => Email).toSorted();
const emailsOf = (rows) => rows.map(({ Email }) => Email).toSorted();

test.beforeEach(({ server, practiceOrg }) => server.connectOrg(practiceOrg, { settle: "1s" }));

for (const method of ["collections", "bulk"]) {
  test(`${method}: failed rows come back with their numbers and causes`, async ({ server, practiceOrg }) => {
    const rule = { object: "Lead", when: "Company = 'Rival'", message: "Not: rivals", field: "Company" };
    await practiceOrg.switch({ validation_rules: [rule], assignment_rule: true });
    const rows = [
      { Surname: "Ann", Company: "Acme", Employees: "1,200", Booth: "A" },
      { Surname: "Bo", Company: "Rival" },
      { Surname: "Cy" },
      { Surname: "Di", Company: "Acme", Employees: "many" },
      { Surname: "#N/A", Company: "Acme" },
    ];
    const done = await runTables(server, [load({ method })], { rows });
    const saved = await practiceOrg.records("Lead");
    expect(saved).toMatchObject([{ LastName: "Ann", NumberOfEmployees: 1200 }, { LastName: "#N/A" }]);
    expect(saved.map(({ OwnerId }) => OwnerId.slice(0, 3))).toEqual(["00G", "00G"]);
    expect((await done.rows("load")).map((row) => row.slice(4, 6))).toEqual(
      saved.map(({ Id }) => [Id, "created"]),
    );
    expect((await done.rows("load", "failed_rows")).map((row) => row.slice(0, 3).join(" "))).toEqual([
      expect.stringMatching(/^2 .*validation rule.*“Not: rivals” Bo$/),
      expect.stringMatching(/^3 A new Lead needs a value for Company/),
      expect.stringMatching(/^4 .*it takes a number/),
    ]);
    expect(done.step("load").output).toMatchObject({ row_count: 2, created_count: 2, failed_count: 3 });
    expect(done.step("load").note).toMatch(/left out: “Booth”.*3 rows could not be loaded/);
    expect((await practiceOrg.stats()).by_kind.bulk_ingest).toBe(method === "bulk" ? 1 : undefined);
  });

  test(`${method}: an update clears only what it is told to, and a delete deletes`, async ({
    server,
    practiceOrg,
  }) => {
    await practiceOrg.insert("Lead", { LastName: "Lee", Company: "Acme", Title: "CEO", Phone: "555" });
    const [{ Id }] = await practiceOrg.records("Lead");
    const rows = [{ Id, Title: null, Phone: null, Description: 'say "hi"' }];
    await runTables(server, [load({ method, operation: "update", clear: ["Title"] })], { rows });
    const [lead] = await practiceOrg.records("Lead");
    expect([lead.Title, lead.Phone, lead.Description]).toEqual([undefined, "555", 'say "hi"']);

    const deleted = await runTables(server, [load({ method, operation: "delete" })], {
      rows: [...rows, ...rows],
    });
    expect(deleted.step("load").output).toMatchObject({ row_count: 2, failed_count: 0 });
    expect(await practiceOrg.records("Lead")).toEqual([]);
  });

  test(`${method}: rows about one record go in order`, async ({ server, practiceOrg }) => {
    const fields = {
      Email: "{{ row.mail }}",
      LastName: "{{ row.name | upper }}",
      Company: "{{ trigger.body.company }}",
    };
    const rows = ["a", "b", "c"].map((name) => ({
      name,
      mail: name === "b" ? "ANN@example.com" : "ann@example.com",
    }));
    const step = load({ method, operation: "upsert", match_on: "Email", fields });
    const done = await runTables(server, [step], { rows, company: "Acme" });
    expect(await practiceOrg.records("Lead")).toMatchObject([{ LastName: "C", Company: "Acme" }]);
    expect((await done.rows("load")).map((row) => row[3])).toEqual(["created", "updated", "updated"]);
  });

  for (const fault of ["lose_reply_every", "lose_request_every"]) {
    test(`${method}: no row is created twice with ${fault}`, async ({ server, practiceOrg }) => {
      // Equal rows are two records, in one batch or in two.
      const rows = [...leads(199), ...leads(3), ...leads(1)];
      await practiceOrg.switch({ [fault]: method === "bulk" ? 3 : 2 });
      const done = await runTables(server, [load({ method })], { rows });
      expect(await emails(practiceOrg)).toEqual(emailsOf(rows));
      expect(new Set((await done.rows("load")).map((row) => row[3])).size).toBe(rows.length);
      const stats = await practiceOrg.stats();
      expect(stats.lost_replies + stats.lost_requests).toBeGreaterThan(0);
    });
  }

  test(`${method}: a kill in the middle of a call creates nothing twice`, async ({ server, practiceOrg }) => {
    await practiceOrg.switch({ slow_ms: 120 });
    const rows = leads(450);
    const [id] = await (await hookZap(server, [load({ method })]))({ rows });
    const writes = async () => {
      const { by_kind: calls } = await practiceOrg.stats();
      return calls.collection_create ?? calls.bulk_ingest_change ?? 0;
    };
    await expect.poll(writes, { intervals: [10] }).toBeGreaterThanOrEqual(2);
    await server.kill();
    await practiceOrg.switch({ slow_ms: 0 });
    await server.start();
    expect((await server.waitForRun(id!)).steps[0].output).toMatchObject({
      created_count: 450,
      failed_count: 0,
    });
    expect(await emails(practiceOrg)).toEqual(emailsOf(rows));
  });
}

test("people join their campaign once, in a few calls, though replies are lost", async ({
  server,
  practiceOrg,
}) => {
  await practiceOrg.insert("Campaign", { Name: "Expo" });
  await practiceOrg.switch({ lose_next_replies: 2 });
  const step = load({ operation: "people", campaign: "Expo", member_status: "{{ row.Reply }}" });
  const rows = leads(210).map((lead, at) => ({ ...lead, Reply: ["Responded", "Maybe"][at] }));
  const { output } = (await runTables(server, [step], { rows })).step("load");
  expect(output).toMatchObject({ row_count: 209, failed_count: 1 });
  expect(output.first_failure).toMatch(/^Row 2: It is saved as 00Q\w+, but is not in the campaign.*Maybe/);
  expect(await emails(practiceOrg)).toEqual(emailsOf(rows));
  const statuses = (await practiceOrg.records("CampaignMember")).map(({ Status }) => Status);
  expect(statuses).toEqual(["Responded", ...Array(208).fill("Sent")]);
  expect((await practiceOrg.stats()).total).toBeLessThan(25);
});

for (const first of ["load", "event"]) {
  test(`a load and an event for one address make one lead, with the ${first} ahead`, async ({
    server,
    practiceOrg,
  }) => {
    await server.connectOrg(practiceOrg, { settle: "10s" });
    const person = {
      use: "salesforce.upsert_person",
      connection: "crm",
      with: { fields: { ...leads(1)[0], Title: "CEO" }, log_task: false },
    };
    const zaps = [
      await hookZap(server, [load({ operation: "people" })]),
      await hookZap(server, [person], { slug: "event" }),
    ];
    if (first === "event") zaps.reverse();
    // Until the first create is committed, a look-up finds nobody.
    await practiceOrg.switch({ lose_next_replies: 1, late_commit_ms: 700 });
    const [ahead] = await zaps[0]({ rows: leads(3) });
    await expect.poll(async () => (await practiceOrg.stats()).lost_replies, { intervals: [10] }).toBe(1);
    const [behind] = await zaps[1]({ rows: leads(3) });
    for (const id of [ahead, behind]) await server.waitForRun(id!);
    expect(await emails(practiceOrg)).toEqual(emailsOf(leads(3)));
  });
}

test("a row that is committed after it was sent again flags the run", async ({ server, practiceOrg }) => {
  await server.connectOrg(practiceOrg, { settle: "2s" });
  await practiceOrg.switch({ lose_next_replies: 1, late_commit_ms: 3300 });
  const { run, step } = await runTables(server, [load({})], { rows: leads(1) });
  const [, twin] = await practiceOrg.records("Lead");
  expect(step("load").output.created_count).toBe(1);
  expect(JSON.stringify(run.flag)).toMatch(new RegExp(`may be twins: 1.*${twin?.Id}`));
});

test("a large table goes by Bulk, and its locked rows are sent again", async ({ server, practiceOrg }) => {
  await practiceOrg.switch({ bulk_ingest: { lock_every: 1000 }, lock_next_writes: 4 });
  const done = await runTables(server, [load({})], { rows: leads(2001) });
  expect(done.step("load").output).toMatchObject({ created_count: 2001, failed_count: 0 });
  expect((await practiceOrg.stats()).by_kind).toMatchObject({ bulk_ingest: 1, collection_create: 2 });
});

test("a large upsert on Email goes by Collections, whose rows take turns", async ({ server, practiceOrg }) => {
  const step = load({ operation: "upsert", match_on: "Email" });
  const done = await runTables(server, [step], { rows: leads(2001) });
  expect(done.step("load").output).toMatchObject({ created_count: 2001, failed_count: 0 });
  expect((await practiceOrg.stats()).by_kind.bulk_ingest).toBeUndefined();
});

test("after a job fails midway, a re-run sends only the rest", async ({ server, practiceOrg }) => {
  await practiceOrg.switch({ bulk_ingest: { fail_after_rows: 2 } });
  const { run } = await runTables(server, [load({ method: "bulk" })], { rows: leads(5) }, "failed");
  expect(run.reason).toMatch(/bulk job 750\w+ failed/);
  const { id } = await server.ok("POST", `/runs/${run.id}/rerun`, { from: "start" });
  const { output } = (await server.waitForRun(id)).steps[0];
  expect(await rowsOf(server, id, output.table)).toHaveLength(5);
  expect(await emails(practiceOrg)).toEqual(emailsOf(leads(5)));
});

test("an unanswered row that a Flow has changed is reported, and not sent again", async ({
  server,
  practiceOrg,
}) => {
  await practiceOrg.switch({
    lose_next_replies: 1,
    flows: [{ object: "Lead", field: "Company", value: "{} Inc" }],
  });
  const done = await runTables(server, [load({})], { rows: leads(1) });
  const [{ Id }, ...twins] = await practiceOrg.records("Lead");
  expect(twins).toEqual([]);
  expect(done.step("load").output.first_failure).toMatch(new RegExp(`^Row 1: .*not sent again.*${Id}`));
});

test("what would fail every row fails the step before it writes", async ({ server, practiceOrg }) => {
  const cases: [object, RegExp][] = [
    [{ fields: { LastName: "{{ row.LastName }}" } }, /No column gives Company/],
    [{ fields: { Compny: "x" } }, /no field `Compny`.*Company/],
    [{ operation: "update" }, /No column gives Lead ID/],
    [{ campaign: "Nowhere" }, /no campaign/],
  ];
  for (const [settings, cause] of cases) {
    expect((await runTables(server, [load(settings)], { rows: leads(2) }, "failed")).run.reason).toMatch(
      cause,
    );
  }
  expect(await practiceOrg.records("Lead")).toEqual([]);
});

test("a dry test shows the first rows as they would be written", async ({ server, practiceOrg }) => {
  await draftWithSample(server, [load({})], { rows: [...leads(1), { LastName: "Bo" }] });
  const { steps } = await server.ok("POST", "/zaps/zap/test", {});
  expect(JSON.stringify(steps[0])).toContain("Create Lead records. Of the first 2 rows, 1 would fail");
  expect(JSON.stringify(steps[0])).toContain(
    '"Row 1":{"LastName":"L0","Company":"Acme","Email":"l0@example.com"}',
  );
  expect(await practiceOrg.records("Lead")).toEqual([]);
});
