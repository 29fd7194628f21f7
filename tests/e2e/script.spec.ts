import { execFileSync } from "node:child_process";
import { expect, send, test } from "../support/fixtures";
import { hookZap, post } from "../support/zaps";

const script = (code: string, inputs = {}) => ({ id: "js", use: "code.javascript", with: { inputs, code } });
/** Runs the code that the event brings, so that one zap serves a whole table of scripts. */
const EVALUATOR = script("return await eval(inputs.code);", { code: "{{ trigger.body.code }}" });
const workers = (server) =>
  execFileSync("ps", ["-A", "-o", "ppid=,pid="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([parent]) => parent === server.process.pid)
    .map(([, pid]) => pid);

test("a script's result reaches later steps, with its logs and every digit", async ({ server, sink }) => {
  const code = `console.log("Got", inputs.lead, 1n);
    const template = "{{ trigger.body.id }}";
    return { id: inputs.lead.id, next: inputs.lead.id + 1n, parsed: JSON.parse('[9007199254740993]')[0],
      zip: inputData.lead.zip, tags: new Set(["a", "a"]), template, day: new Date(2026, 2, 5) };`;
  const zap = await hookZap(server, [
    script(code, { lead: "{{ trigger.body }}" }),
    post(sink.url, { json: "{{ steps.js.result }}" }),
  ]);
  const body = '{"id":9223372036854775807,"zip":"02134"}';
  const reply = await send("POST", zap.url, body, { "content-type": "application/json" });
  const run = await server.waitForRun(reply.body.runs[0]);

  expect(run.steps[0].output.logs).toEqual([`Got ${body} 1`]);
  expect(sink.requests[0].text).toBe(
    '{"id":9223372036854775807,"next":9223372036854775808,"parsed":9007199254740993,"zip":"02134",' +
      '"tags":["a"],"template":"{{ trigger.body.id }}","day":"2026-03-05T00:00:00.000Z"}',
  );
});

test("a mistake in the syntax is found on saving, and a test runs the script", async ({ server }) => {
  const save = (code) =>
    server.ok("PUT", "/zaps/js", { name: "JS", trigger: { use: "webhook.received" }, steps: [script(code)] });
  expect((await save("const a = 1;\nconst b = ;")).problems).toMatchObject([
    { pointer: "/steps/0/with/code", message: expect.stringContaining("on line 2") },
  ]);
  expect((await save("if (true) {")).problems[0].message).toContain("ends too soon");
  // Saving reads the script and runs none of it.
  expect((await save("}); for (;;); (function () {")).problems).toEqual([]);

  await save("output = [inputs]; // as Zapier has it");
  await server.ok("PUT", "/zaps/js/sample", { origin: "typed", label: "A request", trigger: { body: {} } });
  const { steps } = await server.ok("POST", "/zaps/js/test", {});
  expect(steps).toMatchObject([{ status: "succeeded", output: { result: [{}] } }]);
});

test("a failure names its line, and keeps what was logged", async ({ server }) => {
  const deliver = await hookZap(server, [script('console.log("so far");\ninputs.lead.name;')]);
  const run = await server.waitForRun((await deliver({}))[0], "failed");
  expect(run.steps[0].error).toMatchObject({
    code: "SCRIPT_ERROR",
    message: expect.stringMatching(/on line 2: TypeError.*name/),
    value: { logs: ["so far"] },
  });
});

test("a script that misbehaves fails its run and says why", async ({ server }) => {
  const deliver = await hookZap(server, [EVALUATOR]);
  for (const [code, message] of [
    ["const all = []; for (;;) all.push(new ArrayBuffer(1e6))", "more than 64 MB"],
    ["(function deeper() { deeper(); })()", "stack"],
    ["'x'.repeat(5e6)", "more than 5 MB"],
    ["({ score: 0 / 0 })", "“score” in its result is NaN"],
    ["const loop = {}; loop.self = loop", "circular"],
    ["Array(70).fill().reduce((inner) => [inner], 1)", "nested more than 64"],
    ["new Promise(() => {})", "nothing will settle"],
    ["throw { why: 'no' }", '{"why":"no"}'],
    ["fetch()", "cannot reach the network"],
    ["import('os')", "could not load module"],
  ]) {
    const run = await server.waitForRun((await deliver({ code }))[0], "failed");
    expect(run.steps[0].error.message, code).toContain(message);
  }
});

test("a script sees nothing outside, and nothing of the one before", async ({ server }) => {
  const deliver = await hookZap(server, [EVALUATOR]);
  const output = async (code) => (await server.waitForRun((await deliver({ code }))[0])).steps[0].output;
  const { logs } = await output(
    "globalThis.left = 1; for (let n = 0; n < 500; n++) console.log('x'.repeat(3000))",
  );
  expect([logs.length, logs[0].length, logs[100]]).toEqual([101, 2001, "Only the first 100 lines are kept."]);
  const seen = await output(
    "['left', 'std', 'os', 'process', 'Worker'].filter((name) => name in globalThis)",
  );
  expect(seen.result).toEqual([]);
});

test("scripts that never end are stopped, while other runs go by", async ({ server }) => {
  test.slow();
  const stuck = await hookZap(server, [EVALUATOR]);
  const other = await hookZap(server, [script("return 1")], { slug: "other" });
  const endless = [
    ...(await stuck({ code: "for (;;) try { for (;;); } catch {}" })),
    // This one stays inside a built-in function.
    ...(await stuck({ code: "[].includes.call({ length: 2 ** 53 }, 1)" })),
  ];
  await server.waitForRun((await other({}))[0]);
  await server.waitForRun((await stuck({ code: "1" }))[0]);
  expect(await server.runs({ status: "failed" })).toEqual([]);

  for (const id of endless)
    expect((await server.waitForRun(id, "failed", 80_000)).steps[0].error.code).toBe("SCRIPT_TIME");
});

test("workers start on demand, and losing one loses no run", async ({ server }) => {
  const deliver = await hookZap(server, [script("return 1")]);
  expect(workers(server)).toEqual([]);
  await server.waitForRun((await deliver({}))[0]);
  const [worker, ...others] = workers(server);
  expect(others).toEqual([]);
  process.kill(worker, "SIGKILL");
  expect((await server.waitForRun((await deliver({}))[0])).steps[0].output.result).toBe(1);
});
