import { expect, test } from "../support/fixtures";
import { each, ITEM, rule, statuses, tell } from "../support/flow";
import { inbox } from "../support/jobs";
import { hookZap } from "../support/zaps";

const call = (inputs, zap = "sub", id = "call") => ({ id, use: "sub_zap", with: { zap, inputs } });
const give = (values) => ({ use: "return", with: { values } });
const publish = (server, steps, slug = "sub") =>
  server.publish(slug, {
    name: slug,
    trigger: { use: "zap.called", with: { inputs: [{ name: "n", required: true }] } },
    steps,
  });
const echo = (sink, id = "post") => tell(sink.url, id, { from: id, n: "{{ trigger.inputs.n }}" });

test("a sub-zap takes inputs and returns values, under a key for each call", async ({ server, sink }) => {
  const small = {
    name: "Small",
    when: rule("trigger.inputs.n", "less_than", 2),
    steps: [give({ size: "small" })],
  };
  await publish(server, [echo(sink), { use: "paths", branches: [small] }, give({ size: "large" })]);
  const deliver = await hookZap(server, [
    each([call({ n: ITEM })], { parallel: 2, collect: "{{ steps.call.size }}" }),
    call({ n: 1 }, "sub", "again"),
  ]);
  const run = await server.waitForRun((await deliver({ items: [1, 5] }))[0]);
  expect(run.steps[0].output.results).toEqual(["small", "large"]);
  expect(run.steps.find((step) => step.place === "each.2/call:post")).toMatchObject({
    id: "post",
    parent: "call",
    rounds: [2],
  });
  expect(new Set(sink.requests.map((request) => request.headers["idempotency-key"])).size).toBe(3);
  expect(await server.runs()).toHaveLength(1);
});

test("a call keeps its version through a kill, and a re-run takes the mended one", async ({
  server,
  sink,
}) => {
  await publish(server, [echo(sink, "a"), echo(sink, "b")]);
  sink.script({}, { delayMs: 60_000 }, { status: 400 });
  const [id] = await (await hookZap(server, [call({ n: 1 })]))({});
  await sink.waitFor(2);
  await publish(server, [echo(sink, "a"), echo(sink, "c")]);
  await server.kill();
  await server.start();
  expect(statuses(await server.waitForRun(id, "failed"))).toEqual({
    call: "failed",
    "call:a": "succeeded",
    "call:b": "failed",
  });
  expect(await inbox(server)).toMatchObject([{ step: "call" }]);

  const again = await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`, {})).id);
  expect(sink.requests.map((request) => request.body.from)).toEqual(["a", "b", "b", "c"]);
  await publish(server, [echo(sink, "d")]);
  const orphaned = (await server.ok("POST", `/runs/${again.id}/rerun`, {})).id;
  expect((await server.waitForRun(orphaned, "held")).hold).toBe("changed_steps");
});

test("a call that cannot be made says why", async ({ server, sink }) => {
  await publish(server, [echo(sink)]);
  await publish(server, [echo(sink)], "resting");
  await server.ok("POST", "/zaps/resting/pause");
  await publish(server, [echo(sink), call({ n: 1 }, "itself")], "itself");
  const cases = {
    "needs a value for “n”": call({ n: "{{ trigger.body.none }}" }),
    "does not exist": call({ n: 1 }, "{{ 'nowhere' }}"),
    "is paused": call({ n: 1 }, "resting"),
    "5 deep": call({ n: 1 }, "itself"),
  };
  for (const [words, step] of Object.entries(cases)) {
    const [id] = await (await hookZap(server, [step]))({});
    expect((await server.waitForRun(id, "failed")).reason).toContain(words);
  }
  expect(sink.requests).toHaveLength(5);
});

test("a call that would fail in every run is not published", async ({ server, sink }) => {
  await publish(server, [echo(sink)]);
  await hookZap(server, [tell(sink.url, "a")], { slug: "hook" });
  const zapOf = (step) => ({ name: "Zap", trigger: { use: "webhook.received" }, steps: [step] });
  await server.ok("PUT", "/zaps/draft", zapOf(call({ n: 1 })));
  const cases = {
    "“nowhere” does not exist": call({ n: 1 }, "nowhere"),
    "“gone” does not exist": {
      use: "table.for_each_row",
      with: { table: "{{ trigger.body }}", zap: "gone" },
    },
    "has not been published": call({ n: 1 }, "draft"),
    "cannot be called": call({}, "hook"),
    "no input called “m”": call({ n: 1, m: 1 }),
    "needs a value for “n”": call({}),
  };
  for (const [words, step] of Object.entries(cases)) {
    const { problems } = await server.ok("PUT", "/zaps/zap", zapOf(step));
    expect(problems).toMatchObject([{ message: expect.stringContaining(words) }]);
    expect((await server.api("POST", "/zaps/zap/publish")).status).toBe(422);
  }
});
