import { expect, send, test } from "../support/fixtures";

const labels = (schema) => schema["x-choices"].map((choice) => choice.label);
const LEAD = { use: "salesforce.create_lead", connection: "crm" };

test("the catalog has the words for menus", async ({ server }) => {
  const { triggers, steps, transforms, operators } = await server.ok("GET", "/catalog");
  const apps = [...new Set(triggers.map(({ app }) => app))];
  expect(apps).toEqual(expect.arrayContaining(["Email", "Salesforce", "Schedule", "Webhooks"]));
  expect(steps[0]).toMatchObject({ key: "filter", schema: { "x-form": "rules" } });
  expect(transforms.find(({ name }) => name === "truncate").params).toMatchObject([
    { name: "length", kind: "number", required: true },
    { name: "ending", kind: "text", required: false },
  ]);
  expect(operators).toContainEqual(expect.objectContaining({ label: "is greater than", right: "number" }));
});

test("what is picked in a lead's form is what the org takes", async ({ server, practiceOrg }) => {
  await server.connectOrg(practiceOrg);
  const fields: Record<string, string> = { LastName: "Lee", Company: "Acme" };
  const member = async (name) =>
    (await server.ok("POST", "/forms", { ...LEAD, with: { fields } })).schema.properties.fields.properties[
      name
    ];

  fields.RecordTypeId = (await member("RecordTypeId"))["x-choices"].find(
    ({ label }) => label === "Partner",
  ).value;
  fields.Product__c = "Services";
  for (const name of ["Tier__c", "Plan__c"]) fields[name] = (await member(name))["x-choices"][0].value;
  const { query, params } = (await member("OwnerId"))["x-search"];
  const { items } = await server.ok("POST", `/connections/crm/queries/${query}`, { ...params, text: "inb" });
  expect(items).toMatchObject([{ label: "Inbound Queue", detail: "Queue" }]);
  fields.OwnerId = items[0].value;

  const steps = [{ ...LEAD, with: { fields } }];
  const zap = await server.publish("lead", { name: "Lead", trigger: { use: "webhook.received" }, steps });
  await server.waitForRun((await send("POST", zap.webhook_url, { a: 1 })).body.runs[0]);
  expect(await practiceOrg.records("Lead")).toMatchObject([
    { ...fields, Tier__c: "Silver", Plan__c: "Onboarding" },
  ]);
});

test("the email trigger's form lists the mailbox's folders", async ({ server, dovecot }) => {
  await server.connect("inbox", "imap", dovecot.settings("sales"));
  const { schema } = await server.ok("POST", "/forms", { use: "email.received", connection: "inbox" });
  expect(schema.properties.folder["x-choices"][0]).toEqual({ value: "INBOX", label: "Inbox" });
  expect(schema.properties.move_to["x-open"]).toBe(true);
  expect(labels(schema.properties.after)).toContain("Mark it as read");
});

test("a form that cannot be filled in says why", async ({ server, practiceOrg }) => {
  const form = (body) => server.api("POST", "/forms", body);
  expect((await form({ use: LEAD.use })).body.schema.properties.fields.properties).toBeUndefined();
  expect(await form(LEAD)).toMatchObject({ status: 422, body: { pointer: "/connection" } });
  expect((await form({ use: "salesforce.create_leed" })).body.detail).toContain(LEAD.use);

  await server.connectOrg(practiceOrg);
  expect((await form({ ...LEAD, use: "email.received" })).status).toBe(422);
  await practiceOrg.switch({ down: "html" });
  expect(await form(LEAD)).toMatchObject({ status: 502, body: { detail: expect.stringContaining("503") } });
  await practiceOrg.switch({ down: null });
  expect((await form(LEAD)).status).toBe(200);
});
