import { lead } from "../support/export";
import { button, checkPage, expect, test } from "./dashboard";
import { choice, expectSaved, openStep, pick } from "./forms";

test("an export is set up by clicks, and tested", async ({ dashboard: page, server, practiceOrg }) => {
  await server.connectOrg(practiceOrg);
  await practiceOrg.insert("Lead", lead("Okafor", { Seats__c: 12 }));
  await openStep(page, server, { use: "salesforce.export", connection: "crm", with: {} }, {});
  await page.getByLabel("Object", { exact: true }).click();
  await pick(page, "Lead");
  await choice(page, "Records").selectOption("incremental");
  await button(page, "More options").click();
  await button(page, "Add an item to Change types").click();
  await page.getByLabel("Field", { exact: true }).click();
  await pick(page, "Seats");
  await choice(page, "Type").selectOption("integer");
  const types = [{ field: "Seats__c", type: "integer" }];
  await expectSaved(server).toEqual({ object: "Lead", mode: "incremental", types });
  await button(page, "Test this step").click();
  await expect(page.getByText("Okafor").first()).toBeVisible();
  await checkPage(page, "export");
});
