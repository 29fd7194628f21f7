import { readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Dovecot } from "../support/dovecot";
import { expect, leadwire, ROOT, send, test } from "../support/fixtures";
import { MailProvider } from "../support/mail";
import { upload } from "../support/sheets";
import { sqlDatabase } from "../support/sql";
import { download } from "../support/tables";
import { byLink, stopWaiting } from "../support/waits";

const read = (path) => readFile(join(ROOT, "examples", path), "utf8");
const sample = async (slug) => JSON.parse(await read(`samples/${slug}.json`)).body;

/** Text goes as a form post. */
async function deliver(server, zap, body, status = "succeeded") {
  const headers = typeof body === "string" ? { "content-type": "application/x-www-form-urlencoded" } : {};
  return server.waitForRun((await send("POST", zap.webhook_url, body, headers)).body.runs[0], status);
}

/** Each is given the example's text. */
const examples = {
  async "import-a-list"({ server, practiceOrg, yaml }) {
    await practiceOrg.insert("Campaign", { Name: "Harbour Expo" });
    await practiceOrg.insert("Contact", { LastName: "Berg", Email: "jon@berg.example", Title: "Owner" });
    await server.publish("import", yaml);
    const list = `Harbour Expo: badge scans\n\nName;E-Mail;Organisation;Job title
      Mina Okafor;mina@example.com;Delta Looms;
      Jon Berg;JON@berg.example;Berg Tools;Boss
      No Address;;Acme;
      Mina Okafor;mina@example.com;Delta Looms;Buyer`;
    const { output } = (await upload(server, "import", list, { Campaign: "Harbour Expo" })).steps[1];
    expect(output).toMatchObject({ row_count: 3, created_count: 1, failed_count: 1 });
    expect(output.first_failure).toMatch(/^Row 6: .*Email.* is empty/);
    await upload(server, "import", list, { Campaign: "Harbour Expo" });

    const leads = await practiceOrg.records("Lead");
    expect(leads).toMatchObject([
      { FirstName: "Mina", LastName: "Okafor", Company: "Delta Looms", Title: "Buyer" },
    ]);
    const jon = (await practiceOrg.records("Contact")).at(-1);
    expect(jon).toMatchObject({ FirstName: "Jon", Title: "Owner" });
    const members = (await practiceOrg.records("CampaignMember")).map((one) => one.LeadId ?? one.ContactId);
    expect(members.toSorted()).toEqual([jon.Id, leads[0].Id]);
  },

  async "web-form-to-lead"({ server, practiceOrg, yaml }) {
    const zap = await server.publish("form", yaml);
    const body = { ...(await sample("web-form-to-lead")), submission_id: "s-1" };
    await deliver(server, zap, body);
    expect((await send("POST", zap.webhook_url, body)).body.duplicates).toBe(1);
    await deliver(server, zap, "email=bare%40example.com");
    await deliver(server, zap, { name: "No Address" }, "filtered");

    expect(await practiceOrg.records("Lead")).toMatchObject([
      { FirstName: "Priya", LastName: "Raman", Company: "Harbor Analytics", Phone: "+1 202 555 0142" },
      { LastName: "Unknown", Company: "Unknown", Email: "bare@example.com", LeadSource: "Web" },
    ]);
  },

  async "nightly-export-to-sql"({ server, practiceOrg, yaml }) {
    const db = sqlDatabase("sqlite", dirname(server.dataDir));
    await server.connect("warehouse", "sql", { url: db.url });
    await server.publish("nightly", yaml);
    const run = async () => server.waitForRun((await server.ok("POST", "/zaps/nightly/run", {})).runs[0]);
    const { id } = await practiceOrg.insert("Lead", { LastName: "Gone", Company: "Acme" });
    await practiceOrg.insert("Account", { Name: "Acme" });
    await run();
    await practiceOrg.insert("Lead", { LastName: "New", Company: "Acme" });
    await practiceOrg.remove("Lead", id);
    await run();

    const both = db.rows("SELECT LastName, account.Name FROM lead JOIN account ON account.Name = Company");
    expect(both).toEqual([{ lastname: "New", name: "Acme" }]);
  },

  async "mirror-to-sql"({ server, practiceOrg, yaml }) {
    const db = sqlDatabase("sqlite", dirname(server.dataDir));
    await server.connect("db", "sql", { url: db.url });
    const { id } = await practiceOrg.insert("Account", { Name: "Acme" });
    await practiceOrg.insert("Contact", { LastName: "Berg", AccountId: id });
    await server.publish("mirror", yaml);
    await server.waitForRuns({ status: "succeeded" }, 4);

    const joined = db.rows("SELECT LastName, a.Name FROM contact JOIN account a ON a.Id = AccountId");
    expect(joined).toEqual([{ lastname: "Berg", name: "Acme" }]);
  },

  async "new-row-to-lead"({ server, practiceOrg, yaml }) {
    const db = sqlDatabase("sqlite", dirname(server.dataDir));
    db.execute(`CREATE TABLE signups (id INTEGER PRIMARY KEY, name TEXT, email TEXT, company TEXT, plan_id INTEGER);
      CREATE TABLE plans AS SELECT 2 AS id, 'Team' AS name`);
    await server.connect("product", "sql", { url: db.url });
    await server.publish("rows", yaml);
    db.execute("INSERT INTO signups VALUES (1, 'Noor Haddad', 'noor@example.com', NULL, 2)");
    await server.ok("POST", "/zaps/rows/run", {});
    await server.waitForRuns({ status: "succeeded" }, 1);
    expect(await practiceOrg.records("Lead")).toMatchObject([
      { LastName: "Haddad", Description: "Plan: Team" },
    ]);
  },

  async "site-form-with-thanks"({ server, practiceOrg, yaml }) {
    const { webhook_url } = await server.publish("site", yaml);
    const body = await sample("site-form-with-thanks");
    await send("POST", webhook_url, { ...body, email: "spam@example.com", fax_number: "1" });
    expect((await send("POST", webhook_url, body)).text).toContain("<h1>Thank you, Noor</h1>");
    expect(await practiceOrg.records("Lead")).toMatchObject([{ LastName: "Haddad", Email: body.email }]);
  },

  async "tidy-and-score-lead"({ server, practiceOrg, yaml }) {
    const zap = await server.publish("score", yaml);
    const body = await sample("tidy-and-score-lead");
    await deliver(server, zap, body);
    await deliver(server, zap, { name: "kim", email: "kim@gmail.com", phone: "none", country: "Peru" });

    expect(await practiceOrg.records("Lead")).toMatchObject([
      {
        FirstName: "Greta",
        Phone: "+49 30 901820",
        NumberOfEmployees: 250,
        Rating: "Hot",
        Description: "Europe, score 80. We need 40 seats by March.",
      },
      { LastName: "Kim", Phone: "none", Rating: "Cold", Description: "Rest of the world, score 0." },
    ]);
  },

  async "route-by-territory"({ server, practiceOrg, yaml }) {
    const users = await practiceOrg.records("User");
    const [ines, tomas] = ["Sales User", "Integration User"].map((name) =>
      users.find(({ Name }) => Name === name),
    );
    const staffed = yaml
      .replace("ines@example.com", ines.Username)
      .replace(/(tomas|ravi)@example.com/g, tomas.Username);
    const zap = await server.publish("territory", staffed);
    const body = await sample("route-by-territory");
    for (const change of [
      {},
      { email: "bo@example.com" },
      {},
      { email: "cy@example.com", country: "Peru" },
    ]) {
      await deliver(server, zap, { ...body, ...change });
    }
    expect(await practiceOrg.records("Lead")).toMatchObject([
      { OwnerId: ines.Id, Description: "Lead 1 for Europe" },
      { OwnerId: tomas.Id },
      { OwnerId: ines.Id, Description: "Lead 3 for Europe" },
      { OwnerId: tomas.Id, Description: "Lead 1 for Anywhere else" },
    ]);
  },

  async "enquiry-to-person"({ server, practiceOrg, yaml }) {
    const zap = await server.publish("enquiry", yaml);
    const body = await sample("enquiry-to-person");
    await deliver(server, zap, { email: body.email.toUpperCase() });
    await deliver(server, zap, body);

    expect(await practiceOrg.records("Lead")).toMatchObject([
      { LastName: "Carvalho", Company: body.company },
    ]);
    expect(await practiceOrg.records("Task")).toMatchObject([
      {},
      { Description: expect.stringContaining(body.message) },
    ]);
  },

  async "attendee-list-to-leads"({ server, practiceOrg, yaml }) {
    const body = await sample("attendee-list-to-leads");
    body.attendees.unshift({ name: "Lee Wu", email: "no address" });
    await deliver(server, await server.publish("attendees", yaml), body);

    const names = (await practiceOrg.records("Lead")).map((lead) => lead.LastName);
    expect(names.toSorted()).toEqual(["Berg", "Okafor"]);
    expect(await practiceOrg.records("Task")).toMatchObject([{ Subject: "Add Lee Wu by hand" }]);
  },

  async "rate-by-size"({ server, yaml }) {
    await server.publish("rate", yaml);
    const steps = [
      { use: "sub_zap", with: { zap: "rate", inputs: { Employees: "{{ trigger.body.size }}" } } },
    ];
    const zap = await server.publish("caller", {
      name: "Caller",
      trigger: { use: "webhook.received" },
      steps,
    });
    const rating = async (size) => (await deliver(server, zap, { size })).steps[0].output.Rating;
    expect([await rating(350), await rating(12)]).toEqual(["Hot", "Warm"]);
  },

  async "find-then-notify"({ server, practiceOrg, yaml }) {
    const zap = await server.publish("call-back", yaml);
    const body = await sample("find-then-notify");
    await deliver(server, zap, body, "filtered");
    await practiceOrg.insert("Lead", { LastName: "Raman", Company: "Harbor", Email: body.email });
    await deliver(server, zap, body);

    const [lead] = await practiceOrg.records("Lead");
    expect(await practiceOrg.records("Task")).toMatchObject([
      { WhoId: lead.Id, OwnerId: lead.OwnerId, Subject: "Call Raman", Description: body.note },
    ]);
  },

  async "sign-up-to-chat"({ server, practiceOrg, sink, yaml }) {
    await server.connect("slack", "slack", { webhook_url: sink.url });
    const zap = await server.publish("sign-up", yaml);
    const body = await sample("sign-up-to-chat");
    await deliver(server, zap, body);
    await deliver(server, zap, { ...body, employees: 150 }, "filtered");

    expect(await practiceOrg.records("Lead")).toMatchObject([{ Email: body.email, NumberOfEmployees: 150 }]);
    const text = expect.stringMatching(/^New trial: Tomas Lindqvist of Fjord Freight\n\*Email:\* \S+@/);
    expect(sink.requests).toMatchObject([{ body: { text } }]);
  },

  async "won-deal-to-chat"({ server, practiceOrg, sink, yaml }) {
    const deal = { Name: "Fjord renewal", StageName: "Prospecting", CloseDate: "2027-03-25" };
    const { id } = await practiceOrg.insert("Opportunity", deal);
    await server.connect("teams", "teams", { webhook_url: sink.url });
    await server.publish("won", yaml);
    await practiceOrg.edit("Opportunity", id, { StageName: "Closed Won" });
    await server.waitForRun((await server.ok("POST", "/zaps/won/run")).runs[0]);

    expect(sink.requests.map(({ body }) => body.attachments[0].content)).toMatchObject([
      {
        body: [{ inlines: [{ text: "Won: Fjord renewal" }] }],
        actions: [{ url: `${practiceOrg.url}/${id}` }],
      },
    ]);
  },

  async "api-item-to-lead"({ server, practiceOrg, sink, yaml }) {
    const { item } = JSON.parse(await read("samples/api-item-to-lead.json"));
    const registrations = [{ id: 1, name: "Early Bird", email: "early@example.org" }];
    sink.answer(() => ({ body: { registrations } }));
    await server.connect("events", "http", { base_url: sink.url, token: "events-token" });
    await server.publish("registrations", yaml);
    registrations.push(item);
    await server.waitForRun((await server.ok("POST", "/zaps/registrations/run")).runs[0]);

    expect(await practiceOrg.records("Lead")).toMatchObject([{ Email: item.email, Company: item.company }]);
    expect(sink.requests.at(-1).headers.authorization).toBe("Bearer events-token");
  },

  async "schedule-to-task"({ server, practiceOrg, yaml }) {
    const zap = await server.publish("review", yaml);
    const inNewYork = { timeZone: "America/New_York", weekday: "long", hour: "numeric" } as const;
    expect(new Date(zap.next_run_at).toLocaleString("en-US", inNewYork)).toMatch(/^Monday,? 9\sAM$/);

    const run = await server.waitForRun((await server.ok("POST", "/zaps/review/run")).runs[0]);
    expect(await practiceOrg.records("Task")).toMatchObject([
      { Subject: "Review last week's new leads", ActivityDate: run.trigger.local_time.slice(0, 10) },
    ]);
  },

  async "audit-trail-alert"({ server, practiceOrg, sink, yaml }) {
    await server.connect("slack", "slack", { webhook_url: sink.url });
    await server.publish("audit", yaml);
    const [user] = await practiceOrg.records("User");
    const [group] = await practiceOrg.records("PermissionSetGroup");
    await practiceOrg.control("DELETE", "/fields/Lead/Seats__c");
    await practiceOrg.insert("PermissionSetAssignment", {
      AssigneeId: user.Id,
      PermissionSetGroupId: group.Id,
    });
    await server.ok("POST", "/zaps/audit/run");
    await server.waitForRuns({ status: "succeeded" }, 1);
    await server.waitForRuns({ status: "filtered" }, 1);

    const text = expect.stringMatching(/^Integration User changed Setup: .*Sales Operations: assigned to/);
    expect(sink.requests).toMatchObject([{ body: { text } }]);
  },

  async "new-hire-to-permission-set"({ server, practiceOrg, yaml }) {
    const zap = await server.publish("hire", yaml);
    const before = (await practiceOrg.records("PermissionSetAssignment")).length;
    const body = await sample("new-hire-to-permission-set");
    await deliver(server, zap, { email: "api@practice.example", department: "Support" }, "filtered");
    await deliver(server, zap, body);
    await deliver(server, zap, body);

    const user = (await practiceOrg.records("User")).find(({ Email }) => Email === body.email);
    const set = (await practiceOrg.records("PermissionSet")).find(({ Label }) => Label === "Lead Manager");
    expect((await practiceOrg.records("PermissionSetAssignment")).slice(before)).toMatchObject([
      { AssigneeId: user.Id, PermissionSetId: set.Id },
    ]);
  },

  async "follow-up-untouched-lead"({ server, practiceOrg, yaml }) {
    await server.publish("follow-up", yaml);
    const lead = (LastName) => practiceOrg.insert("Lead", { LastName, Company: "Harbor" });
    const [untouched, called] = [await lead("Raman"), await lead("Lee")];
    await server.ok("POST", "/zaps/follow-up/run");
    const runs = await server.waitForRuns({ status: "waiting" }, 2);
    await practiceOrg.edit("Lead", called.id, { Status: "Working - Contacted" });
    for (const { id } of runs) await stopWaiting(server, id);
    await server.waitForRuns({ status: "succeeded" }, 1);
    await server.waitForRuns({ status: "filtered" }, 1);

    expect(await practiceOrg.records("Task")).toMatchObject([
      { WhoId: untouched.id, Subject: "Follow up with Raman" },
    ]);
  },

  async "daily-lead-digest"({ server, practiceOrg, sink, yaml }) {
    await server.connect("team-chat", "slack", { webhook_url: sink.url });
    sink.answer({ body: "ok" });
    await server.publish("digest", yaml);
    for (const LastName of ["Raman", "Lee"])
      await practiceOrg.insert("Lead", { LastName, Company: "Harbor" });
    await server.ok("POST", "/zaps/digest/run");
    await stopWaiting(server, (await server.waitForRuns({ status: "waiting" }, 2))[0].id);
    await server.waitForRuns({ status: "succeeded" }, 2);

    expect(sink.requests).toHaveLength(1);
    for (const part of ["New leads: 2", "Raman, Harbor", "Lee, Harbor"])
      expect(sink.requests[0].text).toContain(part);
  },

  async "approve-partner-lead"({ server, practiceOrg, sink, yaml }) {
    await server.connect("team-chat", "slack", { webhook_url: sink.url });
    sink.answer({ body: "ok" });
    const run = await deliver(
      server,
      await server.publish("refer", yaml),
      await sample("approve-partner-lead"),
      "held",
    );
    await byLink(/http[^"]+approve#\w+/.exec(sink.requests[0].text)![0], "answer", {
      approved: true,
      by: "Bo",
    });
    await server.waitForRun(run.id);

    expect(await practiceOrg.records("Lead")).toMatchObject([
      { LastName: "Raman", Description: "Referred by Northwind Advisers. Approved by Bo." },
    ]);
  },

  async "weekly-pipeline-report"({ server, practiceOrg, yaml }) {
    for (const [StageName, Amount] of [
      ["Prospecting", 100.1],
      ["Prospecting", 0.2],
      ["Prospecting", null],
      ["Closed Won", 5],
    ]) {
      await practiceOrg.insert("Opportunity", {
        Name: "Deal",
        CloseDate: "2027-03-01",
        Probability: 10,
        StageName,
        Amount,
      });
    }
    const mail = await MailProvider.start();
    try {
      await server.connect("outbox", "smtp", mail.smtp());
      await server.publish("report", yaml);
      const run = await server.waitForRun((await server.ok("POST", "/zaps/report/run", {})).runs[0]);
      const { file, name } = run.steps[4].output.file;
      const csv = await download(server, `/runs/${run.id}/files/${file}`);
      expect(csv).toMatch(
        /"Stage[^"]*","Deals","Total","Weighted total"\r\n"Prospecting",3,100.3,10.03\r\n$/,
      );
      expect(mail.relay.messages).toMatchObject([{ raw: expect.stringContaining(name) }]);
    } finally {
      await mail.stop();
    }
  },

  async "email-reply"({ server, practiceOrg, yaml }) {
    const forward = (id) =>
      `From: bo@example.com\r\nSubject: Fwd: Pricing\r\nMessage-ID: <${id}@example.com>\r\n\r\nBegin forwarded message:` +
      "\r\n\r\nFrom: Ann Lee <ann@example.org>\r\nSubject: Pricing\r\n\r\nWhat do 40 seats cost?\r\n\r\nThanks,\r\nAnn\r\n";
    const mail = await MailProvider.start();
    try {
      await server.connect("sales-inbox", "imap", mail.dovecot.settings("sales"));
      await server.connect("outbox", "smtp", mail.smtp());
      await server.publish("reply", yaml);
      await mail.dovecot.deliver("sales", forward(1));
      await server.waitForRuns({ status: "succeeded" }, 1);
      await mail.dovecot.deliver("sales", forward(2));
      await server.waitForRuns({ status: "filtered" }, 1);
    } finally {
      await mail.stop();
    }
    expect(await practiceOrg.records("Lead")).toMatchObject([
      { LastName: "Lee", Email: "ann@example.org", Description: "What do 40 seats cost?" },
    ]);
    expect(mail.relay.messages).toMatchObject([
      { to: ["ann@example.org"], raw: expect.stringContaining("Subject: Re: Pricing") },
    ]);
  },

  async "email-to-lead"({ server, practiceOrg, yaml }) {
    const message = (subject) =>
      `From: Website <forms@example.com>\r\nTo: sales@example.com\r\nSubject: ${subject}\r\n\r\n` +
      "Name: Ann Lee\r\nEmail: Ann@Example.com\r\nCompany: Acme\r\nPhone: +1 202 555 0100\r\n";
    const mail = await Dovecot.start();
    try {
      await server.connect("sales-inbox", "imap", mail.settings("sales"));
      await server.publish("mail", yaml);
      await mail.deliver("sales", message("Lunch"));
      await mail.deliver("sales", message("New demo request"));
      await server.waitForRuns({ status: "succeeded" }, 1);
    } finally {
      await mail.stop();
    }
    expect(await practiceOrg.records("Lead")).toMatchObject([
      { FirstName: "Ann", LastName: "Lee", Email: "ann@example.com", Company: "Acme" },
    ]);
  },
};

for (const [slug, run] of Object.entries(examples)) {
  test(`${slug} does what it says`, async ({ server, practiceOrg, sink }) => {
    await server.connectOrg(practiceOrg);
    await run({ server, practiceOrg, sink, yaml: await read(`${slug}.yaml`) });
    // The mail server has stopped by now.
    if (slug.startsWith("email-")) return;
    for (const zap of (await server.ok("GET", "/zaps")).items) {
      expect(await server.ok("POST", `/zaps/${zap.slug}/check`)).toEqual({ misfits: [] });
    }
  });
}

/** These need a destination, and are run in its own spec. */
const ELSEWHERE = [
  "accounts-to-archive",
  "opportunities-to-search",
  "refresh-analytics-in-order",
  ...["archive", "dataset", "search", "splunk"].map((to) => `event-logs-to-${to}`),
];

test("every example passes `check` and is run", async () => {
  const files = (await readdir(join(ROOT, "examples"))).filter((name) => name.endsWith(".yaml"));
  expect(new Set(files)).toEqual(
    new Set([...Object.keys(examples), ...ELSEWHERE].map((slug) => `${slug}.yaml`)),
  );
  const checked = await leadwire(["check", "examples"]);
  expect(checked).toMatchObject({ code: 0, stdout: `No problems in ${files.length} zaps.\n` });
});
