import { expect, type PracticeOrg, type Server, test } from "../support/fixtures";
import { finishedJob, inbox, runJob, waitForCount } from "../support/jobs";
import { STORES } from "../support/postgres";
import { createLead, hookZap, people, person, post } from "../support/zaps";

// More than a job has under way at once. Set LEADWIRE_TEST_RERUNS for a longer trial.
const MANY = Number(process.env.LEADWIRE_TEST_RERUNS ?? 1600);

/** Fails leads for want of a company, mends the zap, and starts a job that re-runs them. */
async function startRerun(server: Server, org: PracticeOrg, slow_ms: number) {
  await server.connectOrg(org);
  const deliver = await hookZap(server, [createLead({ Company: "{{ trigger.body.company }}" })]);
  const ids = await deliver(people(MANY));
  await waitForCount(server, "status=failed", MANY);
  await hookZap(server, [createLead()]);
  await org.switch({ slow_ms });
  return { ids, job: await server.ok("POST", "/jobs", { action: "rerun", search: { zap: "zap" } }) };
}

async function expectOneLeadEach(org: PracticeOrg, count: number) {
  const emails = (await org.records("Lead")).map((lead) => lead.Email);
  expect([emails.length, new Set(emails).size]).toEqual([count, count]);
}

for (const [database, args] of STORES) {
  test(`on ${database}, a job goes on after a kill and re-runs each run once`, async ({
    startServer,
    practiceOrg,
  }) => {
    test.setTimeout(180_000);
    const server = await startServer({ args: args() });
    const { job } = await startRerun(server, practiceOrg, 300);
    let done = 0;
    const progress = async () => (done = (await server.ok("GET", `/jobs/${job.id}`)).done);
    await expect.poll(progress, { intervals: [10] }).toBeGreaterThanOrEqual(600);
    await server.kill();
    expect(done).toBeLessThan(MANY);
    await practiceOrg.switch({ slow_ms: 0 });
    await server.start();

    const outcomes = { succeeded: MANY, failed: 0, held: 0, unfinished: 0 };
    expect(await finishedJob(server, job.id, 120_000)).toMatchObject({
      total: MANY,
      done: MANY,
      skipped: 0,
      outcomes,
    });
    await expectOneLeadEach(practiceOrg, MANY);
    const [zap] = (await server.ok("GET", "/overview")).zaps;
    expect(zap.totals).toMatchObject({ mended: MANY, succeeded: MANY, failed: 0, unfinished: 0 });
  });
}

test("re-runs share calls, and two jobs on the same runs share the runs", async ({ server, practiceOrg }) => {
  const { job } = await startRerun(server, practiceOrg, 0);
  const second = await runJob(server, "rerun", { status: "failed" });
  const first = await finishedJob(server, job.id);
  expect([first.done + second.done, first.skipped + second.skipped]).toEqual([MANY, MANY]);
  await expectOneLeadEach(practiceOrg, MANY);
  const { total } = await practiceOrg.stats();
  console.log(`${MANY} re-runs: ${total} API calls`);
  expect(total).toBeLessThan(MANY / 20);

  const page = await server.ok("GET", "/jobs?limit=1");
  expect(page.items).toEqual([second]);
  expect((await server.ok("GET", `/jobs?cursor=${page.next_cursor}`)).items).toEqual([first]);
});

test("a stopped job leaves the newest runs as they were", async ({ server, practiceOrg }) => {
  const { ids, job } = await startRerun(server, practiceOrg, 1000);
  await expect
    .poll(async () => (await server.ok("GET", `/jobs/${job.id}`)).done, { intervals: [10] })
    .toBeGreaterThan(0);
  const { done } = await server.ok("POST", `/jobs/${job.id}/stop`);
  await practiceOrg.switch({ slow_ms: 0 });
  expect(await finishedJob(server, job.id)).toMatchObject({
    stopped: true,
    done,
    outcomes: { succeeded: done },
  });
  const [{ cause }] = await inbox(server);
  expect((await server.runs({ cause })).map((run) => run.id).toReversed()).toEqual(ids.slice(done));
});

test("runs that are cancelled while their write is under way are flagged, and never written twice", async ({
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg, { settle: "8s" });
  const deliver = await hookZap(server, [createLead()]);
  await server.waitForRun((await deliver(person(0)))[0]);
  await practiceOrg.switch({ lose_reply_every: 1, late_commit_ms: 4000 });
  await deliver(people(20, 1));
  await waitForCount(server, "status=waiting", 20);
  await practiceOrg.switch({ lose_reply_every: 0 });
  expect(await runJob(server, "cancel", {})).toMatchObject({ total: 21, done: 20, skipped: 1 });

  const flagged = { kind: "flagged", count: 20, step: "lead", title: "A stopped run still created a record" };
  await expect.poll(() => inbox(server), { timeout: 30_000 }).toMatchObject([flagged]);
  expect((await runJob(server, "rerun", { status: "cancelled" })).outcomes.succeeded).toBe(20);
  await expectOneLeadEach(practiceOrg, 21);
  const [{ cause }] = await inbox(server);
  expect(await runJob(server, "dismiss", { cause })).toMatchObject({ done: 20 });
  expect(await inbox(server)).toEqual([]);
});

test("a job never takes its own re-runs, and refuses a filter that it does not know", async ({
  server,
  sink,
}) => {
  sink.answer({ status: 400 });
  await (
    await hookZap(server, [post(sink.url)])
  )(people(3));
  await waitForCount(server, "status=failed", 3);
  const job = await runJob(server, "rerun", { status: "failed", q: "person" });
  expect(job).toMatchObject({ total: 3, done: 3, outcomes: { failed: 3 } });
  expect(sink.requests).toHaveLength(6);
  expect(await runJob(server, "cancel", { q: "nobody" })).toMatchObject({ total: 0 });

  const misspelt = await server.api("POST", "/jobs", { action: "cancel", search: { state: "held" } });
  expect([misspelt.status, misspelt.body.detail]).toEqual([
    422,
    expect.stringContaining("no filter `state`"),
  ]);
  expect((await server.api("POST", "/jobs", { action: "cancel" })).body.pointer).toBe("/search");
  expect((await server.api("POST", "/jobs", { action: "cancel", search: { zap: "" } })).status).toBe(422);
  expect((await server.api("GET", "/jobs/7")).status).toBe(404);
});

test("the command line re-runs and cancels what its filters match", async ({ server, sink }) => {
  sink.answer({ status: 400 });
  const deliver = await hookZap(server, [post(sink.url)]);
  await deliver(people(2));
  await waitForCount(server, "status=failed", 2);
  expect((await server.cli(["runs", "--rerun", "--status", "failed"])).code).toBe(1);
  sink.answer({});
  const rerun = await server.cli(["runs", "--rerun", "--status", "failed", "--since", "2020-01-01T00:00Z"]);
  expect([rerun.code, rerun.stdout]).toEqual([0, expect.stringContaining("2 succeeded")]);

  await server.ok("POST", "/zaps/zap/pause");
  await deliver(person(3));
  expect((await server.cli(["runs", "--cancel"])).code).toBe(2);
  const cancel = async (...filters: string[]) =>
    JSON.parse((await server.cli(["runs", "--cancel", "--json", ...filters])).stdout);
  expect(await cancel("--until", "2020-01-01T00:00Z")).toMatchObject({ total: 0 });
  expect(await cancel("--status", "held")).toMatchObject({ total: 1, done: 1 });
});
