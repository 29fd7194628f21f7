import { expect, insertLeads, lead, test } from "../support/export";
import { signIn } from "../support/jsforce";

const BULK = { object: "Lead", fields: ["LastName"], method: "bulk" };
const ALL = Array.from({ length: 30 }, (_, n) => `L${n}`);

test("many records go through Bulk, unless it lacks the object", async ({ exporter, practiceOrg: org }) => {
  await org.control("POST", "/ready-made", {
    query: "SELECT Id, Name, Amount FROM Opportunity",
    rows: 10_001,
  });
  await org.insert("Opportunity", { Name: "Real", StageName: "Prospecting", CloseDate: "2027-01-01" });
  const zap = await exporter({ object: "Opportunity", fields: ["Id", "Name", "Amount"] });
  const { rows } = await zap.run();
  expect(new Set(rows.map((row) => row.Id)).size).toBe(10_001);
  expect(rows.filter((row) => row.Amount?.includes("E"))).toEqual([]);
  expect((await org.stats()).by_kind).toMatchObject({ query: 1, bulk_query: 1, bulk_query_results: 1 });

  await org.switch({ bulk_query: { unsupported: ["Opportunity"] } });
  expect((await zap.run()).rows).toMatchObject([{ Name: "Real" }]);
});

test("waits for its job and goes on from its page, through kills", async ({
  exporter,
  server,
  practiceOrg: org,
}) => {
  await insertLeads(org, 30);
  await org.switch({ bulk_query: { takes_ms: 600_000 } });
  const zap = await exporter({ ...BULK, mode: "incremental" });
  const id = await zap.start();
  expect((await server.waitForRun(id, "waiting")).reason).toContain("bulk job 750");
  await server.kill();
  await org.insert("Lead", lead("Meanwhile"));
  await org.switch({ bulk_query: { page_rows: 10, unavailable_from_row: 20 } });
  await server.start();
  const shown = () => server.ok("GET", `/runs/${id}`);
  await expect
    .poll(shown, { intervals: [50] })
    .toMatchObject({ reason: expect.stringContaining("maintenance") });
  await server.kill();

  await org.switch({ bulk_query: { page_rows: 10 } });
  const before = (await org.stats()).by_kind;
  await server.start();
  expect((await zap.result(id)).names).toEqual(ALL);
  expect((await org.stats()).by_kind).toMatchObject({
    bulk_query: 1,
    bulk_query_results: before.bulk_query_results + 1,
  });
  expect((await zap.run()).names).toEqual(["Meanwhile"]);
});

test("a lost reply or a job that is gone costs only another job", async ({
  exporter,
  server,
  practiceOrg: org,
}) => {
  await insertLeads(org, 30);
  await org.switch({ lose_next_replies: 1, bulk_query: { takes_ms: 600_000 } });
  const zap = await exporter(BULK);
  const id = await zap.start();
  const job = async () => /750\w+/.exec((await server.ok("GET", `/runs/${id}`)).reason)?.[0];
  await expect.poll(job, { intervals: [50] }).toBeDefined();
  const gone = await job();
  await server.kill();
  await org.switch({ bulk_query: {} });
  await (await signIn(org.url)).request({ method: "DELETE", url: `/jobs/query/${gone}` });
  await server.start();
  expect((await zap.result(id)).names).toEqual(ALL);
  expect((await org.stats()).by_kind.bulk_query).toBe(3);
});

test("a failed job fails the run with its cause, and a re-run makes another", async ({
  exporter,
  server,
  practiceOrg: org,
}) => {
  await org.insert("Lead", lead("A"));
  await org.switch({ bulk_query: { fail_with: "Retried more than 30 times" } });
  const zap = await exporter(BULK);
  const failed = await zap.run("failed");
  expect(failed.error).toMatchObject({
    code: "BULK_JOB_FAILED",
    message: expect.stringContaining("30 times"),
  });
  await org.switch({ bulk_query: {} });
  const rerun = await server.ok("POST", `/runs/${failed.run}/rerun`, {});
  expect((await zap.result(rerun.id)).names).toEqual(["A"]);
});

test("jsforce reads the practice org's query jobs, and is refused what Bulk refuses", async ({
  practiceOrg: org,
}) => {
  await insertLeads(org, 30);
  await org.insert("Lead", lead('Said "hi",\nthen left', { AnnualRevenue: 25_000_000 }));
  const sf = await signIn(org.url);
  const records = [];
  const stream = await sf.bulk2.query("SELECT LastName, AnnualRevenue FROM Lead", { pollInterval: 20 });
  await new Promise((end) => stream.on("record", (record) => records.push(record)).on("end", end));
  expect(records.slice(0, 30).map((record) => record.LastName)).toEqual(ALL);
  expect(records.slice(30)).toEqual([{ LastName: 'Said "hi",\nthen left', AnnualRevenue: "2.5E7" }]);

  const create = (query: string) => sf.requestPost<any>("/jobs/query", { operation: "query", query });
  for (const columns of ["Address", "COUNT(Id)", "FIELDS(STANDARD)"]) {
    await expect(create(`SELECT ${columns} FROM Lead`)).rejects.toThrow("not supported in Bulk Query");
  }
  const { id } = await create("SELECT Id FROM Lead");
  await expect(sf.request(`/services/data/v60.0/jobs/query/${id}/results`)).rejects.toThrow("API version");
});
