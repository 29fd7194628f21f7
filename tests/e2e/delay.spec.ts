import { draftWithSample, webhookDocument } from "../support/drafts";
import { expect, test } from "../support/fixtures";
import { delay, resolve, stopWaiting } from "../support/waits";
import { hookZap, person, post } from "../support/zaps";

const DAY = 86_400_000;
const dateIn = (days) => new Date(Date.now() + days * DAY).toISOString().slice(0, 10);

test("a run waits for its time, and then goes on", async ({ server, sink }) => {
  const deliver = await hookZap(server, [delay({ for: "700ms" }), post(sink.url)]);
  const [id] = await deliver(person(1));
  const run = await server.waitForRun(id);
  const { until, resumed_at } = run.steps[0].output;
  expect(resumed_at >= until).toBe(true);
  expect(Date.parse(run.finished_at) - Date.parse(run.created_at)).toBeGreaterThanOrEqual(700);
  expect(sink.requests).toHaveLength(1);
});

test("a time from the event is read in its zone, and never guessed", async ({ server, sink }) => {
  const until = "{{ trigger.body.at }}";
  const deliver = await hookZap(server, [delay({ until, timezone: "Asia/Tokyo" }), post(sink.url)]);
  const day = dateIn(30);
  for (const [at, instant] of [
    [`${day} 2:30pm`, `${day}T05:30:00Z`],
    [`${day}T10:00:00+01:00`, `${day}T09:00:00Z`],
    [day, `${dateIn(29)}T15:00:00Z`],
  ]) {
    expect((await server.waitForRun((await deliver({ at }))[0], "waiting")).wake_at).toBe(instant);
  }
  const inUtc = await server.waitForRun((await deliver({ at: "14:00 UTC" }))[0], "waiting");
  expect(inUtc.wake_at).toContain("T14:00:00Z");
  const past = await server.waitForRun((await deliver({ at: "2020-01-01" }))[0]);
  expect(past.steps[0].note).toContain("has passed");

  for (const [at, reason] of [
    ["03/04/2028", "could mean"],
    ["25 Mar 2020 14:30 CET", "is not a date"],
    ["25 March 2020 10:00-11:00", "is not a date"],
    ["soon", "is not a date"],
    ["2207-01-01", "3 years at most"],
    [undefined, "trigger.body.at"],
  ]) {
    const run = await server.waitForRun((await deliver({ at }))[0], "failed");
    expect(run.steps[0].error).toMatchObject({
      pointer: "/until",
      message: expect.stringContaining(reason!),
    });
  }
  expect(sink.requests).toHaveLength(1);
});

test("business hours skip holidays, and an empty length does not skip the wait", async ({ server, sink }) => {
  const days = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
  const business_hours = { days, from: "09:30", holidays: [0, 1, 2].map(dateIn) };
  const step = delay({ for: "{{ trigger.body.wait }}", business_hours, timezone: "UTC" });
  const deliver = await hookZap(server, [step, post(sink.url)]);
  const run = await server.waitForRun((await deliver({ wait: "1m" }))[0], "waiting");
  expect(run.wake_at).toBe(`${dateIn(3)}T09:30:00Z`);
  expect(run.reason).toContain("09:30 UTC");
  await server.waitForRun((await deliver({}))[0], "failed");
});

test("settings that cannot work are problems of the draft", async ({ server }) => {
  for (const [settings, pointer] of [
    [{}, "for"],
    [{ for: "1 month" }, "for"],
    [{ for: "{{ trigger.body.a }}", until: "09:00", timezone: "UTC" }, "until"],
    [{ until: "09:00" }, "timezone"],
    [{ business_hours: {} }, "timezone"],
    [{ business_hours: {}, timezone: "Berlin" }, "timezone"],
    [{ business_hours: {}, timezone: "EST" }, "timezone"],
    [{ business_hours: { days: [] }, timezone: "UTC" }, "business_hours/days"],
    [{ for: "{{ trigger.body.a }}", business_hours: { to: "late" }, timezone: "UTC" }, "business_hours/to"],
  ] as const) {
    const { problems } = await server.ok("PUT", "/zaps/zap", webhookDocument([delay(settings)]));
    expect(problems, JSON.stringify(settings)).toMatchObject([{ pointer: `/steps/0/with/${pointer}` }]);
  }
});

test("ending a wait early ends that wait alone", async ({ server, sink }) => {
  const deliver = await hookZap(server, [
    delay({ for: "1d" }),
    post(sink.url),
    delay({ for: "2d" }, "again"),
  ]);
  const [id] = await deliver(person(1));
  await server.waitForRun(id, "waiting");
  await stopWaiting(server, id);
  await sink.waitFor(1);
  const run = await server.waitForRun(id, "waiting");
  expect(run.steps.map(({ status }) => status)).toEqual(["succeeded", "succeeded", "waiting"]);
  expect(run.steps[0].note).toContain("early");

  await server.ok("POST", `/runs/${id}/cancel`);
  expect((await resolve(server, id, "stop_waiting")).status).toBe(409);
  const rerun = await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`)).id, "waiting");
  expect(rerun.steps.map(({ status }) => status)).toEqual(["succeeded", "succeeded", "waiting"]);
  expect(sink.requests).toHaveLength(1);
});

test("a corrected re-run does not wait again", async ({ server, sink }) => {
  const deliver = await hookZap(server, [delay({ for: "1d" }), post(sink.url)]);
  sink.script({ status: 400 });
  const [id] = await deliver(person(1));
  await server.waitForRun(id, "waiting");
  await stopWaiting(server, id);
  await server.waitForRun(id, "failed");
  await server.waitForRun(
    (await server.ok("POST", `/runs/${id}/rerun`, { set: { "/body/name": "Ann" } })).id,
  );
});

test("a pause holds a run whose wait ends, and it keeps its version", async ({ server, sink }) => {
  const deliver = await hookZap(server, [delay({ for: "1d" }), post(`${sink.url}/old`)]);
  const [id] = await deliver(person(1));
  await server.waitForRun(id, "waiting");
  await server.ok("POST", "/zaps/zap/pause");
  await stopWaiting(server, id);
  expect((await server.waitForRun(id, "held")).hold).toBe("paused");

  await hookZap(server, [post(`${sink.url}/new`)]);
  await server.ok("POST", "/zaps/zap/resume");
  expect((await server.waitForRun(id)).version).toBe(1);
  expect(sink.requests).toMatchObject([{ url: "/old" }]);
});

test("each round of a loop has a wait of its own", async ({ server, sink }) => {
  const steps = [
    delay({ for: "{{ steps.each.item }}" }),
    post(sink.url, { json: { waited: "{{ steps.each.item }}" } }),
  ];
  const loop = { id: "each", use: "loop", with: { over: "{{ trigger.body.waits }}", parallel: 3 }, steps };
  const [id] = await (await hookZap(server, [loop]))({ waits: ["1d", "100ms", "2d"] });
  await sink.waitFor(1);
  await server.waitForRun(id, "waiting");
  expect(sink.requests).toMatchObject([{ body: { waited: "100ms" } }]);
  await stopWaiting(server, id);
  await server.waitForRun(id);
  expect(sink.requests).toHaveLength(3);
});

test("a dry test says how long a run would wait", async ({ server, sink }) => {
  await draftWithSample(server, [delay({ for: "2d" }), post(sink.url)]);
  expect((await server.ok("POST", "/zaps/zap/test")).steps).toMatchObject([
    { status: "succeeded", note: expect.stringContaining("A run would wait until") },
    { status: "would_write" },
  ]);
});

test("discarding a run that a pause held lets those behind it have their turn", async ({ server }) => {
  const deliver = await hookZap(server, [delay({ for: "{{ trigger.body.wait }}" })], { overlap: "queue" });
  const [first] = await deliver({ wait: "1h" });
  await server.waitForRun(first, "waiting");
  const [second] = await deliver({ wait: "1ms" });
  await server.waitForRun(second, "waiting");
  await server.ok("POST", "/zaps/zap/pause");
  await stopWaiting(server, first);
  await server.waitForRun(first, "held");
  await server.ok("POST", "/zaps/zap/resume", { discard: true });
  await server.waitForRun(first, "cancelled");
  await server.waitForRun(second);
});
