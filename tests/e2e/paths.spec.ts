import { expect, test } from "../support/fixtures";
import { rule, statuses, tell } from "../support/flow";
import { inbox } from "../support/jobs";
import { createLead, hookZap, person } from "../support/zaps";

const senders = (sink) => sink.requests.splice(0).map((request) => request.body.from);
const refuse = (sink, ...ids) => sink.answer(({ body }) => ({ status: ids.includes(body.from) ? 400 : 200 }));
const rerun = async (server, id) => (await server.ok("POST", `/runs/${id}/rerun`, {})).id;

test("a run takes the first path that matches, or the fallback, and then goes on", async ({
  server,
  sink,
}) => {
  const size = {
    id: "size",
    use: "paths",
    branches: [
      {
        name: "Large",
        when: rule("trigger.body.seats", "greater_than", 9),
        steps: [tell(sink.url, "large")],
      },
    ],
  };
  const known = { use: "filter", with: rule("trigger.body.seats", "is_not_empty") };
  const branches = [
    {
      name: "Europe",
      when: rule("trigger.body.country", "equals", "DE"),
      steps: [known, size, tell(sink.url, "eu")],
    },
    { name: "Elsewhere", fallback: true, steps: [tell(sink.url, "other")] },
  ];
  const last = tell(sink.url, "last", {
    from: "last",
    eu: "{{ steps.eu.status }}",
    taken: "{{ steps.region.taken }}",
  });
  const deliver = await hookZap(server, [{ id: "region", use: "paths", branches }, last]);
  const run = async (body) => server.waitForRun((await deliver(body))[0]);

  const large = await run({ country: "DE", seats: 12 });
  expect(sink.requests.at(-1)!.body).toMatchObject({ eu: 200, taken: ["Europe"] });
  expect(senders(sink)).toEqual(["large", "eu", "last"]);
  expect(large.steps.find((step) => step.id === "large")).toMatchObject({ parent: "size", branch: "Large" });
  await run({ country: "DE" });
  expect(senders(sink), "a filter ends only its path").toEqual(["last"]);
  await run({ country: "US" });
  expect(sink.requests.at(-1)!.body).toMatchObject({ eu: null, taken: ["Elsewhere"] });
  expect(senders(sink)).toEqual(["other", "last"]);
});

test("all matching paths run in order, and a re-run repeats none that finished", async ({ server, sink }) => {
  const path = (name) => ({
    name,
    when: rule("trigger.body.go", "is_not_empty"),
    steps: [tell(sink.url, name)],
  });
  const deliver = await hookZap(server, [
    { id: "both", use: "paths", with: { take: "all" }, branches: ["a", "b", "c"].map(path) },
  ]);
  refuse(sink, "b");
  const failed = await server.waitForRun((await deliver({ go: 1 }))[0], "failed");
  expect(statuses(failed)).toEqual({ both: "failed", a: "succeeded", b: "failed" });
  expect(await inbox(server)).toMatchObject([{ step: "b" }]);
  refuse(sink);
  await server.waitForRun(await rerun(server, failed.id));
  expect(senders(sink)).toEqual(["a", "b", "b", "c"]);
});

test("a handled failure stays in sight, and a re-run tries it again", async ({ server, sink }) => {
  const report = tell(sink.url, "report", {
    from: "report",
    failed: "{{ steps.a.failed }}",
    error: "{{ steps.a.error }}",
  });
  const deliver = await hookZap(server, [
    { ...tell(sink.url, "a"), on_error: { steps: [report] } },
    { ...tell(sink.url, "b"), on_error: "continue" },
    tell(sink.url, "last"),
  ]);
  refuse(sink, "a", "b");
  const run = await server.waitForRun((await deliver({}))[0]);
  expect(run.reason).toContain("failed 2 times");
  expect(run.steps).toMatchObject([
    { status: "failed", handled: true },
    { id: "report", parent: "a", branch: "on_error" },
    { status: "failed", handled: true },
    { status: "succeeded" },
  ]);
  expect(sink.requests[1].body).toMatchObject({
    failed: true,
    error: { message: expect.stringContaining("400") },
  });
  expect(senders(sink)).toEqual(["a", "report", "b", "last"]);

  refuse(sink);
  expect((await server.waitForRun(await rerun(server, run.id))).reason).toBeUndefined();
  expect(senders(sink)).toEqual(["a", "b"]);
});

test("an error path that stops fails the run with the step's own error", async ({ server, sink }) => {
  // oxlint-disable-next-line unicorn/no-thenable -- the document's key, and no function
  const on_error = { steps: [tell(sink.url, "alarm")], then: "stop" };
  const deliver = await hookZap(server, [{ ...tell(sink.url, "a"), on_error }, tell(sink.url, "last")]);
  refuse(sink, "a");
  const run = await server.waitForRun((await deliver({}))[0], "failed");
  expect(run.reason).toBe(run.steps[0].error.message);
  expect(await inbox(server)).toMatchObject([{ step: "a" }]);
  refuse(sink);
  await server.waitForRun(await rerun(server, run.id));
  expect(senders(sink)).toEqual(["a", "alarm", "a", "last"]);
});

test("a step that is retried is no failure, and a handled one is not sent again after a wait", async ({
  server,
  sink,
}) => {
  const steps = ["a", "b"].map((id) => ({ ...tell(sink.url, id), on_error: "continue" }));
  sink.script({ status: 400 }, { status: 503 });
  const run = await server.waitForRun((await (await hookZap(server, steps))({}))[0]);
  expect(statuses(run)).toEqual({ a: "failed", b: "succeeded" });
  expect(senders(sink)).toEqual(["a", "b", "b"]);
});

test("a re-run that would leave a path on which it has written is held", async ({ server, sink }) => {
  const branches = [
    { name: "Europe", when: rule("trigger.body.country", "equals", "DE"), steps: [tell(sink.url, "eu")] },
    { name: "Elsewhere", fallback: true, steps: [tell(sink.url, "other")] },
  ];
  const deliver = await hookZap(server, [{ use: "paths", branches }, tell(sink.url, "last")]);
  refuse(sink, "last");
  const failed = await server.waitForRun((await deliver({ country: "DE" }))[0], "failed");
  refuse(sink);
  const { id } = await server.ok("POST", `/runs/${failed.id}/rerun`, { set: { "/body/country": "US" } });
  expect(await server.waitForRun(id, "held")).toMatchObject({
    hold: "changed_steps",
    reason: expect.stringContaining("Europe"),
  });
  expect(senders(sink)).toEqual(["eu", "last"]);
  await server.ok("POST", `/runs/${id}/resolve`, { action: "approve" });
  await server.waitForRun(id);
  expect(senders(sink)).toEqual(["other", "last"]);
});

test("a re-run is held if an error path has made the lead in the failed step's place", async ({
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  const lead = createLead({ NumberOfEmployees: "{{ trigger.body.size }}" });
  const deliver = await hookZap(server, [{ ...lead, on_error: { steps: [createLead({}, "plain")] } }]);
  const run = await server.waitForRun((await deliver({ ...person(1), size: "many" }))[0]);
  expect(statuses(run)).toEqual({ lead: "failed", plain: "succeeded" });

  const { id } = await server.ok("POST", `/runs/${run.id}/rerun`, { set: { "/body/size": 12 } });
  const held = await server.waitForRun(id, "held");
  expect(held.reason).toContain("on its error path wrote a record");
  expect(held.steps).toEqual([]);

  await server.ok("POST", `/runs/${id}/cancel`);
  await server.waitForRun(await rerun(server, id), "held");
});
