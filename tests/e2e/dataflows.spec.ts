import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { draftWithSample } from "../support/drafts";
import { type PracticeOrg, ROOT } from "../support/fixtures";
import { expect, test } from "../support/jsforce";
import { hookZap } from "../support/zaps";

const run = (settings = {}) => ({
  id: "flow",
  use: "analytics.run",
  connection: "crm",
  with: { dataflow: "Sales_Extract", ...settings },
});
const jobs = async (sf: any) => (await sf.request("/wave/dataflowjobs")).dataflowJobs.toReversed();
const dataflows = (org: PracticeOrg, more = {}) => org.switch({ dataflows: { run_ms: 100, ...more } });

async function startByHand(sf: any) {
  const [{ id }] = (await sf.request("/wave/dataflows?q=sales")).dataflows;
  return sf.requestPost("/wave/dataflowjobs", { dataflowId: id, command: "start" });
}

test.beforeEach(async ({ server, practiceOrg }) => {
  await server.connectOrg(practiceOrg, { settle: "500ms" });
  await dataflows(practiceOrg);
});

test("the practice org queues, refuses and stops jobs as jsforce sees it", async ({ sf, practiceOrg }) => {
  await dataflows(practiceOrg, { run_ms: 60_000, daily_runs: 2 });
  const first = await startByHand(sf);
  expect(first).toMatchObject({ id: expect.stringMatching(/^03C/), status: "Running" });
  await expect(startByHand(sf)).rejects.toThrow("already");

  const page = await sf.request<any>("/wave/recipes?format=R3&pageSize=1");
  const start = (dataflowId: string) =>
    sf.requestPost("/wave/dataflowjobs", { dataflowId, command: "start" });
  await expect(start(page.recipes[0].id)).rejects.toThrow("02K");
  expect(await start(page.recipes[0].targetDataflowId)).toMatchObject({
    status: "Queued",
    jobType: "recipe_v3",
  });
  const [next] = (await sf.request<any>(page.nextPageUrl)).recipes;
  await expect(start(next.targetDataflowId)).rejects.toThrow("24 hours");

  expect(await sf.requestPatch(first.url, { command: "stop" })).toMatchObject({ status: "Cancelled" });
  expect((await sf.limits()).DailyAnalyticsDataflowJobExecutions).toEqual({ Max: 2, Remaining: 0 });
});

test("the gallery's chain runs the recipe only after a dataflow that worked", async ({
  server,
  practiceOrg,
  sf,
}) => {
  await server.publish(
    "chain",
    await readFile(join(ROOT, "examples/refresh-analytics-in-order.yaml"), "utf8"),
  );
  const tick = async () => server.waitForRun((await server.ok("POST", "/zaps/chain/run", {})).runs[0]);

  await dataflows(practiceOrg, { endings: { Sales_Extract: "Warning" } });
  const { steps } = await tick();
  expect(steps[0].output).toMatchObject({ succeeded: true, status: "Warning", label: "Sales Extract" });
  expect(steps[0].note).toContain("ended with warnings. Salesforce says");

  await dataflows(practiceOrg, { endings: { Sales_Extract: "Failure" } });
  await tick();
  expect((await jobs(sf)).map((job) => job.label)).toEqual([
    "Sales Extract",
    "Pipeline Trends",
    "Sales Extract",
  ]);
  expect(await practiceOrg.records("Task")).toMatchObject([
    { Description: expect.stringContaining("field that is gone") },
  ]);
});

test("a failed job fails its run, and a re-run starts one more", async ({ server, practiceOrg, sf }) => {
  await dataflows(practiceOrg, { endings: { Pipeline_Trends: "Failure" } });
  const [id] = await (await hookZap(server, [run({ dataflow: "pipeline trends" })]))({});
  expect((await server.waitForRun(id, "failed")).reason).toContain("The recipe “Pipeline Trends” failed.");
  expect(JSON.stringify(await server.ok("GET", "/inbox"))).toContain("A recipe failed");

  await dataflows(practiceOrg);
  const rerun = await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`, {})).id);
  await server.waitForRun((await server.ok("POST", `/runs/${rerun.id}/rerun`, { from: "start" })).id);
  expect((await jobs(sf)).map((job) => job.status)).toEqual(["Failure", "Success"]);
});

for (const [name, fault] of Object.entries({
  "reply is lost": { lose_next_replies: 1 },
  "request commits late": { lose_next_replies: 1, late_commit_ms: 300 },
  "request is lost": { lose_next_requests: 1 },
})) {
  test(`a job starts once when its ${name}`, async ({ server, practiceOrg, sf }) => {
    await dataflows(practiceOrg, { run_ms: 0 });
    await startByHand(sf);
    await practiceOrg.switch(fault);
    const [id] = await (await hookZap(server, [run()]))({});
    const { steps } = await server.waitForRun(id);
    expect((await jobs(sf)).slice(1).map((job) => job.id)).toEqual([steps[0].output.job_id]);
  });
}

test("a wait shows its progress, and outlasts a kill and a timeout", async ({ server, practiceOrg, sf }) => {
  await dataflows(practiceOrg, { run_ms: 60_000 });
  const deliver = await hookZap(server, [run({ timeout: "1s" })]);
  const [id] = await deliver({});
  const progress = { doing: "Sales Extract", total: 100, unit: "%" };
  await expect.poll(() => server.ok("GET", `/runs/${id}`)).toMatchObject({ progress, steps: [{ progress }] });
  expect(await server.runs()).toMatchObject([{ progress }]);
  await server.kill();
  await server.start();
  expect(await server.waitForRun(id, "failed")).toMatchObject({
    progress: null,
    reason: expect.stringContaining("time is up"),
  });

  await hookZap(server, [run({ on_failure: "go_on" })]);
  const rerun = await server.ok("POST", `/runs/${id}/rerun`, {});
  await server.waitForRun(rerun.id, "waiting");
  const [job, ...others] = await jobs(sf);
  expect(others).toEqual([]);
  await sf.requestPatch(job.url, { command: "stop" });
  expect((await server.waitForRun(rerun.id)).steps[0].output).toMatchObject({
    succeeded: false,
    status: "Cancelled",
  });
});

test("it waits for a job under way, and for the org's allowance", async ({ server, practiceOrg, sf }) => {
  await dataflows(practiceOrg, { run_ms: 60_000, daily_runs: 3 });
  const theirs = await startByHand(sf);
  const [id] = await (await hookZap(server, [run({ leave_runs: 2 })]))({});
  const reason = async () => (await server.ok("GET", `/runs/${id}`)).reason ?? "";
  await expect.poll(reason).toContain("is running already");
  await sf.requestPatch(theirs.url, { command: "stop" });
  await expect.poll(reason).toContain("the org has 2 of its 3 daily runs left");
  expect(await jobs(sf)).toHaveLength(1);
  await dataflows(practiceOrg);
  await server.waitForRun(id);
  expect(await jobs(sf)).toHaveLength(2);
});

test("a wrong name and an org without CRM Analytics are named", async ({ server, practiceOrg }) => {
  const deliver = await hookZap(server, [run({ dataflow: "{{ trigger.body.name }}" })]);
  const refusal = async (name: string) =>
    (await server.waitForRun((await deliver({ name }))[0], "failed")).reason;
  expect(await refusal("Sales Extrakt")).toMatch(
    /no dataflow or recipe called “Sales Extrakt”.*Sales Extract/,
  );
  await dataflows(practiceOrg, { disabled: true });
  expect(await refusal("Sales Extract")).toContain("CRM Analytics is not turned on");
});

test("a dry test starts nothing, and shows the runs that are left", async ({ server, sf }) => {
  await draftWithSample(server, [run()]);
  const [step] = (await server.ok("POST", "/zaps/zap/test", {})).steps;
  expect(step.would_write.summary).toContain("Start the dataflow “Sales Extract”");
  expect(Object.values(step.would_write.values)).toContain("60 of 60");
  expect(await jobs(sf)).toEqual([]);
});
