import { answer, button, checkPage, deliver, expect, formToLead, rows, runStatus, test } from "./dashboard";

test("a connection is made, tested, edited without its secret, and deleted", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  const secret = page.getByLabel("Consumer secret");
  const settle = page.getByLabel("Wait before sending again");
  await page.goto(`${server.url}/connections`);
  await expect(page.getByRole("heading", { name: "No connections yet" })).toBeVisible();
  await checkPage(page, "connections-empty");
  await button(page, "New connection").click();
  await page.getByRole("button", { name: "Salesforce" }).waitFor();
  await checkPage(page, "connection-types");
  await page.getByRole("button", { name: "Salesforce" }).click();
  await expect(page.getByRole("heading", { name: "Make an app in your org" })).toBeVisible();
  await checkPage(page, "connection-guide");
  await page.getByLabel("Name", { exact: true }).fill("crm");
  await page.getByLabel("My Domain URL").fill(practiceOrg.url);
  await page.getByLabel("Consumer key").fill("practice");
  await secret.fill("a-wrong-secret");

  // A fault in a folded setting unfolds it.
  await page.getByText("More options").click();
  await settle.fill("soon");
  await page.getByText("More options").click();
  await answer(page, "Save and test");
  await expect(settle).toBeVisible();
  await expect(settle).toHaveAccessibleDescription(/soon/);

  await settle.clear();
  await answer(page, "Save and test");
  await expect(page.getByText("Saved, but the test failed")).toBeVisible();
  await expect(secret).toHaveAttribute("aria-invalid", "true");
  await checkPage(page, "connection-refused");
  await secret.fill("practice");
  await answer(page, "Save and test");
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await page.reload();
  await button(page, "Edit crm").click();
  await expect(secret).toBeEmpty();
  await page.getByText("More options").click();
  await settle.fill("15m");
  await answer(page, "Save and test");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect((await server.ok("GET", "/connections/crm")).settings.settle).toBe("15m");

  await page.reload();
  await button(page, "Test crm").click();
  const { ok, message } = await server.ok("POST", "/connections/crm/test");
  expect(ok).toBe(true);
  await expect(rows(page, "Connections")).toContainText(message.replaceAll("`", ""));
  await checkPage(page, "connections");

  await button(page, "Delete crm").click();
  await answer(page, "Delete");
  await expect(page.getByRole("heading", { name: "No connections yet" })).toBeVisible();
});

test("a mailbox is connected by keyboard, and the test names the wrong password", async ({
  dashboard: page,
  server,
  dovecot,
}) => {
  const { host, port, username, password } = dovecot.settings("sales");
  const { keyboard } = page;
  await page.goto(`${server.url}/connections`);
  await button(page, "New connection").press("Enter");
  await page.getByRole("button", { name: "Email (IMAP)" }).press("Enter");
  await expect(page.getByLabel("Provider")).toBeFocused();
  for (const typed of [host, "None", String(port), username, "wrong"]) {
    await keyboard.press("Tab");
    await keyboard.type(typed);
  }
  await keyboard.press("Enter");
  const passwordBox = page.getByLabel("Password", { exact: true });
  await expect(passwordBox).toHaveAttribute("aria-invalid", "true");
  await expect(passwordBox).toBeFocused();

  await keyboard.press("ControlOrMeta+a");
  await keyboard.type(password);
  await keyboard.press("Enter");
  await expect(rows(page, "Connections")).toContainText("INBOX holds 0 messages");
});

test("a provider fills in its server", async ({ dashboard: page, server }) => {
  await page.goto(`${server.url}/connections`);
  await button(page, "New connection").click();
  await page.getByRole("button", { name: "Email (IMAP)" }).click();
  await page.getByLabel("Provider").selectOption("Gmail, with an app password");
  await expect(page.getByRole("heading", { name: "Make an app password" })).toBeVisible();
  await checkPage(page, "connection-gmail");
  await page.getByText("More options").click();
  await expect(page.getByLabel("Mail server")).toHaveValue("imap.gmail.com");
  await page.getByLabel("Provider").selectOption("Any mail server");
  await expect(page.getByLabel("Mail server")).toBeEmpty();
});

test("a new connection never replaces one of the same name", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  await page.goto(`${server.url}/connections`);
  await button(page, "New connection").click();
  await page.getByRole("button", { name: "Email (IMAP)" }).click();
  await page.getByLabel("Mail server").fill("127.0.0.1");
  for (const label of ["Name", "Username", "Password"]) {
    await page.getByLabel(label, { exact: true }).fill("crm");
  }
  await answer(page, "Save and test");
  await expect(page.getByRole("alert")).toContainText("There is already a connection called “crm”.");
  expect((await server.ok("GET", "/connections/crm")).type).toBe("salesforce");
});

test("mending a refused connection releases the run that it held", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg, { client_secret: "a-wrong-secret" });
  const zap = await server.publish("form", formToLead("Northwind"));
  await page.goto(`${server.url}/runs/${await deliver(server, zap, { name: "Ann Berg" })}`);
  await page.getByRole("link", { name: "Reconnect" }).click();
  await expect(rows(page, "Connections")).toContainText("Runs are waiting");

  await button(page, "Edit crm").click();
  await page.getByLabel("Consumer secret").fill("practice");
  await answer(page, "Save and test");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.goBack();
  await expect(runStatus(page)).toHaveText("Succeeded");
});
