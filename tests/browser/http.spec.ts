import { serveOAuth } from "../support/web";
import { answer, button, checkPage, expect, test } from "./dashboard";
import { box, choice, expectSaved, insertField, openStep } from "./forms";

test("a request gets a connection by signing in, and can do without it", async ({
  dashboard: page,
  server,
  sink,
}) => {
  serveOAuth(sink);
  await openStep(page, server, { use: "http.request", with: { url: "/contacts" } });
  await button(page, "New connection").click();
  await page.getByLabel("How to sign in").selectOption({ label: "OAuth 2: sign in with a browser" });
  await page.getByLabel("Base URL").fill(sink.url);
  await page.getByLabel("Client ID").fill("app");
  await page.getByLabel("Client secret").fill("app-secret");
  await page.getByLabel("Authorization URL").fill(`${sink.url}/authorize`);
  await page.getByLabel("Token URL").fill(`${sink.url}/token`);
  await checkPage(page, "http-connection");
  await answer(page, "Sign in to Web service");
  const connection = page.getByRole("combobox", { name: /^Connection/ });
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(connection).toHaveValue("web-service");

  await page.getByRole("button", { name: "More options" }).click();
  await choice(page, "Next page by").selectOption({ label: "Page number" });
  await expectSaved(server).toEqual({ url: "/contacts", paging: { by: "page" } });
  await checkPage(page, "http-request");
  await connection.selectOption({ label: "None" });
  await expect(box(page, "URL")).toHaveAccessibleDescription(/choose a connection/);
});

test("a Slack message is connected and written with clicks", async ({ dashboard: page, server, sink }) => {
  await openStep(
    page,
    server,
    { use: "slack.post_message", with: { fields: { Seats: "12" } } },
    { company: "R&D <Labs>" },
  );
  await button(page, "New connection").click();
  await page.getByLabel("Webhook URL").fill(sink.url);
  await checkPage(page, "slack-connection");
  await answer(page, "Save and test");
  await insertField(page, "Message", "company");
  await expectSaved(server).toMatchObject({ text: "{{ trigger.body.company }}" });
  await expect(box(page, "Message")).toHaveAccessibleDescription("R&D <Labs>");
  await checkPage(page, "slack-message");
});
