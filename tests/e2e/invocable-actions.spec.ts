import { draftWithSample } from "../support/drafts";
import { expect } from "../support/fixtures";
import { test } from "../support/steps";
import { createLead } from "../support/zaps";

const EMAIL = { to: "{{ trigger.body.to }}", subject: "Hello {{ trigger.body.name }}", body: "Thanks." };
const FOLLOW_UP = { flow: "Create_Follow_Up", inputs: { recordId: "{{ trigger.body.id }}" } };

test("an email keeps what a visitor typed as text", async ({ step, practiceOrg }) => {
  const html = "<p title={{ trigger.body.name }}>{{ trigger.body.name }}</p>";
  const cc = ['"Okafor, Ada" <Ada@example.com>; bo@example.com', { name: "Bo", address: "bo@example.com" }];
  const body = { to: "ann@example.com", name: "<b a='1'>\r\nBcc: x" };
  const send = await step("send_email", { ...EMAIL, body: null, html, cc });
  expect(await send.output(body)).toEqual({ recipients: 3 });
  await (await step("send_email", { ...EMAIL, body: null, html: "{{ trigger.body.name }}" })).output(body);
  const text = "&lt;b a=&#39;1&#39;&gt;<br>Bcc: x";
  expect(await practiceOrg.control("GET", "/emails")).toMatchObject([
    {
      recipientAddresses: "ann@example.com",
      ccAddresses: "ada@example.com,bo@example.com",
      emailSubject: "Hello <b a='1'> Bcc: x",
      emailBody: `<p title=&lt;b&#32;a&#61;&#39;1&#39;&gt;&#13;&#10;Bcc:&#32;x>${text}</p>`,
      sendRichBody: true,
    },
    { emailBody: text },
  ]);
});

test("an email to a lead is logged, and bad input names its cause", async ({ step, server, practiceOrg }) => {
  await server.connectOrg(practiceOrg, { api_version: "60" });
  const { id } = await practiceOrg.insert("Lead", { LastName: "A", Company: "B", Email: "a@example.com" });
  const more = { person: "{{ trigger.body.person }}", from: "{{ trigger.body.from }}" };
  const send = await step("send_email", { ...EMAIL, ...more });
  await send.output({ person: id, to: "b@example.com", from: "sales@practice.example" });
  for (const to of ["ann at example", [{ name: "Eva Roth", address: null }, "ann@example.com"]]) {
    expect((await send.error({ to })).message).toContain("is not an email address");
  }
  expect((await send.error({ to: "" })).message).toContain("no recipient");
  expect((await send.error({ to: "a@example.com", from: "x@example.com" })).message).toContain("Org-Wide");
  const crowd = Array.from({ length: 151 }, (_, n) => `p${n}@example.com`);
  expect((await send.error({ to: crowd })).message).toContain("150 is the limit");
  expect(await practiceOrg.control("GET", "/emails")).toMatchObject([
    { recipientId: id, logEmailOnSend: true },
  ]);
});

test("the daily email limit delays an email, and nothing else", async ({ step, server, practiceOrg }) => {
  await practiceOrg.switch({ emails_left: 0 });
  const [id] = await (await step("send_email", EMAIL)).deliver({ to: "ann@example.com" });
  expect((await server.waitForRun(id!, "waiting")).reason).toContain("all its emails for today");
  await (await step("run_flow", { flow: "Score Lead" })).output();
  await practiceOrg.switch({ emails_left: null });
  await server.waitForRun(id!);
});

for (const [action, settings, log] of [
  ["send_email", EMAIL, "/emails"],
  ["run_flow", FOLLOW_UP, "/interviews"],
] as const) {
  test(`${action} is held after a lost reply, and not done again`, async ({ step, server, practiceOrg }) => {
    await practiceOrg.switch({ lose_next_replies: 1 });
    const [id] = await (await step(action, settings)).deliver({ to: "ann@example.com" });
    expect((await server.waitForRun(id!, "held")).reason).toContain("may or may not");
    await server.ok("POST", `/runs/${id}/resolve`, { action: "adopt" });
    await server.waitForRun(id!);
    await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`, { from: "start" })).id);
    expect(await practiceOrg.control("GET", log)).toHaveLength(1);
  });
}

test("a flow's inputs are converted by type, and its outputs come back", async ({ step, practiceOrg }) => {
  const names = ["seats", "isCustomer", "signedUpAt", "interests", "lead"];
  const inputs = Object.fromEntries(names.map((name) => [name.toUpperCase(), `{{ trigger.body.${name} }}`]));
  const score = await step("run_flow", { flow: "score_lead", inputs });
  const lead = { lastname: "Okafor", NumberOfEmployees: "12", Title: null, Address: { city: "Lagos" } };
  const typed = {
    seats: " 21",
    isCustomer: "yes",
    signedUpAt: "2027-03-03T10:00:00+01:00",
    interests: 7,
    lead,
  };
  expect(await score.output(typed)).toEqual({ status: "Finished", outputs: { score: 42 } });
  expect((await practiceOrg.control("GET", "/interviews"))[0].inputs).toEqual({
    seats: 21,
    isCustomer: true,
    signedUpAt: "2027-03-03T09:00:00Z",
    interests: ["7"],
    lead: { attributes: { type: "Lead" }, LastName: "Okafor", NumberOfEmployees: 12 },
  });
  expect((await score.error({ seats: "many" })).message).toContain('seats cannot be "many"');
  expect((await score.error({ lead: "00Q000000000001" })).message).toContain("a whole Lead");
  const misspelt = await step("run_flow", { flow: "Score_Lead", inputs: { seat: 1 } });
  expect((await misspelt.error()).message).toContain("seats");
  await practiceOrg.switch({ inactive_flows: ["Score_Lead"] });
  expect((await score.error({ seats: 1 })).message).toContain("no active autolaunched flow");
});

test("flows share calls, and one that faults fails alone", async ({ step, practiceOrg }) => {
  const { id } = await practiceOrg.insert("Lead", { LastName: "A", Company: "B" });
  const followUp = await step("run_flow", FOLLOW_UP);
  expect((await followUp.error({ id: "nobody" })).message).toContain("The flow Create Follow Up failed");
  const runs = await followUp.burst(Array.from({ length: 80 }, (_, n) => ({ id: n === 40 ? "nobody" : id })));
  expect(runs.flatMap((run, n) => (run.status === "failed" ? [n] : []))).toEqual([40]);
  const made = runs.flatMap((run) => run.steps[0].output?.outputs.taskId ?? []);
  expect(made.toSorted()).toEqual((await practiceOrg.records("Task")).map((task) => task.Id).toSorted());
  expect((await practiceOrg.stats()).by_kind.action).toBeLessThan(12);
});

test("the form lists flows and their inputs, and a dry test sends nothing", async ({
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  const flow = { use: "salesforce.run_flow", connection: "crm", with: { flow: "Create_Follow_Up" } };
  const { properties } = (await server.ok("POST", "/forms", flow)).schema;
  expect(properties.flow["x-choices"]).toContainEqual({ value: "Score_Lead", label: "Score Lead" });
  expect(properties.inputs.properties.dueDate).toMatchObject({ type: "string", format: "date" });

  const inputs = { dueDate: "3 March 2027" };
  const email = { use: "salesforce.send_email", connection: "crm", with: { ...EMAIL, to: "a@example.com" } };
  await draftWithSample(server, [{ ...flow, with: { ...flow.with, inputs } }, email]);
  const { steps } = await server.ok("POST", "/zaps/zap/test", {});
  expect(steps.map((step) => step.would_write)).toEqual([
    { summary: "Run the flow Create Follow Up", values: { dueDate: "2027-03-03" } },
    { summary: "Send an email", values: { To: "a@example.com", Subject: "Hello Person 1", Body: "Thanks." } },
  ]);
  expect((await practiceOrg.stats()).by_kind.action).toBeUndefined();
});

test("a dry test does not fail steps that wait for a lead's id", async ({ server, practiceOrg }) => {
  await server.connectOrg(practiceOrg);
  const id = "{{ steps.lead.id }}";
  const file = { name: "a.txt", file: "0".repeat(32) };
  const later = Object.entries({
    send_email: { person: id, subject: "Hello", body: "Thanks." },
    run_flow: { ...FOLLOW_UP, inputs: { recordId: id } },
    add_file: { record: id, files: file },
    convert_lead: { lead: id },
  }).map(([action, settings]) => ({ use: `salesforce.${action}`, connection: "crm", with: settings }));
  await draftWithSample(server, [createLead(), ...later]);
  const { steps } = await server.ok("POST", "/zaps/zap/test", {});
  expect(steps.map((step) => step.error ?? step.note)).toEqual([
    undefined,
    ...later.map(() => expect.stringContaining("lead")),
  ]);
});
