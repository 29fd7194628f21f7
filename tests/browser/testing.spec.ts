import { answer, button, checkPage, expect, formToLead, paste, region, rows, test } from "./dashboard";
import { edit, textbox } from "./editor";

const ANN = { name: "Lee", company: "Acme", email: "ann@example.com" };

async function editWithSample(page, server, zap, body, search = "") {
  await server.ok("PUT", "/zaps/zap", zap);
  await server.ok("PUT", "/zaps/zap/sample", { origin: "typed", label: "Ann", trigger: { body } });
  await edit(page, server, zap, search);
}

test.beforeEach(({ server, practiceOrg }) => server.connectOrg(practiceOrg));

test("a step's test shows what it would write, and writes only when asked", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  await editWithSample(page, server, formToLead(), ANN, "?step=lead");
  await button(page, "Test this step").click();
  await expect(region(page, "Test")).toContainText(/It would create a new Lead.*Last Name.*Acme/);
  await expect(button(page, "Write it for real")).toBeInViewport();
  await checkPage(page, "test-step");

  await paste(page, "Company", "Changed Ltd");
  await expect(button(page, "Write it for real")).toHaveCount(0);
  await button(page, "Test this step").click();
  await expect(region(page, "Test")).toContainText("Changed Ltd");
  expect(await practiceOrg.records("Lead")).toEqual([]);

  await button(page, "Write it for real").dblclick();
  await expect(region(page, "Test")).toContainText("It was written");
  await expect(region(page, "Test")).toBeFocused();
  const leads = await practiceOrg.records("Lead");
  expect(leads).toMatchObject([{ LastName: "Lee", Company: "Changed Ltd" }]);
  await expect(region(page, "Test").getByRole("link").first()).toHaveAttribute(
    "href",
    new RegExp(leads[0].Id),
  );
  await checkPage(page, "test-written");

  await button(page, "Create a lead").click();
  await button(page, "Create a lead").click();
  await expect(region(page, "Test")).toContainText("It was written");
  await expect(button(page, "Write it for real")).toHaveCount(0);
  await button(page, "Test this step").click();
  await expect(region(page, "Test")).toContainText("may make a duplicate");
});

test("the whole zap is tested, and then run for real", async ({
  dashboard: page,
  server,
  practiceOrg,
  sink,
}) => {
  const zap = formToLead();
  const filter = { use: "filter", with: { all: [{ left: "{{ trigger.body.email }}", op: "is_not_empty" }] } };
  const tell = { use: "http.request", with: { url: sink.url, json: { id: "{{ steps.lead.id }}" } } };
  await editWithSample(page, server, { ...zap, steps: [filter, ...zap.steps, tell] }, ANN);
  await button(page, "Test").click();
  await expect(page.getByRole("dialog").getByText("Ready to write")).toHaveCount(2);
  await checkPage(page, "test-zap");
  expect([await practiceOrg.records("Lead"), sink.requests]).toEqual([[], []]);

  await answer(page, "Write it for real");
  await expect(page.getByRole("dialog")).toContainText("It was written");
  expect(sink.requests).toMatchObject([{ body: { id: (await practiceOrg.records("Lead"))[0].Id } }]);
  await answer(page, "Done");
  await expect(rows(page, "Trigger and steps").filter({ hasText: "Step 1" })).toContainText("Test passed");
  expect(await server.ok("GET", "/zaps/zap")).toMatchObject({ state: "draft" });
});

test("a step is written with the id that an earlier one really gave, and a lost answer says so", async ({
  dashboard: page,
  server,
  practiceOrg,
  sink,
}) => {
  const zap = formToLead();
  const tell = { use: "http.request", with: { url: sink.url, json: { id: "{{ steps.lead.id }}" } } };
  await editWithSample(page, server, { ...zap, steps: [...zap.steps, tell] }, ANN, "?step=lead");
  await button(page, "Test this step").click();
  await button(page, "Write it for real").click();
  await expect(region(page, "Test")).toContainText("It was written");
  const [{ Id }] = await practiceOrg.records("Lead");
  await button(page, "Next: Send an HTTP request").click();
  await button(page, "Test this step").click();
  await expect(region(page, "Test")).toContainText(Id);

  await page.route("**/test", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Write it for real").click();
  await expect(region(page, "Test")).toContainText("it may have been written");
  await expect(region(page, "Test")).not.toContainText("Nothing has been written");
  expect(await sink.waitFor(1)).toMatchObject([{ body: { id: Id } }]);
});

test("a draft or a sample that someone has changed since the test is not written unseen", async ({
  dashboard: page,
  server,
}) => {
  await editWithSample(page, server, formToLead(), ANN);
  await button(page, "Test").click();
  await expect(page.getByRole("dialog")).toContainText("Acme");
  const trigger = { body: { ...ANN, name: "Other" } };
  await server.ok("PUT", "/zaps/zap/sample", { origin: "typed", label: "Bo", trigger });
  await answer(page, "Write it for real");
  await expect(page.getByRole("dialog")).toContainText("Another sample was chosen");
  await answer(page, "Write it for real");
  await expect(page.getByRole("dialog")).toContainText("has changed since this test");
  await answer(page, "Done");

  await button(page, "Test").click();
  await expect(page.getByRole("dialog")).toContainText("Other");
  await server.ok("PUT", "/zaps/zap", { ...formToLead("Theirs"), name: "Theirs" });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));
  await expect(page).toHaveTitle(/^Theirs/);
  await answer(page, "Write it for real");
  await expect(page.getByRole("dialog")).toContainText("has changed since this test");
  expect(await server.runs()).toEqual([]);
});

test("a failed test leads to the field at fault", async ({ dashboard: page, server }) => {
  await editWithSample(page, server, formToLead(), { ...ANN, company: undefined });
  await button(page, "Test").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Company");
  await expect(button(page, "Write it for real")).toHaveCount(0);
  await checkPage(page, "test-failed");
  await answer(page, "Go to the field");
  await expect(textbox(page, "Company")).toBeFocused();
});

test("what a tested step found can be mapped in the next", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  await practiceOrg.insert("Lead", { LastName: "Lee", Company: "Found Inc", Email: ANN.email });
  const zap = formToLead();
  const find = {
    id: "find",
    use: "salesforce.find_record",
    connection: "crm",
    with: { object: "Lead", where: { Email: "{{ trigger.body.email }}" } },
  };
  await editWithSample(page, server, { ...zap, steps: [find, ...zap.steps] }, ANN, "?step=find");
  await button(page, "Test this step").click();
  await expect(page.getByRole("group", { name: "It gave" })).toContainText("Found Inc");
  await button(page, "Next: Create a lead").click();
  await expect(region(page, "Fields to use")).toContainText("Found Inc");
});

test("a step with a problem fails its test, and says why", async ({ dashboard: page, server }) => {
  await editWithSample(page, server, formToLead("{{ trigger.body.company | nonsense }}"), ANN);
  await button(page, "Test").click();
  await expect(page.getByRole("dialog")).toContainText("There is no transform called nonsense.");
});
