import { approval, digest } from "../support/waits";
import { hookZap, post } from "../support/zaps";
import { ADMIN, button, checkPage, expect, region, runStatus, test } from "./dashboard";
import { box, choice, expectSaved, openStep } from "./forms";

test.use({ timezoneId: "Europe/Berlin", locale: "en-GB" });

test("an approver answers by the link without an account, and an admin in the inbox", async ({
  dashboard: page,
  server,
  sink,
}) => {
  const details = { Company: "{{ trigger.body.company }}", Seats: 40 };
  const deliver = await hookZap(server, [approval(sink.url, { details })]);
  const [first] = await deliver({ name: "Ann Lee", company: "<b>Acme</b>" });
  const [{ body }] = await sink.waitFor(1);
  const [second] = await deliver({ name: "Bo Chen", company: "Fjord" });
  await server.waitForRun(second, "held");

  await page.goto(`${server.url}/inbox`);
  await page.getByRole("link", { name: "2 runs: Waiting for approval" }).click();
  const question = region(page, "Approve or reject");
  await expect(question).toContainText("Accept Bo Chen?");
  await checkPage(page, "approval-inbox");
  await box(page, "Comment").fill("A competitor");
  await button(question, "Reject").click();
  await expect(question).toContainText("Accept Ann Lee?");
  await page.goto(`${server.url}/runs/${second}`);
  await expect(region(page, "Approval")).toContainText(`${ADMIN.email} rejected it.`);
  await checkPage(page, "approval-rejected");

  await page.context().clearCookies();
  await page.goto(body.link);
  await expect(page.getByText("<b>Acme</b>")).toBeVisible();
  await box(page, "Your name").fill("Cy");
  await page.keyboard.press("Enter");
  await checkPage(page, "approval-link");
  await server.waitForRun(first, "held");
  await button(page, "Approve").click();
  await expect(page.getByText("Approved by Cy")).toBeVisible();
  await server.waitForRun(first);
});

test("waits are set up by clicks, and a digest is released by hand", async ({
  dashboard: page,
  server,
  sink,
}) => {
  const [saved, timezone] = [expectSaved(server), "Europe/Berlin"];
  await openStep(page, server, { use: "delay" }, { name: "Ann" });
  await box(page, "For").fill("2");
  await choice(page, "Unit of For").selectOption("days");
  await page.getByRole("checkbox", { name: "Then wait for business hours" }).check();
  await saved.toEqual({ for: "2d", business_hours: {}, timezone });
  await button(page, "Friday").click();
  const business_hours = { days: ["mon", "tue", "wed", "thu"] };
  await checkPage(page, "delay-form");
  await choice(page, "Wait").selectOption("Until business hours");
  await saved.toEqual({ business_hours, timezone });

  await openStep(page, server, { use: "approval", with: { question: "Accept?" } });
  await checkPage(page, "approval-form");
  await button(page, "Add a step that sends the link").click();
  await page.getByRole("option", { name: "Post to Slack" }).click();
  await expect
    .poll(async () => (await server.ok("GET", "/zaps/form")).draft.steps[0].steps)
    .toMatchObject([{ with: { links: { "Approve or reject": "{{ steps.step.url }}" } } }]);
  await checkPage(page, "approval-message");

  await openStep(page, server, { use: "digest", with: { entry: "{{ trigger.body.name }}" } });
  await choice(page, "Release").selectOption("Whichever of the two comes first");
  await box(page, "Number of entries").fill("20");
  await choice(page, "Repeat").selectOption("Every weekday");
  await saved.toEqual({ entry: "{{ trigger.body.name }}", count: 20, cron: "0 9 * * mon-fri", timezone });
  await expect(page.getByRole("list", { name: "Next runs" })).toContainText("09:00");
  await checkPage(page, "digest-form");

  const deliver = await hookZap(server, [digest({ count: 20 }), post(sink.url)]);
  const [id] = await deliver({ name: "Ann" });
  await server.waitForRun(id, "waiting");
  await deliver({ name: "Bo" });
  await server.waitForRuns({ status: "waiting" }, 2);
  await page.goto(`${server.url}/runs/${id}`);
  await expect(runStatus(page)).toHaveText("Waiting");
  await checkPage(page, "digest-waiting");
  await button(page, "Release the digest now").click();
  await page.getByRole("link", { name: "Open the run that has the digest" }).click();
  await expect(region(page, "Digest")).toContainText("2 entries");
});
