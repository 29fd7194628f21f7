import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/fixtures";
import { button, checkPage, expect, region, test } from "./dashboard";
import { formMail, holdRequests, standing, storedDraft } from "./editor";

const enquiry = (name, email, organisation) =>
  formMail(`Website enquiry from ${name}`, {
    "Your name": name,
    "e-mail": email,
    organisation,
    "Your message": "Please call me.",
  });

test("an email-to-lead zap is published in at most 8 clicks, with nothing typed", async ({
  dashboard: page,
  server,
  practiceOrg,
  dovecot,
}) => {
  await server.connectOrg(practiceOrg, {}, "production");
  await server.connect("mailbox", "imap", dovecot.settings("sales"));
  await dovecot.deliver("sales", enquiry("Maya Okafor", "maya@example.com", "Northwind Labs"));
  const input: string[] = [];
  await page.exposeFunction("noteInput", (type) => input.push(type));
  await page.addInitScript(() => {
    for (const type of ["pointerdown", "keydown"])
      addEventListener(type, () => window["noteInput"](type), true);
  });

  await page.goto(server.url);
  await page.getByRole("link", { name: "New zap" }).click();
  await button(page, "Email to lead").click();
  await expect(page.getByRole("radio", { name: "Maya Okafor" })).toBeChecked();
  await checkPage(page, "editor-email");
  await button(page, "Only with “Website enquiry from” in the subject").click();
  await button(page, "Create a lead").click();
  await expect(region(page, "Proposed mapping")).toContainText("Northwind Labs");
  await checkPage(page, "editor-proposal");
  await page.getByRole("button", { name: /^Map \d+ fields$/ }).click();
  await button(page, "Publish").click();
  await expect(standing(page)).toHaveText("Published as version 1");
  expect(input).toEqual(Array(6).fill("pointerdown"));

  await dovecot.deliver("sales", formMail("Lunch", { Where: "The canteen", When: "Noon" }));
  await dovecot.deliver("sales", enquiry("Jonas van der Berg", "jonas@example.org", "Polder Freight"));
  await server.waitForRuns({ status: "succeeded" }, 1);
  expect(await practiceOrg.records("Lead")).toMatchObject([
    { FirstName: "Jonas", LastName: "van der Berg", Email: "jonas@example.org", Company: "Polder Freight" },
  ]);
  expect(await server.runs()).toHaveLength(1);
});

test("an example's mapping is not published unseen over mail that it does not fit", async ({
  dashboard: page,
  server,
  practiceOrg,
  dovecot,
}) => {
  await server.connectOrg(practiceOrg);
  await server.connect("mailbox", "imap", dovecot.settings("sales"));
  await dovecot.deliver("sales", enquiry("Maya Okafor", "maya@example.com", "Northwind Labs"));
  await page.goto(`${server.url}/zaps/new`);
  await button(page, "Email to lead").click();
  await button(page, "Publish").click();
  await expect(page.getByRole("dialog")).toContainText(/other names for .*Company/);
  await checkPage(page, "editor-doubts");
  await page.getByRole("dialog").getByRole("button", { name: "Create a lead" }).click();
  await expect(region(page, "Proposed mapping")).toBeVisible();
  expect(await server.ok("GET", "/zaps/email-to-lead")).toMatchObject({ state: "draft" });
});

test.describe(() => {
  test.use({ timezoneId: "Europe/Oslo" });

  test("each file in examples/ makes a draft with this person's connections", async ({
    dashboard: page,
    server,
    practiceOrg,
    dovecot,
  }) => {
    // It opens the editor once for each example.
    test.slow();
    await server.connectOrg(practiceOrg, {}, "production");
    await server.connect("mailbox", "imap", dovecot.settings("sales"));
    for (const file of readdirSync(join(ROOT, "examples")).filter((name) => name.endsWith(".yaml"))) {
      const name = /^name: (.*)/m.exec(readFileSync(join(ROOT, "examples", file), "utf8"))![1];
      await page.goto(`${server.url}/zaps/new`);
      await button(page, name).click();
      await expect(standing(page)).toHaveText("Saved, not published yet");
      const { problems, draft } = await server.ok("GET", new URL(page.url()).pathname);
      // Only a placeholder address or owner, or a connection that this person lacks, is left to fill in.
      const left = problems.filter(({ pointer }) => {
        if (pointer.endsWith("/with/owners")) return false;
        const [, owner, part] = /^(.*?)\/(with\/url|connection)$/.exec(pointer) ?? [];
        const { use } =
          owner
            ?.split("/")
            .slice(1)
            .reduce((inner, key) => inner[key], draft) ?? {};
        return !(
          part === "connection" ? /^(slack|teams|email\.send|archive|search_index|splunk|sql)/ : /^http\./
        ).test(use);
      });
      expect(left, file).toEqual([]);
      await expect(page.locator(".step-card[data-open] > header")).toContainText(
        problems.length > 0 ? "problem" : "Trigger",
      );
    }
    expect((await storedDraft(server, "weekly-lead-review")).trigger.with.timezone).toBe("Europe/Oslo");
  });
});

test("among several connections none is guessed", async ({ dashboard: page, server, practiceOrg }) => {
  await server.connectOrg(practiceOrg, {}, "production");
  await server.connectOrg(practiceOrg, {}, "sandbox");
  await page.goto(`${server.url}/zaps/new`);
  await button(page, "Web form to lead").click();
  await expect(page.getByText("Choose a connection.")).toBeVisible();
  await page.getByLabel("Connection", { exact: true }).selectOption("sandbox");
  await expect
    .poll(async () => (await storedDraft(server, "web-form-to-lead")).steps[1].connection)
    .toBe("sandbox");
});

test("the gallery loads, says when it cannot make a zap, and starts from scratch", async ({
  dashboard: page,
  server,
}) => {
  await server.ok("PUT", "/zaps/untitled-zap", { name: "Untitled zap" });
  const release = await holdRequests(page, "GET", "**/api/v1/catalog");
  await page.goto(`${server.url}/zaps/new`);
  await expect(page.getByRole("heading", { name: "New zap" })).toBeVisible();
  await expect(page.getByRole("status", { name: "Loading" })).toBeVisible();
  release();
  await expect(button(page, "Webhook received")).toBeVisible();
  await checkPage(page, "gallery");
  await page.getByRole("searchbox").fill("MAIL lead");
  await expect(button(page, "Email to lead")).toBeVisible();
  await expect(button(page, "Web form to lead")).toBeHidden();
  await page.getByRole("searchbox").fill("");
  await button(page, "From scratch").click();
  await expect(button(page, "Email to lead")).toBeHidden();

  await server.stop();
  await button(page, "Webhook received").click();
  await expect(page.getByRole("alert")).toContainText("Leadwire cannot be reached.");
  await server.start();
  await button(page, "Webhook received").press("Enter");
  await expect(page).toHaveURL(`${server.url}/zaps/untitled-zap-2`);
  await expect(page.getByText("Example sample")).toBeVisible();
  await checkPage(page, "editor-scratch");
});
