import { expect, type Server, test } from "../support/fixtures";
import { hookZap, people, post } from "../support/zaps";

const eachRow = (more = {}) => ({
  id: "rows",
  use: "table.for_each_row",
  with: { table: "{{ trigger.body.people }}", zap: "child", ...more },
});

function child(server: Server, steps: object[], inputs: object[] = [{ name: "Email", required: true }]) {
  return server.publish("child", { name: "Child", trigger: { use: "zap.called", with: { inputs } }, steps });
}

test("each row starts a run with its columns, and a bad row stops no other", async ({ server, sink }) => {
  const inputs = [{ name: "E-mail", required: true }, { name: "greeting" }, { name: "unused" }];
  await child(server, [post(sink.url, { json: "{{ trigger.inputs }}" })], inputs);
  const greeting = "{{ trigger.body.word }}, {{ row.name | upper }}";
  const deliver = await hookZap(server, [eachRow({ inputs: { greeting } })]);
  const rows = [
    { name: "{{ 1 + 1 }}", email: "a@example.org" },
    { name: "Bo" },
    { name: "Cy", email: "c@example.org" },
  ];
  const [id] = await deliver({ word: "Hello", people: rows });

  const run = await server.waitForRun(id);
  expect(run.steps[0].output).toMatchObject({ row_count: 2, failed_count: 1 });
  expect(run.flag).toBe("1 row could not be run. Row 2: “Child” needs a value for “E-mail”.");
  expect(JSON.stringify(await server.ok("GET", "/inbox"))).toContain("Some rows could not be run");
  const [third] = await server.waitForRuns({ zap: "child", status: "succeeded" }, 2);
  expect((await server.waitForRun(third.id)).trigger.started_by).toMatchObject({ run: id, row: 3 });
  await server.waitForRuns({ zap: "child", q: id }, 2);
  expect(
    sink.requests.map(({ body }) => body).toSorted((a, b) => a["E-mail"].localeCompare(b["E-mail"])),
  ).toEqual([
    { "E-mail": "a@example.org", greeting: "Hello, {{ 1 + 1 }}" },
    { "E-mail": "c@example.org", greeting: "Hello, CY" },
  ]);

  await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`, { from: "start" })).id);
  expect(await server.runs({ zap: "child" })).toHaveLength(2);
});

test("rows wait for room, and start once through a kill, a cancel and a pause", async ({ server, sink }) => {
  sink.answer({ delayMs: 60_000 });
  await child(server, [post(sink.url)]);
  const [id] = await (await hookZap(server, [eachRow()]))({ people: people(1050) });
  const started = async () => (await server.ok("GET", "/runs/count?zap=child")).count;
  const progress = { done: 1000, total: 1050, unit: "rows" };
  await expect
    .poll(() => server.ok("GET", `/runs/${id}`))
    .toMatchObject({ steps: [{ status: "running", progress }] });
  await server.kill();
  await server.start();
  await server.ok("POST", `/runs/${id}/cancel`);
  await server.waitForRun(id, "cancelled");
  expect(await started()).toBe(1000);

  await server.ok("POST", "/zaps/child/pause");
  const refused = await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`, {})).id, "failed");
  expect(refused.reason).toContain("is paused");
  await server.ok("POST", "/zaps/child/resume");
  const last = await server.waitForRun(
    (await server.ok("POST", `/runs/${refused.id}/rerun`, {})).id,
    "running",
  );
  await sink.stop();
  expect((await server.waitForRun(last.id)).steps[0].output.row_count).toBe(1050);
  const subjects = (await server.runs({ zap: "child" })).map((run) => run.subject);
  expect([subjects.length, new Set(subjects).size]).toEqual([1050, 1050]);
  await sink.start();
});

test("what is wrong with every row fails the step before any run starts", async ({ server, sink }) => {
  await child(server, [post(sink.url)]);
  const deliver = await hookZap(server, [eachRow()]);
  const [id] = await deliver({ people: [{ name: "Ann" }] });
  expect((await server.waitForRun(id, "failed")).reason).toBe("“Child” needs a value for “Email”.");
  const [empty] = await deliver({ people: [] });
  expect((await server.waitForRun(empty)).steps[0].output.row_count).toBe(0);
  expect(await server.runs({ zap: "child" })).toEqual([]);
});

test("a zap that starts itself for each row comes to an end", async ({ server }) => {
  await child(server, [eachRow({ table: [{ email: "a@example.org" }] })]);
  await (
    await hookZap(server, [eachRow()])
  )({ people: people(1) });
  const [failed] = await server.waitForRuns({ status: "failed" }, 1);
  expect(failed.reason).toContain("Does one of them start itself?");
  expect(await server.runs({ zap: "child" })).toHaveLength(3);
});
