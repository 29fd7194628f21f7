import { readFile } from "node:fs/promises";
import { runTables, tableStep } from "../support/tables";
import { button, checkPage, expect, test } from "./dashboard";
import { box, choice, expectSaved, insertField, openStep, pick } from "./forms";

const rows = Array.from({ length: 400 }, (_, n) => ({
  Name: `Renewal of the support contract, number ${n + 1}`,
  Stage: ["Won", "Lost"][n % 2],
  Amount: n === 2 ? "many" : `${n}.5`,
  Close: "2027-01-05",
}));

test("tables and columns are picked, and a row's fields are pills", async ({ dashboard: page, server }) => {
  await openStep(page, server, { use: "table.map" }, { rows: rows.slice(0, 12) });
  await button(page, "Rows").click();
  await button(page, "Add an item to Columns to set").click();
  await box(page, "Name").fill("Title");
  await insertField(page, "Value", "Name");
  await choice(page, "Type").selectOption({ label: "Choice" });
  await expect(page.getByRole("list", { name: "Each row" })).toContainText("Stage");
  await choice(page, "Remove").click();
  await pick(page, "Close");
  await page.keyboard.press("Escape");
  await expectSaved(server).toEqual({
    table: "{{ trigger.body.rows }}",
    columns: [{ name: "Title", value: "{{ row.Name }}", type: "choice" }],
    remove: ["Close"],
  });
  await button(page, "Test this step").click();
  await expect(page.getByRole("group", { name: "Table" })).toContainText("12 rows, 4 columns");
  await checkPage(page, "table-map");
});

test("a run's page pages through a table and downloads it", async ({ dashboard: page, server }) => {
  const amount = { name: "Amount", value: "{{ row.Amount }}", type: "decimal" };
  const { run } = await runTables(
    server,
    [tableStep("map", { columns: [amount] }), tableStep("write", {}, "map")],
    { rows },
  );
  await page.goto(`${server.url}/runs/${run.id}`);
  const table = page.getByRole("group", { name: "Table", exact: true });
  await expect(table).toContainText("Rows 1 to 10");
  await button(page, "Later rows").click();
  await expect(table.getByRole("row").last()).toContainText("number 21");
  await expect(page.getByRole("group", { name: "Failed rows" })).toContainText('"many" is not a number');
  await checkPage(page, "table-run");
  for (const link of [table.getByRole("link"), page.getByRole("link", { name: "Download table.csv" })]) {
    const [file] = await Promise.all([page.waitForEvent("download"), link.click()]);
    expect(file.suggestedFilename()).toBe("table.csv");
    expect((await readFile(await file.path(), "utf8")).split("\r\n")).toHaveLength(401);
  }
});
