import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { draftWithSample, webhookDocument } from "../support/drafts";
import { expect, ROOT, send, test } from "../support/fixtures";

const step = (id, use, settings = {}) => ({
  id,
  use: `salesforce.${use}`,
  connection: "crm",
  with: settings,
});
const LEAD = step("lead", "create_lead");

/** One part of each proposal for the last step, by field. */
async function proposed(server, zap, part = "value", more = {}) {
  const { proposals } = await server.ok("POST", "/zaps/zap/automap", {
    zap,
    step: zap.steps.length - 1,
    ...more,
  });
  return Object.fromEntries(
    proposals.map((proposal) => [proposal.pointer.split("/").at(-1), proposal[part]]),
  );
}

test.beforeEach(({ server, practiceOrg }) => server.connectOrg(practiceOrg));

test("the proposed mapping makes leads, also when answers are skipped", async ({ server, practiceOrg }) => {
  const answers = [
    { label: "Organisation", value: "Acme" },
    { label: "Your name", value: "Ann van der Berg" },
    { label: "e-mail", value: "ann@example.com" },
    { label: "Seats", value: 12 },
  ];
  await draftWithSample(server, [LEAD], { form: { name: "Spring Offer", answers } });
  const fields = await proposed(server, webhookDocument([LEAD]), "template");
  const zap = await server.publish("zap", webhookDocument([step("lead", "create_lead", { fields })]));
  for (const given of [answers, answers.slice(2)]) {
    await server.waitForRun((await send("POST", zap.webhook_url, { form: { answers: given } })).body.runs[0]);
  }
  expect(await practiceOrg.records("Lead")).toMatchObject([
    { FirstName: "Ann", LastName: "van der Berg", Company: "Acme", Email: "ann@example.com", Seats__c: 12 },
    { LastName: "Unknown", Company: "Unknown", Email: "ann@example.com", Seats__c: 12 },
  ]);
});

const MAILS = {
  "01-contact-form": ["Marta", "Quill", "Quill & Daughters Café", "marta.quill@example.org"],
  "02-html-only-table": ["Tobias", "O'Fenwick", "Fenwick & Søn", "tobias@example.org"],
  "03-qp-iso-8859-1": ["Jürgen", "Weißmüller", "Weißmüller Gerätebau GmbH", "j.weissmueller@example.org"],
  "06-iso-2022-jp": ["花音", "霧島", "株式会社サンプル商事", "kirishima@example.org"],
  "07-format-flowed": ["Ines", "Varrow", expect.stringMatching(/^Varrow Cold/), "ines@example.org"],
  "08-forwarded-inline": ["Noor", "Halvick", "Unknown", "noor.halvick@example.org"],
  "09-forwarded-rfc822": ["Renée", "Ostrava", "Unknown", "renee@example.org"],
  "10-attachment-rfc2231": ["Elio", "Brandvold", "Unknown", "elio@example.org"],
  "14-last-first-reply-to": ["Soren", "Lindqvar", "Unknown", "purchasing+quotes@example.org"],
};

test("each kind of mail gives its writer", async ({ server, dovecot }) => {
  await server.connect("inbox", "imap", dovecot.settings("sales"));
  const zap = { name: "Mail", trigger: { use: "email.received", connection: "inbox" }, steps: [LEAD] };
  await server.ok("PUT", "/zaps/zap", zap);
  for (const [name, expected] of Object.entries(MAILS)) {
    await dovecot.deliver("sales", await readFile(join(ROOT, `integrations/email/tests/mail/${name}.eml`)));
    const [{ trigger }] = (await server.ok("GET", "/zaps/zap/samples")).items;
    const lead = await proposed(server, zap, "value", { trigger });
    expect.soft([lead.FirstName, lead.LastName, lead.Company, lead.Email], name).toEqual(expected);
    expect.soft(lead.Description, name).toBeTruthy();
    // Whether or not the sample is a forward, the next email may be one.
    if (!/^(08|09|10)/.test(name)) continue;
    expect((await proposed(server, zap, "template", { trigger })).Email).toBe(
      "{{ trigger.original_sender.address }}",
    );
  }
});

test("earlier steps give their ids and replies", async ({ server }) => {
  await draftWithSample(server, [LEAD], { name: "Ann Lee", email: "ann@example.com", id: "7" });
  const templates = (steps, more?) => proposed(server, webhookDocument(steps), "template", more);
  const find = step("find", "find_record", { object: "Lead" });
  expect(await templates([find])).toEqual({ Email: "{{ trigger.body.email }}" });
  expect(await templates([LEAD, step("task", "create_record", { object: "Task" })])).toEqual({
    WhoId: "{{ steps.lead.id }}",
  });
  const update = await templates([find, step("change", "update_record", { object: "Lead" })]);
  expect(update).toMatchObject({
    id: "{{ steps.find.record.Id }}",
    LastName: "{{ trigger.body.name | last_name }}",
  });
  expect(update.Company).toBeUndefined();

  const outputs = { look: { status: 200, body: { email: "other@example.com", company: { name: "Acme" } } } };
  expect(await templates([{ id: "look", use: "http.request" }, LEAD], { outputs })).toMatchObject({
    Email: "{{ trigger.body.email }}",
    Company: "{{ steps.look.body.company.name | default('Unknown') }}",
  });
});

test("600 fields and a sample of 1 MB, whose headers are never read", async ({ server, practiceOrg }) => {
  await practiceOrg.widen("Lead");
  await draftWithSample(server, [LEAD]);
  const bulk = Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`item_${at}`, "x".repeat(200)]));
  const trigger = {
    body: { ...bulk, extra_599: "found" },
    headers: { from: "bot@example.com", name: "Ann Lee" },
  };
  expect(await proposed(server, webhookDocument([LEAD]), "value", { trigger })).toEqual({
    LastName: "Unknown",
    Company: "Unknown",
    Extra_599__c: "found",
  });
  const beyond = await server.api("POST", "/zaps/zap/automap", { zap: webhookDocument([]), step: 0 });
  expect(beyond).toMatchObject({ status: 422, body: { pointer: "/step" } });
});

test("answers that come as JSON inside a field are proposed too", async ({ server }) => {
  await draftWithSample(server, [LEAD], { rawRequest: '{"email": "ann@example.com", "company": "Acme"}' });
  expect(await proposed(server, webhookDocument([LEAD]), "template")).toMatchObject({
    Email: expect.stringContaining("trigger.body.rawRequest.email"),
    Company: expect.stringContaining("trigger.body.rawRequest.company"),
  });
});
