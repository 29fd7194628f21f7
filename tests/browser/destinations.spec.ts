import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { mergeTests } from "@playwright/test";
import { test as destinations } from "../support/destinations";
import { answer, button, checkPage, test as dashboard, expect } from "./dashboard";
import { choice, expectSaved, openStep, pick } from "./forms";

const test = mergeTests(dashboard, destinations);
const table = "{{ trigger.body.deals }}";
const sample = { deals: [{ Id: "a", StageName: "Prospecting", Amount: 12.5 }] };

test("a search index is connected and loaded with clicks", async ({ dashboard: page, server, search }) => {
  await openStep(page, server, { use: "search_index.load", with: { table } }, sample);
  await button(page, "New connection").click();
  await checkPage(page, "search-connection");
  await page.getByLabel("How to sign in").selectOption({ label: "No credentials" });
  await page.getByRole("dialog").getByLabel("URL").fill(search.url);
  await answer(page, "Save and test");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await choice(page, "Index").click();
  await pick(page, search.index);
  await choice(page, "Snapshots for trends").selectOption({ label: "One for each day" });
  await expectSaved(server).toEqual({ table, index: search.index, snapshot: "day" });
  await button(page, "Test this step").click();
  await expect(page.getByText(`a new index, ${search.index}`).first()).toBeVisible();
  await checkPage(page, "search-load");
});

test("an archive is connected with clicks", async ({ dashboard: page, server, folder }) => {
  await mkdir(join(folder, "archive"));
  await openStep(page, server, { use: "archive.save", with: { table, path: "deals" } }, sample);
  await button(page, "New connection").click();
  await page.getByLabel("Place").selectOption({ label: "Amazon S3, or a service like it" });
  await checkPage(page, "archive-connection");
  await page.getByLabel("Place").selectOption({ label: "A folder on this server" });
  await page.getByRole("textbox", { name: /^Folder/ }).fill(join(folder, "archive"));
  await answer(page, "Save and test");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await button(page, "Test this step").click();
  await expect(page.getByText("Save a new file, deals.csv").first()).toBeVisible();
  await checkPage(page, "archive-save");
});
