import { answer, button, checkPage, deliver, expect, region, runStatus, test } from "./dashboard";
import { edit, openCard, openTab, saved, standing, storedDraft, textbox } from "./editor";

const EVENT = {
  country: "Norway",
  people: [
    { name: "Ann Berg", email: "ann@example.com" },
    { name: "Bo Dahl", email: "bo@example.com" },
  ],
};

const zapOf = (...steps) => ({ name: "Routing", trigger: { use: "webhook.received" }, steps });
const note = (id, text = id) => ({ id, name: id, use: "set", with: { values: { text } } });
const isFrom = (country) => ({ all: [{ left: "{{ trigger.body.country }}", op: "equals", right: country }] });
const fork = (north, other) => ({
  id: "region",
  use: "paths",
  branches: [
    { name: "Nordics", when: isFrom("Norway"), steps: north },
    { name: "Elsewhere", fallback: true, steps: other },
  ],
});
const each = (...steps) => ({ id: "each", use: "loop", with: { over: "{{ trigger.body.people }}" }, steps });

async function editWithSample(page, server, zap) {
  await server.ok("PUT", "/zaps/zap", zap);
  await server.ok("PUT", "/zaps/zap/sample", {
    origin: "typed",
    label: "Two people",
    trigger: { body: EVENT },
  });
  await edit(page, server, zap);
}

async function pick(page, search) {
  await page.getByRole("combobox", { name: "Search" }).fill(search);
  await page.keyboard.press("Enter");
}

test("paths, a loop and an error path are built by clicking", async ({ dashboard: page, server }) => {
  await editWithSample(page, server, zapOf());
  await button(page, "Add a step").click();
  await button(page, "Logic").click();
  await checkPage(page, "tree-picker");
  await pick(page, "if else");
  await textbox(page, "Path name").fill("Nordics");
  await textbox(page, "Field of rule 1").click();
  await page.getByRole("option", { name: /^Country/ }).click();
  await textbox(page, "Value of rule 1").fill("Norway");
  await expect(page.getByText("The sample matches")).toBeVisible();
  await expect(region(page, "Path A of step 1: Nordics")).toContainText("The sample goes here");
  await checkPage(page, "tree-path");

  await button(page, "Add a step to “Nordics”").click();
  await pick(page, "for each");
  await expect(button(page, "People")).toBeVisible();
  await checkPage(page, "tree-loop");
  await button(page, "People").click();
  await button(page, "Next: what to do for each item").click();
  await pick(page, "http send");
  await textbox(page, "URL").fill("https://example.com/");
  await page.getByRole("button", { name: "Item › Email ann@example.com" }).click();
  await page.getByLabel("If this step fails").selectOption("Run other steps, then stop");
  await button(page, "Add a step for when it fails").click();
  await pick(page, "variable");
  await expect(page.getByRole("button", { name: /^Error › Message/ })).toBeVisible();
  await checkPage(page, "tree-nested");
  await page.setViewportSize({ width: 390, height: 800 });
  await checkPage(page, "tree-phone");

  await saved(page);
  const [{ branches }] = (await storedDraft(server)).steps;
  const [loop] = branches[0].steps;
  expect(branches).toMatchObject([{ name: "Nordics", when: isFrom("Norway") }, { fallback: true }]);
  expect(loop).toMatchObject({
    with: { over: "{{ trigger.body.people }}" },
    steps: [{ with: { url: `https://example.com/{{ steps.${loop.id}.item.email }}` } }],
  });
  expect(loop.steps[0].on_error).toMatchObject({ steps: [{ use: "set" }] });
  expect(loop.steps[0].on_error.then).toBe("stop");
});

test("steps move into and out of paths, and a copy reads its own steps", async ({
  dashboard: page,
  server,
}) => {
  await server.publish(
    "zap",
    zapOf(note("a"), fork([each(note("b", "{{ steps.each.item }}"))], []), note("c")),
  );
  await page.goto(`${server.url}/zaps/zap`);
  const shape = (steps = []) =>
    steps
      .map(({ id, steps: body, branches = body && [{ steps: body }] }) =>
        branches ? `${id}(${branches.map((path) => shape(path.steps)).join("|")})` : id,
      )
      .join(" ");
  const expectShape = (wanted) =>
    expect.poll(async () => shape((await storedDraft(server)).steps)).toBe(wanted);

  await button(page, "Move step 1").press("ArrowDown");
  await expect(page.getByText("“a” is now step 2 of 5, in “Nordics”.")).toBeAttached();
  await page.keyboard.press("ArrowDown");
  await expect(button(page, "Move step 3")).toBeFocused();
  await button(page, "Move step 5").dragTo(button(page, "Add a step to “Elsewhere”"));
  await expectShape("region(each(a b)|c)");
  await openTab(page, "Versions");
  await expect(page.getByText("“c” was moved from step 5 to step 5 in “Elsewhere”")).toBeVisible();
  await openTab(page, "Steps");

  await button(page, "More for Nordics").click();
  await page.getByRole("menuitem", { name: "Copy" }).click();
  await expectShape("region(each(a b)|each_2(a_2 b_2)|c)");
  const { draft, problems } = await server.ok("GET", "/zaps/zap");
  expect(draft.steps[0].branches[1].steps[0].steps[1].with.values.text).toBe("{{ steps.each_2.item }}");
  expect(problems).toEqual([]);

  await button(page, "More for step 2").click();
  await page.getByRole("menuitem", { name: "Remove, with its 2 steps" }).click();
  await expectShape("region(|each_2(a_2 b_2)|c)");
  await button(page, "The steps inside step 1").click();
  await expect(page.getByText("4 steps hidden")).toBeVisible();
});

test("a nested step is offered only what it may read, and its problem leads to it", async ({
  dashboard: page,
  server,
}) => {
  const zap = zapOf(
    fork([note("north"), each(note("inner"))], [note("south", "{{ steps.north.text }}")]),
    note("last"),
  );
  await editWithSample(page, server, zap);
  await checkPage(page, "tree-folded");
  const offered = (card) => card.locator(".list-heading");
  await expect(offered(await openCard(page, "Step 6: last"))).toHaveText([
    /Webhook/,
    /step 1/,
    /^north/,
    /step 3/,
    /^south/,
  ]);

  await button(page, "The steps inside step 1").click();
  await button(page, "Publish").click();
  await page.getByRole("dialog").getByRole("button", { name: "south" }).click();
  await expect(textbox(page, "text")).toBeFocused();
  await expect(offered(region(page, "Step 5: south"))).toHaveText([/Webhook/, /step 1/]);
  await textbox(page, "text").fill("South");
  await button(page, "Test").click();
  await expect(page.getByRole("listitem").filter({ hasText: "Elsewhere" }).last()).toContainText(
    "Not reached",
  );
  await checkPage(page, "tree-test");
});

test("a sub-zap is picked by name, with a row for each input", async ({ dashboard: page, server }) => {
  await server.publish("greet", {
    name: "Make a greeting",
    trigger: {
      use: "zap.called",
      with: { inputs: [{ name: "country", required: true }, { name: "title" }] },
    },
    steps: [{ use: "return", with: { values: { greeting: "Hello, {{ trigger.inputs.country }}" } } }],
  });
  await editWithSample(page, server, zapOf({ id: "call", name: "Greet", use: "sub_zap" }, note("after")));
  await page.getByRole("combobox", { name: "Zap to run" }).selectOption("Make a greeting");
  await textbox(page, "Country").click();
  await page.getByRole("button", { name: "Country Norway" }).click();
  await expect(page.getByText("It gives back Greeting.")).toBeVisible();
  await checkPage(page, "tree-sub-zap");
  await button(page, "Next: after").click();
  await textbox(page, "text").fill("");
  await page.getByRole("button", { name: /^Greeting/ }).click();
  await button(page, "Publish").click();
  await expect(standing(page)).toHaveText("Published as version 1");

  await page.goto(`${server.url}/runs/${await deliver(server, await server.ok("GET", "/zaps/zap"), EVENT)}`);
  await expect(page.getByRole("group", { name: "In the zap “greet”" })).toContainText("Hello, Norway");
  await expect(region(page, "after")).toContainText("Hello, Norway");
  await checkPage(page, "run-sub-zap");
});

test("a run shows its path, its rounds by the page, and a failure that it went on from", async ({
  dashboard: page,
  server,
}) => {
  const double = {
    ...note("Double the seats", "{{ steps.each.item.seats * 2 }}"),
    id: "double",
    on_error: { steps: [note("apology")] },
  };
  const zap = await server.publish("zap", zapOf(fork([each(double)], [note("south")])));
  const people = Array.from({ length: 45 }, (_, n) => ({
    name: `Person ${n + 1}`,
    seats: n === 32 ? "many" : n,
  }));
  await page.goto(`${server.url}/runs/${await deliver(server, zap, { country: "Norway", people })}`);
  await expect(runStatus(page)).toHaveText("Succeeded");
  const rounds = page.getByRole("group", { name: "Nordics" }).getByRole("group", { name: "Rounds" });
  const lines = rounds.getByRole("button", { name: /^Round/ });
  await expect(rounds).toContainText("45 rounds");
  await expect(region(page, "Double the seats")).toContainText("Failed, and the run went on");
  await expect(page.getByRole("group", { name: "Because it failed" })).toContainText("apology");
  await checkPage(page, "run-tree");

  await button(page, "Later rounds").click();
  await expect(lines.first()).toContainText("Person 21");
  await page.getByLabel("Go to round").fill("44");
  await page.keyboard.press("Enter");
  await expect(lines).toHaveText([/Round 44/, /Round 45/]);
  await page.getByLabel("Only those with trouble").check();
  await expect(lines).toHaveText([/Round 33.*Person 33/]);
  await page.setViewportSize({ width: 390, height: 800 });
  await checkPage(page, "run-tree-phone");
});

test("the round that failed is the one that the inbox shows, and that is corrected", async ({
  dashboard: page,
  server,
}) => {
  const zap = await server.publish(
    "zap",
    zapOf(each(note("double", "{{ steps.each.item.seats | number }}"))),
  );
  const people = [{ seats: "1" }, { seats: "many" }, { seats: "3" }];
  await page.goto(`${server.url}/runs/${await deliver(server, zap, { people })}`);
  await expect(runStatus(page)).toHaveText("Failed");
  await checkPage(page, "run-tree-failed");
  await page.getByRole("link", { name: "Fix it in the inbox" }).click();
  await expect(page.locator(".step-form")).toContainText("many");
  await page.goBack();
  await button(page, "Correct the event").click();
  await page.getByLabel("People › Item 2 › Seats").fill("2");
  await answer(page, "Correct and re-run");
  await expect(runStatus(page)).toHaveText("Succeeded");
});
