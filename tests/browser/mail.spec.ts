import type { Locator } from "@playwright/test";
import { mailFixtures, type MailProvider } from "../support/mail";
import { answer, button, checkPage, expect, region, rows, test as base } from "./dashboard";
import { edit, openCard, saved, storedDraft } from "./editor";

const test = base.extend<{ mail: MailProvider; mailConfig: string }>(mailFixtures);

/** By keyboard. */
async function select(box: Locator, value: string) {
  await box.focus();
  await box.evaluate((area: HTMLTextAreaElement, text) => {
    area.setSelectionRange(area.value.indexOf(text), area.value.indexOf(text));
  }, value);
  for (const _ of value) await box.press("Shift+ArrowRight");
}

test("Microsoft 365 is connected by its guide", async ({ dashboard: page, server, mail }) => {
  await page.goto(`${server.url}/connections`);
  await button(page, "New connection").click();
  await page.getByRole("button", { name: "Email (IMAP)" }).click();
  await page.getByLabel("Mail server").fill("typed.example.com");
  await page.getByLabel("Provider").selectOption("Microsoft 365");
  await checkPage(page, "connection-microsoft");

  const { host, port, username } = mail.dovecot.settings("sales@example.com");
  const app = mail.tokens.settings("microsoft");
  await page.getByText("More options").click();
  await expect(page.getByLabel("Mail server")).toBeEmpty();
  await page.getByLabel("Encryption").selectOption("None");
  for (const [label, value] of Object.entries({
    "Client ID": app.client_id,
    "Client secret": app.client_secret,
    Username: username,
    "Mail server": host,
    Port: String(port),
    "Sign-in URL": app.authorize_url!,
    "Token URL": app.token_url,
  }))
    await page.getByLabel(label, { exact: true }).fill(value);
  await answer(page, "Sign in to Microsoft");
  await expect(rows(page, "Connections")).toContainText("INBOX holds 0 messages");
  await expect(rows(page, "Connections")).toContainText("outlook");
});

test("a highlighted value becomes a field, and a reply is tested", async ({
  dashboard: page,
  server,
  mail,
}) => {
  for (const [name, sentence] of [
    ["Cy Young", "asks for a valuation."],
    ["Bo Ek", "is interested in The Old Mill and would like a viewing."],
    ["Ann Lee", "is interested in 12 Oak Street and would like a viewing."],
  ]) {
    const headers = `From: portal@example.com\r\nSubject: Enquiry from ${name}\r\nMessage-ID: <${name![0]}@example.com>`;
    await mail.dovecot.deliver("sales", `${headers}\r\n\r\nHello,\r\n\r\n${name} ${sentence}\r\n`);
  }
  await server.connect("inbox", "imap", mail.dovecot.settings("sales"));
  await server.connect("outbox", "smtp", mail.smtp());
  const reply = {
    to: "{{ trigger.from }}",
    subject: "{{ trigger.subject }}",
    thread: "{{ trigger.thread }}",
  };
  await edit(page, server, {
    name: "Viewings",
    trigger: { use: "email.received", connection: "inbox", with: { subject_contains: "Enquiry" } },
    steps: [
      {
        use: "email.send",
        connection: "outbox",
        with: { ...reply, body: "About {{ trigger.fields.Place }}" },
      },
    ],
  });
  await button(page, "Highlight a value").click();
  await select(page.getByRole("textbox", { name: "Body" }), "12 Oak Street");
  const findings = page.getByRole("table", { name: "What the rule finds" }).getByRole("cell");
  await expect(findings).toHaveText(["12 Oak Street", "The Old Mill", "Not found"]);
  await page.getByLabel("Name of the field").fill("Place");
  await expect(page.locator("mark")).toHaveText("12 Oak Street");
  await checkPage(page, "mail-rule");
  await answer(page, "Add the field");
  await expect(region(page, "Rules for fields")).toContainText("interested in");
  await expect(region(page, "Sample")).toContainText("Place");
  await saved(page);
  expect((await storedDraft(server)).trigger.with.rules).toMatchObject([{ name: "Place" }]);

  const step = await openCard(page, "Step 1: Send an email");
  await step.getByRole("button", { name: /^Test/ }).first().click();
  await expect(step).toContainText("send a reply to portal@example.com");
  await expect(step).toContainText("About 12 Oak Street");
  expect(mail.relay.messages).toEqual([]);
});
