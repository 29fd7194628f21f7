import { expect, type Server } from "../support/fixtures";
import { test as base } from "../support/mail";
import { hookZap } from "../support/zaps";

const test = base.extend({
  server: async ({ server, mail }, use) => {
    await server.connect("outbox", "smtp", { ...mail.smtp(), from: "Acme Sales <sales@example.com>" });
    await use(server);
  },
});

function sendStep(settings = {}) {
  const usual = { to: "{{ trigger.body.to }}", subject: "Welcome", body: "Hello" };
  return { id: "mail", use: "email.send", connection: "outbox", with: { ...usual, ...settings } };
}

async function sender(server: Server, settings = {}) {
  const deliver = await hookZap(server, [sendStep(settings)]);
  return async (body: object = { to: "ann@example.org" }, status = "succeeded") =>
    server.waitForRun((await deliver(body))[0]!, status);
}

/** Watches a user's mailbox, so that a test sees an email as the trigger reads it. */
async function watch(server: Server, mail, user: string, steps: object[], settings = {}) {
  await server.connect(user, "imap", mail.dovecot.settings(user));
  const trigger = { use: "email.received", connection: user, with: settings };
  await server.publish(user, { name: user, trigger, steps });
}

async function received(server: Server, mail, raw: string) {
  const anything = { use: "filter", with: { all: [{ left: "x", op: "is_not_empty" }] } };
  await watch(server, mail, "reader", [anything], { include_automatic: true });
  await mail.dovecot.deliver("reader", raw);
  await server.ok("POST", "/zaps/reader/run", {});
  const [{ id }] = await server.waitForRuns({ zap: "reader" }, 1);
  return (await server.ok("GET", `/runs/${id}`)).trigger;
}

test("an email arrives as it was written, and values stay text", async ({ server, mail }) => {
  const send = await sender(server, {
    subject: "Hello =?utf-8?q?x?= {{ trigger.body.name }}",
    body: "{{ trigger.body.note }}",
    html: "<p>{{ trigger.body.name }}</p>",
    cc: '"Lee, Zoë (Sales)" <zoe@bücher.example>; ANN@example.org',
    bcc: "boss@example.com <boss@example.com>",
    reply_to: "{{ trigger.body.owner }}",
  });
  const name = "<b>Åsa</b>\r\nBcc: other@example.net";
  const note = `One\n.\n..two\nMAIL FROM:<x@example.net>\n${"é".repeat(1200)}`;
  const owner = { name: 'Bo "B" Ek', address: "bo@example.com" };
  const run = await send({ to: "Ann Lee <ann@example.org>", name, note, owner });

  const to = ["ann@example.org", "zoe@xn--bcher-kva.example", "boss@example.com"];
  expect(mail.relay.messages).toMatchObject([{ from: "sales@example.com", to }]);
  expect(run.steps[0].output.recipients).toEqual(to);
  const { raw } = mail.relay.messages[0]!;
  expect(raw).toContain("with ESMTPSA");
  expect(raw).not.toContain("boss@");
  const email = await received(server, mail, raw);
  expect(email).toMatchObject({
    from: { name: "Acme Sales", address: "sales@example.com" },
    to: [{ name: "Ann Lee", address: "ann@example.org" }],
    cc: [{ name: "Lee, Zoë (Sales)" }, { name: null }],
    reply_to: owner,
    subject: "Hello =?utf-8?q?x?= <b>Åsa</b> Bcc: other@example.net",
    message_id: run.steps[0].output.message_id,
    html: expect.stringContaining("<p>&lt;b&gt;Åsa"),
  });
  expect(email.text.trimEnd()).toBe(note);
});

test("a reply stays in its thread, with the attachments byte for byte, and starts no loop", async ({
  server,
  mail,
}) => {
  const reply = sendStep({
    to: "{{ trigger.original_sender }}",
    subject: "{{ trigger.subject }}",
    thread: "{{ trigger.thread }}",
    files: "{{ trigger.attachments }}",
  });
  await watch(server, mail, "sales", [reply]);
  const content = Buffer.from("a;b\n\xe9;\0\r", "latin1").toString("base64");
  await mail.dovecot.deliver(
    "sales",
    "From: Ann Lee <ann@example.org>\r\nSubject: Prices\r\nMessage-ID: <2@example.org>\r\n" +
      "References: <0@example.org>\r\n <1@example.com>\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n" +
      "--b\r\n\r\nSee the file.\r\n--b\r\nContent-Type: text/csv\r\nContent-Transfer-Encoding: base64\r\n" +
      `Content-Disposition: attachment; filename*=utf-8''Gr%C3%B6%C3%9Fe.csv\r\n\r\n${content}\r\n--b--\r\n`,
  );
  await server.ok("POST", "/zaps/sales/run", {});
  await server.waitForRuns({ status: "succeeded" }, 1);

  const { raw, to } = mail.relay.messages[0]!;
  expect(to).toEqual(["ann@example.org"]);
  expect(raw).toContain("In-Reply-To: <2@example.org>\r\n");
  expect(raw).toContain("References: <0@example.org> <1@example.com> <2@example.org>\r\n");
  expect(raw).toContain(`\r\n${content}\r\n`);
  await mail.dovecot.deliver("sales", raw);
  await server.ok("POST", "/zaps/sales/run", {});
  const [own] = await server.waitForRuns({ status: "filtered" }, 1);
  expect(own.reason).toContain("one that a zap sent");
  expect((await server.ok("GET", `/runs/${own.id}`)).trigger).toMatchObject({
    subject: "Re: Prices",
    attachments: [{ name: "Größe.csv", content_type: "text/csv", size: 8 }],
  });
  expect(mail.relay.messages).toHaveLength(1);
});

test("a lone carriage return or a null in a value does not reach the server", async ({ server, mail }) => {
  const send = await sender(server, { body: "{{ trigger.body.note }}", html: "{{ trigger.body.note }}" });
  await send({ to: "ann@example.org", note: "One\rtw\0o" });
  const { raw } = mail.relay.messages[0]!;
  expect(raw).toContain("One\r\ntwo");
  expect(raw.replaceAll("\r\n", "")).not.toContain("\r");
});

test("bad input fails its run with the cause, and sends nothing", async ({ server, mail }) => {
  const send = await sender(server, {
    files: "{{ trigger.body.files }}",
    thread: "{{ trigger.body.thread }}",
  });
  const to = "ann@example.org";
  for (const [body, words] of [
    [{ to: "" }, "To"],
    [{ to: "ann at example.org" }, "not an email address"],
    [{ to: "ann@example" }, "not an email address"],
    [{ to: "ann@example.org bo@example.org" }, "not an email address"],
    [{ to: "Ann <ann@example.org> Bo <bo@example.org>" }, "not an email address"],
    [{ to: { name: "Ann Lee", address: null } }, "not an email address"],
    [{ to: Array.from({ length: 101 }, (_, n) => `p${n}@example.org`) }, "at most 100 people"],
    [{ to: "åsa@example.org" }, "only plain letters"],
    [{ to, files: "brief.pdf" }, "not a file"],
    [{ to, files: { name: "brief.pdf", file: "0".repeat(32) } }, "“brief.pdf” cannot be attached"],
    [{ to, thread: "the last email" }, "not a conversation"],
  ] as const) {
    expect((await send(body, "failed")).reason).toContain(words);
  }
  expect(mail.relay.messages).toEqual([]);
});

test("one refused address sends to nobody, so a re-run repeats nothing", async ({ server, mail }) => {
  const send = await sender(server, { cc: "gone@example.org" });
  mail.relay.refusals.set("gone@example.org", "550 5.1.1 No such user");
  const run = await send(undefined, "failed");
  expect(run.steps[0].error).toMatchObject({ code: "RECIPIENT_REFUSED", value: "gone@example.org" });
  expect(mail.relay.messages).toEqual([]);

  mail.relay.refusals.clear();
  const { id } = await server.ok("POST", `/runs/${run.id}/rerun`, {});
  await server.waitForRun(id);
  await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`, { from: "start" })).id);
  expect(mail.relay.messages).toHaveLength(1);
});

test("an email that is put off is sent later, once, and holds up no other", async ({ server, mail }) => {
  const send = await sender(server);
  mail.relay.refusals.set("full@example.org", "452 4.2.2 Mailbox full");
  const run = await send({ to: "full@example.org" }, "waiting");
  await send();
  mail.relay.refusals.clear();
  await server.waitForRun(run.id);
  expect(mail.relay.messages.map(({ to }) => to)).toEqual([["ann@example.org"], ["full@example.org"]]);
});

test("an email that the server takes back at its end is sent again by itself", async ({ server, mail }) => {
  const send = await sender(server);
  mail.relay.verdict = "451 4.7.0 Try again later";
  const run = await send(undefined, "waiting");
  mail.relay.verdict = "take";
  await server.waitForRun(run.id);
  mail.relay.verdict = "554 5.7.1 Looks like spam";
  expect((await send(undefined, "failed")).reason).toContain("Looks like spam");
  expect(mail.relay.messages).toHaveLength(1);
});

test("a lost verdict holds the run for a person", async ({ server, mail }) => {
  const send = await sender(server);
  mail.relay.verdict = "hang up";
  const run = await send(undefined, "held");
  const [, id] = /Message-ID: <(.*)>/.exec(mail.relay.messages[0]!.raw)!;
  expect(run.reason).toContain(id);
  expect(run.takes_record).toBe(false);

  mail.relay.verdict = "take";
  await server.ok("POST", `/runs/${run.id}/resolve`, { action: "send_again" });
  expect((await server.waitForRun(run.id)).steps[0].output.message_id).toBe(id);
  expect(mail.relay.messages).toHaveLength(2);
});

test("kill -9 while the server has the email never sends it twice", async ({ server, mail }) => {
  const send = await sender(server);
  mail.relay.verdict = "silence";
  const deliver = await hookZap(server, [sendStep()]);
  const [id] = await deliver({ to: "first@example.org" });
  await expect.poll(() => mail.relay.messages.length).toBe(1);
  await server.kill();
  mail.relay.verdict = "take";
  await server.start();
  await server.waitForRun(id!, "held");
  await send();
  await server.ok("POST", `/runs/${id}/resolve`, { action: "adopt" });
  await server.waitForRun(id!);
  expect(mail.relay.messages.map(({ to }) => to)).toEqual([["first@example.org"], ["ann@example.org"]]);
});

test("a wrong password or certificate keeps the emails until it is mended", async ({ server, mail }) => {
  const send = await sender(server);
  const check = () => server.ok("POST", "/connections/outbox/test");
  expect(await check()).toMatchObject({ ok: true, message: expect.stringContaining("sales@example.com") });
  await server.connect("outbox", "smtp", { ...mail.smtp(), ca_certificate: undefined });
  expect((await check()).message).toContain("is not trusted");
  const first = await send(undefined, "waiting");
  await server.connect("outbox", "smtp", mail.smtp());
  await server.waitForRun(first.id);

  await server.connect("outbox", "smtp", { ...mail.smtp(), password: "wrong" });
  const second = await send(undefined, "held");
  expect(second.reason).toContain("or its password");

  await server.connect("outbox", "smtp", mail.smtp());
  await server.waitForRun(second.id);
  expect(mail.relay.messages).toHaveLength(2);
});

test("a dry test shows the email and sends nothing", async ({ server, mail }) => {
  await server.ok("PUT", "/zaps/zap", {
    name: "Zap",
    trigger: { use: "webhook.received" },
    steps: [sendStep()],
  });
  const trigger = { body: { to: "ann@example.org" } };
  await server.ok("PUT", "/zaps/zap/sample", { origin: "typed", label: "Ann", trigger });
  const tested = JSON.stringify(await server.ok("POST", "/zaps/zap/test", {}));
  expect(tested).toContain("Send an email to ann@example.org");
  expect(tested).toContain("Acme Sales <sales@example.com>");
  expect(mail.relay.messages).toEqual([]);
});

test("a relay needs no sign-in, and is refused if it cannot encrypt", async ({ server, mail }) => {
  const relay = { host: "127.0.0.1", port: mail.relay.port, from: "sales@example.com" };
  await server.ok("DELETE", "/connections/outbox");
  await server.connect("outbox", "smtp", { ...relay, security: "none" });
  await (
    await sender(server)
  )();
  expect(mail.relay.messages).toHaveLength(1);
  await server.connect("outbox", "smtp", relay);
  expect((await server.ok("POST", "/connections/outbox/test")).message).toContain("refuses STARTTLS");
});

test.describe("a server with only LOGIN and a small limit", () => {
  test.use({ mailConfig: "auth_mechanisms = login xoauth2\nsubmission_max_mail_size = 4k" });

  test("takes a small email, and a large one fails with both sizes", async ({ server, mail }) => {
    const send = await sender(server, { body: "{{ trigger.body.note }}" });
    await send();
    const run = await send({ to: "ann@example.org", note: "word ".repeat(2000) }, "failed");
    expect(run.reason).toMatch(/is 1\d KB as it is sent, and the mail server takes 4 KB/);
    expect(mail.relay.messages).toHaveLength(1);
  });
});
