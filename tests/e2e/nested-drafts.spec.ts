import { draftWithSample, filter, webhookDocument } from "../support/drafts";
import { expect, test } from "../support/fixtures";
import { each, itemToLead, rule, tell } from "../support/flow";
import { createLead, people, post } from "../support/zaps";

const set = (id, values) => ({ id, use: "set", with: { values } });
const paths = (branches, take = "first") => ({ id: "route", use: "paths", with: { take }, branches });
const dryTest = async (server, body = {}) => (await server.ok("POST", "/zaps/zap/test", body)).steps;
const statuses = (steps) => steps.map(({ id, status }) => `${id} ${status}`);

test("a preview fills in nested steps from computed ones, with no test", async ({ server, sink }) => {
  const steps = [
    set("v", { Size: "{{ trigger.body.items | length }}" }),
    paths([
      { name: "Small", when: rule("steps.v.Size", "less_than", 2), steps: [] },
      {
        name: "Other",
        fallback: true,
        steps: [
          each([tell(sink.url, "tell", "{{ steps.each.item.name }}")], {
            collect: "{{ steps.each.item.email }}",
          }),
        ],
      },
    ]),
    tell(sink.url, "after", "{{ steps.each.results }}"),
  ];
  await draftWithSample(server, steps, { items: people(3) });
  expect(await server.ok("POST", "/zaps/zap/preview", { zap: webhookDocument(steps) })).toMatchObject({
    problems: [],
    steps: [
      { id: "v", output: { Size: 3 } },
      {
        output: { taken: ["Other"] },
        branches: [{ taken: false, filter: { passes: false } }, { taken: true }],
      },
      { output: { number: 1, count: 3, results: ["person0@example.org"] } },
      { index: 3, input: { json: "Person 0" }, pending: [] },
      { id: "after", pending: ["/json"] },
    ],
  });
});

test("a dry test goes the way that a run would", async ({ server, sink }) => {
  const look = { id: "look", use: "http.request", with: { method: "GET", url: sink.url } };
  const onError = { steps: [tell(sink.url, "alarm", "{{ steps.look.error.message }}")] };
  const branches = [
    { name: "No", when: rule("trigger.body.name", "is_empty"), steps: [tell(sink.url, "no")] },
    {
      name: "Yes",
      when: rule("trigger.body.name", "is_not_empty"),
      steps: [filter({ left: 1, op: "equals", right: 2 }), tell(sink.url, "cut")],
    },
  ];
  const steps = [
    paths(branches),
    { ...look, on_error: onError },
    each([tell(sink.url, "round")]),
    tell(sink.url, "last", "{{ steps.no.status | default('none') }}"),
  ];
  await draftWithSample(server, steps, { name: "Ann", items: [] });
  sink.script({ status: 404 });
  const tested = await dryTest(server);
  expect(statuses(tested)).toEqual([
    "route succeeded",
    "no skipped",
    "check filtered",
    "cut skipped",
    "look failed",
    "alarm would_write",
    "each succeeded",
    "round skipped",
    "last would_write",
  ]);
  expect(tested[4].handled).toBe(true);
  expect(tested[5]).toMatchObject({
    parent: "look",
    branch: "on_error",
    input: { json: expect.stringContaining("404") },
  });
  expect(tested[8].input.json).toBe("none");
  expect(statuses(await dryTest(server, { step: "look" }))).toEqual(["look succeeded", "alarm skipped"]);
  expect(sink.requests.map(({ method }) => method)).toEqual(["GET", "GET"]);
});

test("one step of a loop is auto-mapped from the item, and tested for real on the first", async ({
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  await draftWithSample(server, [each([itemToLead()])], { email: "sender@example.org", items: people(3) });
  const zap = webhookDocument([each([{ ...createLead(), with: { fields: {} } }])]);
  const { proposals } = await server.ok("POST", "/zaps/zap/automap", { zap, step: 1 });
  expect(proposals).toContainEqual(
    expect.objectContaining({ pointer: "/fields/Email", template: "{{ steps.each.item.email }}" }),
  );

  await server.waitForRun((await server.ok("POST", "/zaps/zap/test", { step: "lead", write: true })).run);
  expect(await practiceOrg.records("Lead")).toMatchObject([{ Email: "person0@example.org" }]);
});

test("a draft is tried on the round at which a run failed", async ({ server, practiceOrg }) => {
  await server.connectOrg(practiceOrg);
  await server.publish("zap", webhookDocument([each([itemToLead()])]));
  const items = [...people(2), { name: "Third", email: "not an address" }];
  const [run] = (await server.ok("POST", "/zaps/zap/run", { trigger: { body: { items } } })).runs;
  await server.waitForRun(run, "failed");
  expect(await dryTest(server, { run })).toMatchObject([
    { output: { number: 3 } },
    { status: "failed", error: { pointer: "/fields/Email" } },
  ]);
});

test("nested secrets are lifted, and nested steps are checked and copied", async ({
  server,
  practiceOrg,
  sink,
}) => {
  await server.connectOrg(practiceOrg);
  await server.connectOrg(practiceOrg, {}, "other");
  const secret = "Bearer k3y-0123456789abcdefgh";
  const find = {
    id: "find",
    use: "salesforce.find_record",
    connection: "crm",
    with: { object: "Lead", where: { Email: "a@example.org" } },
  };
  const lead = {
    ...createLead({ Gone__c: "x" }),
    on_error: { steps: [post(sink.url, { headers: { Authorization: secret } })] },
  };
  const route = paths([
    { name: "A", when: rule("steps.find.record.Lost__c", "is_empty"), steps: [each([lead])] },
  ]);
  const saved = await server.ok("PUT", "/zaps/zap", webhookDocument([find, route]));
  expect(JSON.stringify(saved) + (await server.stored())).not.toContain(secret);
  expect((await server.ok("POST", "/zaps/zap/check")).misfits).toMatchObject([
    { step: "route", pointer: "/branches/0/when/all/0/left" },
    { step: "lead", pointer: "/fields/Gone__c" },
  ]);
  const copy = await server.ok("POST", "/zaps/zap/copy", {
    slug: "copy",
    name: "Copy",
    moved: { from: "crm", to: "other" },
  });
  expect(copy.draft.steps[1].branches[0].steps[0].steps[0].connection).toBe("other");
});
