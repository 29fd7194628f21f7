import { readFile } from "node:fs/promises";
import { streamSwitches } from "../support/events";
import { sqlDatabase } from "../support/sql";
import { button, checkPage, expect, paste, region, runStatus, test } from "./dashboard";

test("an admin mirrors an org in a few clicks, and charts a join without writing SQL", async ({
  dashboard: page,
  server,
  practiceOrg,
  folder,
}) => {
  await streamSwitches(practiceOrg);
  await server.connectOrg(practiceOrg, {}, "production");
  await server.connect("warehouse", "sql", { url: sqlDatabase("postgres", folder).url });
  for (const [at, Name] of ["Harbor Analytics", "<b>Northwind</b>", "Berg & Co"].entries()) {
    const { id } = await practiceOrg.insert("Account", { Name });
    for (const month of [1, 2 + at, 7]) {
      const deal = {
        Name: "Renewal",
        StageName: "Prospecting",
        CloseDate: `2027-0${month}-15`,
        AccountId: id,
      };
      await practiceOrg.insert("Opportunity", { ...deal, Amount: 10_000.25 * (at + 1) });
    }
  }
  async function pick(list: string, search: string) {
    await page.getByRole("combobox", { name: list }).click();
    await page.getByRole("combobox", { name: "Search", exact: true }).fill(search);
    await page.keyboard.press("Enter");
  }

  await page.goto(`${server.url}/explorer/sql`);
  await page.getByRole("link", { name: "Mirror Salesforce" }).click();
  await button(page, "Mirror Salesforce in a SQL database").click();
  await pick("Objects", "Case");
  await page.keyboard.press("Escape");
  await expect(region(page, "How changes arrive")).toContainText(/LeadWithin seconds.*CaseAt the next check/);
  await button(page, "Publish").click();
  await server.waitForRuns({ status: "succeeded" }, 5);
  await page.getByRole("button", { name: /^Objects to keep in sync/ }).click();
  await checkPage(page, "mirror-form");
  await button(page, "Read all of Account again now").click();
  await expect(runStatus(page)).toHaveText("Succeeded");

  await page.goto(`${server.url}/explorer/sql`);
  await page.getByRole("option", { name: "case" }).click();
  await expect(page.getByRole("heading", { name: "No rows" })).toBeVisible();
  await page.getByRole("option", { name: "opportunity" }).click();
  await expect(page.getByRole("heading", { name: "9 rows" })).toBeVisible();
  await page.getByRole("combobox", { name: "Show" }).selectOption("Sum of amount");
  await pick("For each", "accountid › name");
  await expect(region(page, "Chart").getByRole("listitem")).toHaveText([
    "Berg & Co90,002.25",
    "<b>Northwind</b>60,001.50",
    "Harbor Analytics30,000.75",
  ]);
  await checkPage(page, "explorer-sql-bars");
  await pick("For each", "closedate");
  await expect(page.getByRole("img", { name: /total by month, from 2027-01 to 2027-07/ })).toBeVisible();
  await checkPage(page, "explorer-sql-line");

  await paste(page, "SQL", "DELETE FROM account");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("alert")).toContainText("Only reading is allowed");
  await paste(
    page,
    "SQL",
    "SELECT COUNT(*) AS n, 9007199254740993 AS big, '=1+1' AS sum FROM account a WHERE a.",
  );
  await page.keyboard.type("isdel");
  await page.getByRole("option", { name: /^isdeleted/ }).click();
  await page.keyboard.type(" = false ");
  await button(page, "Run").click();
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Download CSV").click()]);
  expect(await readFile(await file.path(), "utf8")).toBe(
    `\uFEFF"n","big","sum"\r\n"3","9007199254740993","'=1+1"\r\n`,
  );
});
