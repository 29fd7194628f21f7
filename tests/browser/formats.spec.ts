import { send } from "../support/fixtures";
import { answer, button, checkPage, expect, test } from "./dashboard";
import { box, choice, expectSaved, insertField, openStep, pick } from "./forms";

async function openRun(page, server, body) {
  const { webhook_url } = await server.ok("POST", "/zaps/form/publish");
  const [id] = (await send("POST", webhook_url, body)).body.runs;
  await server.waitForRun(id);
  await page.goto(`${server.url}/runs/${id}`);
}

test("a pill formats dates and phone numbers by choices alone", async ({ dashboard: page, server }) => {
  const json = { when: "{{ trigger.body.at }}", phone: "{{ trigger.body.phone }}", due: "" };
  const body = { at: "2026-03-25T18:30:00Z", phone: "020 7946 0958" };
  await openStep(page, server, { use: "http.request", with: { url: "https://example.com", json } }, body);
  async function transform(field: string, name: string) {
    await box(page, field).locator(".pill").click();
    await answer(page, "Add a transform");
    await pick(page, name);
  }

  await transform("when", "Format a date");
  await choice(page, "Format").selectOption("2026-03-25 14:30");
  await choice(page, "Show in time zone").selectOption("Asia/Tokyo");
  await expect(page.getByRole("dialog").getByText("2026-03-26 03:30")).toBeVisible();
  await checkPage(page, "formats-date");
  await answer(page, "Done");

  await transform("phone", "Format a phone");
  await expect(page.getByRole("dialog")).toContainText("its country must be named");
  await choice(page, "Country, if it has no +").selectOption("United Kingdom");
  await expect(page.getByRole("dialog").getByText("+442079460958")).toBeVisible();
  await checkPage(page, "formats-phone");
  await answer(page, "Done");

  await insertField(page, "due", "Now");
  await transform("due", "Add time");
  await page.keyboard.type("3");
  await choice(page, "Unit").selectOption("Business days");
  await expect(page.getByRole("dialog")).toContainText(/\d{4}-\d\d-\d\dT/);
  await expectSaved(server).toMatchObject({
    json: {
      when: "{{ trigger.body.at | format_date('YYYY-MM-DD HH:mm', 'Asia/Tokyo') }}",
      phone: "{{ trigger.body.phone | phone('GB') }}",
      due: "{{ run.started_at | add_time(3, 'business_days') }}",
    },
  });
});

test("a lookup table is pasted from a spreadsheet", async ({ dashboard: page, server }) => {
  await openStep(page, server, { use: "lookup" }, { zip: "02134" });
  await insertField(page, "Look up", "zip");
  await checkPage(page, "lookup-empty");
  await button(page, "Paste from a spreadsheet").click();
  await box(page, "Cells").fill(
    'Zip\tCity\tOwner\r\n02134\tBoston, MA\t"Ann ""A"" Lee"\r\n10001\t{{ NYC }}\t\r\n',
  );
  await checkPage(page, "lookup-paste");
  await answer(page, "Use 2 rows");
  await box(page, "Otherwise, Owner").fill("Queue");
  await expect(page.getByText("by the row “02134”")).toBeVisible();

  await button(page, "Add a row").click();
  await page.keyboard.type("10001");
  await expect(page.getByRole("group", { name: "Table" })).toContainText("Rows 2 and 3");
  await checkPage(page, "lookup");
  await button(page, "Remove row 3").click();
  await expectSaved(server).toEqual({
    value: "{{ trigger.body.zip }}",
    columns: ["City", "Owner"],
    table: [
      ["02134", "Boston, MA", 'Ann "A" Lee'],
      ["10001", "{% raw %}{{{% endraw %} NYC }}"],
    ],
    fallback: ["", "Queue"],
  });
  await openRun(page, server, { zip: "10001" });
  await expect(page.getByText("For “10001”, it took the row “10001”.")).toBeVisible();
  await checkPage(page, "lookup-run");
});

test("a script is written, checked and tested in its form", async ({ dashboard: page, server }) => {
  const inputs = { email: "{{ trigger.body.email }}" };
  await openStep(page, server, { use: "code.javascript", with: { inputs } }, { email: "ann@example.com" });
  await button(page, "Start from an example").click();
  await box(page, "Script").click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("* 2");
  await page.keyboard.type(";;)");
  await expect(page.getByText("The script has a mistake on line 4").first()).toBeVisible();
  await checkPage(page, "script-mistake");
  await page.keyboard.press("Shift+Home");
  await page.keyboard.press("Delete");
  await page.getByRole("button", { name: /^Test (this )?step/ }).click();
  await expect(page.getByText("Got ann@example.com")).toBeVisible();
  await checkPage(page, "script");
  await openRun(page, server, { email: "kim@example.com" });
  await expect(page.getByRole("region", { name: "It logged" })).toContainText("Got kim@example.com");
  await checkPage(page, "script-run");
});
