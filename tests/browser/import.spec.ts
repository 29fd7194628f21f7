import { workbook } from "../support/sheets";
import { answer, button, checkPage, expect, region, runStatus, test } from "./dashboard";
import { openCard, standing } from "./editor";

const LIST = {
  name: "Harbour Expo.xlsx",
  mimeType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  buffer: workbook({
    Scans: [
      ["Harbour Expo: badge scans"],
      [],
      ["Name", "E-Mail", "Organisation", "Booth"],
      ["Mina Okafor", "mina@example.com", "Delta Looms", 12],
      ["Jon Berg", "jon@example.org", null, 14],
    ],
  }),
};

test("a spreadsheet becomes people in a campaign, from the gallery and with clicks", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  async function choose(action: string) {
    await page.getByRole("dialog").getByLabel("File").setInputFiles(LIST);
    await page.getByRole("dialog").getByLabel("Campaign").fill("Harbour Expo");
    if (action === "Upload and run") await checkPage(page, "import-upload");
    await answer(page, action);
  }
  await server.connectOrg(practiceOrg);
  await practiceOrg.insert("Campaign", { Name: "Harbour Expo" });
  await page.goto(`${server.url}/zaps/new`);
  await button(page, "Import a list").click();
  await button(page, "Upload one").click();
  await choose("Use this file");
  await expect(page.getByRole("radio", { name: LIST.name })).toBeChecked();
  await openCard(page, "Step 1: Read a spreadsheet");
  await button(page, "Test this step").click();
  await expect(region(page, "Test")).toContainText("Delta Looms");
  await openCard(page, "Step 2: Add the people to the campaign");
  await expect(page.getByRole("textbox", { name: "Last Name" })).toBeVisible();
  await expect(region(page, "Proposed mapping")).toBeHidden();
  await button(page, "Test this step").click();
  await expect(page.getByText(/Of the first 2 rows, 1 would fail/)).toBeVisible();
  await checkPage(page, "import-test");
  await button(page, "Publish").click();
  await expect(standing(page)).toHaveText("Published as version 1");

  await page.goto(`${server.url}/zaps/import-a-list`);
  await button(page, "Run").click();
  await choose("Upload and run");
  await expect(runStatus(page)).toContainText("Succeeded");
  await expect(page.getByText(/Row 5: A new Lead needs a value for Company/).first()).toBeVisible();
  await checkPage(page, "import-run");
  expect(await practiceOrg.records("Lead")).toMatchObject([{ LastName: "Okafor", Company: "Delta Looms" }]);
  expect(await practiceOrg.records("CampaignMember")).toHaveLength(1);
});
