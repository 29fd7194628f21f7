import { hookZap } from "../support/zaps";
import { answer, button, checkPage, expect, region, test } from "./dashboard";
import { choice, expectSaved, insertField, openStep } from "./forms";

test("a recipe is picked from the org, and its run shows a bar", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  await practiceOrg.switch({ dataflows: { run_ms: 120_000 } });
  await openStep(page, server, { use: "analytics.run", connection: "crm" }, { name: "Ann" });
  await choice(page, "Dataflow or recipe").selectOption({ label: "Pipeline Trends (recipe)" });
  await expectSaved(server).toEqual({ dataflow: "Pipeline_Trends" });
  await checkPage(page, "run-dataflow");

  await server.ok("POST", "/zaps/form/publish");
  const { runs } = await server.ok("POST", "/zaps/form/run", { trigger: {} });
  for (const [name, path] of Object.entries({
    "progress-list": "/runs",
    "progress-run": `/runs/${runs[0]}`,
  })) {
    await page.goto(server.url + path);
    await expect(page.getByRole("progressbar", { name: "Pipeline Trends" })).toBeVisible();
    await checkPage(page, name);
  }
});

test("an export starts again with a click, and its rows start runs", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  const step = {
    id: "rows",
    use: "salesforce.export",
    connection: "crm",
    with: { object: "Lead", mode: "incremental" },
  };
  await server.waitForRun((await (await hookZap(server, [step]))({}))[0]);
  await page.goto(`${server.url}/zaps/zap?step=rows`);
  const positions = region(page, "Where it left off");
  await positions.scrollIntoViewIfNeeded();
  await checkPage(page, "positions");
  await positions.getByRole("button", { name: /^Start again/ }).click();
  await answer(page, "Start again");
  await expect(positions).toBeHidden();
  expect(await server.ok("GET", "/zaps/zap/positions")).toEqual({ items: [] });

  const trigger = {
    use: "zap.called",
    with: { inputs: [{ name: "Email", required: true }, { name: "Greeting" }] },
  };
  await server.publish("welcome", {
    name: "Welcome",
    trigger,
    steps: [{ use: "set", with: { values: { a: 1 } } }],
  });
  await openStep(
    page,
    server,
    { use: "table.for_each_row" },
    { people: [{ nickname: "Ann", email: "a@example.org" }] },
  );
  await button(page, "People").click();
  await choice(page, "Zap to run").selectOption("Welcome");
  await insertField(page, "Greeting", "nickname");
  await checkPage(page, "each-row");
  const table = "{{ trigger.body.people }}";
  await expectSaved(server).toMatchObject({
    table,
    zap: "welcome",
    inputs: { Greeting: "{{ row.nickname }}" },
  });

  await server.ok("POST", "/zaps/form/publish");
  const people = [{ nickname: "Ann", email: "a@example.org" }, { nickname: "Nobody" }];
  const { runs } = await server.ok("POST", "/zaps/form/run", { trigger: { body: { people } } });
  await page.goto(`${server.url}/runs/${runs[0]}`);
  await expect(page.getByRole("table")).toContainText("Nobody");
  await checkPage(page, "each-row-run");
  await expect(page.getByText("It started 1 run.")).toBeVisible();
});
