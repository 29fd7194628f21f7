import {
  answer,
  button,
  checkPage,
  deliver,
  expect,
  formToLead,
  region,
  relay,
  rows,
  runStatus,
  test,
} from "./dashboard";
import { ANN, BO, PHONE, throughLoadingAndError } from "./history";

test("a failed run names its field, and a re-run on a mended zap makes one lead", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  const first = await deliver(server, await server.publish("form", formToLead()), BO);
  await page.goto(`${server.url}/runs/${first}`);
  await expect(runStatus(page)).toHaveText("Failed");
  await expect(page.getByRole("alert").first()).toContainText("Company");
  await expect(region(page, "Create a lead")).toContainText(/Missing from the event:\s*Company/);
  await expect(page.getByRole("link", { name: "Edit Company in the zap" })).toHaveAttribute(
    "href",
    "/zaps/form?step=lead&field=%2Ffields%2FCompany",
  );
  const [{ cause }] = (await server.ok("GET", "/inbox")).items;
  await expect(page.getByRole("link", { name: "Fix it in the inbox" })).toHaveAttribute(
    "href",
    `/inbox/${cause}`,
  );
  await checkPage(page, "run-failed");
  await page.setViewportSize(PHONE);
  await checkPage(page, "run-failed-phone");
  await server.publish("form", formToLead("{{ trigger.body.company | default('Unknown') }}"));

  async function rerun(choice: string, version: number, outcome: string) {
    const from = page.url();
    await button(page, "Re-run").click();
    await page.getByRole("radio", { name: choice }).check();
    await answer(page, "Re-run");
    await expect(page).not.toHaveURL(from);
    await expect(runStatus(page)).toHaveText(outcome);
    await expect(page.getByText(`Version ${version}`, { exact: true })).toBeVisible();
  }
  await rerun("The same version", 1, "Failed");
  await rerun("The latest published version", 2, "Succeeded");
  const mended = page.url();
  await rerun("The start", 2, "Succeeded");
  expect(await practiceOrg.records("Lead")).toMatchObject([{ Email: BO.email, Company: "Unknown" }]);

  await page.getByRole("link", { name: "Re-run of an earlier run" }).click();
  await expect(page).toHaveURL(mended);
  await expect(page.getByRole("link", { name: "Open the re-run" })).toBeVisible();
  await expect(button(page, "Re-run")).toHaveCount(0);
});

test("a failure can be dismissed, and a waiting run cancelled", async ({ dashboard: page, server, sink }) => {
  const zap = await server.publish("relay", relay(sink.url));
  sink.answer({ status: 404 });
  await page.goto(`${server.url}/runs/${await deliver(server, zap, {})}`);
  await button(page, "Dismiss").click();
  await expect(page.getByText("Dismissed")).toBeVisible();

  sink.answer({ status: 503 });
  await page.goto(`${server.url}/runs/${await deliver(server, zap, {})}`);
  await page.getByText(/^\d+ attempts?$/).click();
  await expect(page.locator(".attempts li").first()).toContainText("503");
  await button(page, "Cancel run").click();
  await answer(page, "Cancel run");
  await expect(runStatus(page)).toHaveText("Cancelled");
});

test("a held run shows its candidate, and adopting it makes no second lead", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  const flows = [{ object: "Lead", field: "Company", value: "{} (checked)" }];
  await practiceOrg.switch({ lose_next_replies: 1, flows });
  await page.goto(
    `${server.url}/runs/${await deliver(server, await server.publish("form", formToLead()), ANN)}`,
  );
  await expect(runStatus(page)).toHaveText("Held");
  await expect(region(page, "Was the step carried out?")).toContainText("Northwind (checked)");
  await checkPage(page, "run-held");

  await button(page, "Use this record").click();
  await expect(runStatus(page)).toHaveText("Succeeded");
  const leads = await practiceOrg.records("Lead");
  expect(leads).toHaveLength(1);
  await expect(page.getByRole("group", { name: "Output" })).toContainText(leads[0].Id);
});

test("a held run can be sent again", async ({ dashboard: page, server, practiceOrg }) => {
  await server.connectOrg(practiceOrg);
  await practiceOrg.switch({ lose_next_requests: 1, own_records_only: true });
  await page.goto(
    `${server.url}/runs/${await deliver(server, await server.publish("form", formToLead()), ANN)}`,
  );
  await expect(page.getByRole("textbox", { name: "Record id" })).toBeVisible();
  await button(page, "No, send it again").click();
  await answer(page, "Send again");
  await expect(runStatus(page)).toHaveText("Succeeded");
  expect(await practiceOrg.records("Lead")).toHaveLength(1);
});

test("a held message asks for no record", async ({ dashboard: page, server, sink }) => {
  sink.answer({ status: 502 });
  const steps = [{ use: "http.request", with: { url: sink.url, json: {}, delivery: "at_most_once" } }];
  const zap = await server.publish("form", { name: "Tell", trigger: { use: "webhook.received" }, steps });
  await page.goto(`${server.url}/runs/${await deliver(server, zap, ANN)}`);
  const question = region(page, "Was the step carried out?");
  await expect(button(question, "Yes, carry on")).toBeVisible();
  await expect(question.getByRole("textbox")).toHaveCount(0);
  await button(question, "Yes, carry on").click();
  await expect(runStatus(page)).toHaveText("Succeeded");
});

test("a failed run's event is corrected, and the run then reads as mended", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  const zap = await server.publish("form", formToLead("{{ trigger.body.firm['Legal/trade name'] | trim }}"));
  const first = await deliver(server, zap, BO);
  await page.goto(`${server.url}/runs/${first}`);
  await button(page, "Correct the event").press("Enter");
  await expect(page.getByRole("textbox", { name: "Legal/trade name" })).toBeFocused();
  await page.keyboard.type("Contoso");
  await checkPage(page, "run-correct");
  await page.keyboard.press("Enter");

  await expect(runStatus(page)).toHaveText("Succeeded");
  const leads = await practiceOrg.records("Lead");
  expect(leads).toMatchObject([{ Email: BO.email, Company: "Contoso" }]);
  await expect(region(page, "Create a lead").getByRole("link").first()).toHaveAttribute(
    "href",
    new RegExp(leads[0].Id),
  );
  await checkPage(page, "run");
  await page.goto(`${server.url}/runs/${first}`);
  await expect(runStatus(page)).toHaveText("Mended");
  await page.goto(`${server.url}/runs`);
  await expect(rows(page, "Runs")).toHaveText([/Succeeded.*Re-run/, /Mended/]);
});

test("a filtered run says why", async ({ dashboard: page, server, sink }) => {
  const zap = relay(sink.url);
  const filter = {
    use: "filter",
    with: { all: [{ left: "{{ trigger.body.seats }}", op: "greater_than", right: 9 }] },
  };
  const published = await server.publish("relay", { ...zap, steps: [filter, ...zap.steps] });
  await page.goto(`${server.url}/runs/${await deliver(server, published, { ...ANN, seats: 3 })}`);
  await expect(runStatus(page)).toHaveText("Filtered");
  await expect(page.getByRole("status").filter({ hasText: "A filter stopped" })).toContainText(
    /3.*greater than 9/,
  );
  await checkPage(page, "run-filtered");
});

test("a test run is marked, and cannot be re-run", async ({ dashboard: page, server, sink }) => {
  await server.ok("PUT", "/zaps/relay", relay(sink.url));
  await server.ok("PUT", "/zaps/relay/sample", { origin: "typed", label: "Ann", trigger: { body: ANN } });
  await server.waitForRun((await server.ok("POST", "/zaps/relay/test", { write: true })).run);
  await page.goto(`${server.url}/runs`);
  await expect(rows(page, "Runs").getByText("Test", { exact: true })).toBeVisible();
  await rows(page, "Runs").getByRole("link").click();
  await expect(page.getByText("A test of the draft")).toBeVisible();
  await expect(button(page, "Re-run")).toHaveCount(0);
});

test("a run's page says when it is loading, or cannot be", async ({ dashboard: page, server }) => {
  await throughLoadingAndError(page, `${server.url}/runs/999`, "/runs/999");
  await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
  await checkPage(page, "run-not-found");
});
