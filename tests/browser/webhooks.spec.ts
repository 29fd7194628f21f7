import { send } from "../support/fixtures";
import { button, checkPage, expect, region, relay, test } from "./dashboard";
import { edit, saved, storedDraft } from "./editor";
import { choice, pick } from "./forms";

test("an admin picks a sender, and sees what its URL has refused", async ({
  dashboard: page,
  server,
  sink,
}) => {
  const { webhook_url } = await edit(page, server, relay(sink.url), "?step=trigger");
  const settings = async () => (await storedDraft(server)).trigger.with;
  await button(page, "More options").click();
  await choice(page, "Sender").click();
  await pick(page, "Another sender (HMAC)");
  await page.getByLabel("Header", { exact: true }).fill("X-Proof");
  await checkPage(page, "webhook-hmac");
  await choice(page, "Sender").click();
  await pick(page, "Typeform");
  await expect(page.getByLabel("Header", { exact: true })).toBeHidden();
  await page.getByLabel("Secret").fill("example-key");
  await expect
    .poll(settings)
    .toEqual({ signature: { scheme: "typeform", secret: expect.stringMatching(/^secret:/) } });
  await saved(page);
  await server.ok("POST", "/zaps/zap/publish");

  for (const _ of [1, 2]) await send("POST", webhook_url, {});
  await page.goto(server.url);
  await checkPage(page, "webhook-refused-home");
  await region(page, "Needs attention").getByRole("link", { name: "2 deliveries refused" }).click();
  await expect(page.getByText("The request has no typeform-signature header.")).toBeVisible();
  await checkPage(page, "webhook-refused");
  await button(page, "Dismiss").click();
  await expect(page.getByText("deliveries refused")).toHaveCount(0);

  await page.goto(`${server.url}/zaps/zap?step=trigger`);
  await button(page, "More options (1 set)").click();
  await button(page, "Remove Signature").click();
  await expect.poll(async () => (await settings())?.signature).toBeUndefined();
});

test("the form that the editor offers posts from a site, and its visitor is thanked", async ({
  dashboard: page,
  server,
  sink,
}) => {
  const form = { honeypot: "website", allowed_origins: [sink.url] };
  const zap = { ...relay(sink.url), trigger: { use: "webhook.received", with: { form } } };
  await server.publish("zap", zap);
  await edit(page, server, zap, "?step=trigger");
  const html = await page.getByLabel("Or paste a form into your site").inputValue();
  await page.route(sink.url, (route) => route.fulfill({ contentType: "text/html", body: html }));
  await page.goto(sink.url);
  await page.getByLabel("Name").fill("Zoë Ng");
  await page.getByLabel("Email").fill("zoe@example.com");
  await button(page, "Send").click();
  await expect(page.getByRole("heading")).toHaveText("Thank you");
  const [run] = await server.waitForRuns({ status: "succeeded" }, 1);
  expect((await server.waitForRun(run.id)).trigger.body).toMatchObject({ name: "Zoë Ng", website: "" });
});
