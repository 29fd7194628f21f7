import { button, checkPage, deliver, expect, region, test } from "./dashboard";
import { edit, openCard, openTab, saved, standing, storedDraft, textbox } from "./editor";
import { each, fork, isFrom, note, zapOf } from "./trees";

const EVENT = {
  country: "Norway",
  people: [
    { name: "Ann Berg", email: "ann@example.com" },
    { name: "Bo Dahl", email: "bo@example.com" },
  ],
};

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
  await pick(page, "loop");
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
  const offered = (card) => card.locator(".list-heading", { hasText: "(step" });
  await expect(offered(await openCard(page, "Step 6: last"))).toHaveText([
    /step 1/,
    /^north/,
    /step 3/,
    /^south/,
  ]);

  await button(page, "The steps inside step 1").click();
  await button(page, "Publish").click();
  await page.getByRole("dialog").getByRole("button", { name: "south" }).click();
  await expect(textbox(page, "text")).toBeFocused();
  await expect(offered(region(page, "Step 5: south"))).toHaveText([/step 1/]);
  await textbox(page, "text").fill("South");
  await button(page, "Test").click();
  await expect(page.getByRole("listitem").filter({ hasText: "Elsewhere" }).last()).toContainText(
    "Not reached",
  );
  await checkPage(page, "tree-test");
});

test("a sub-zap is picked by name, with a row for each input", async ({ dashboard: page, server }) => {
  await edit(
    page,
    server,
    {
      name: "Make a greeting",
      trigger: { use: "zap.called", with: { inputs: [{ name: "title" }] } },
      steps: [{ use: "return", with: { values: { greeting: "Hello, {{ trigger.inputs.country }}" } } }],
    },
    "?step=trigger",
  );
  await button(page, "Add an input").click();
  await page.keyboard.type("country");
  await page.getByRole("checkbox", { name: "Required" }).last().check();
  await checkPage(page, "tree-called");
  await saved(page);
  const callee = await storedDraft(server);
  expect(callee.trigger.with.inputs).toEqual([{ name: "title" }, { name: "country", required: true }]);
  await server.publish("greet", callee);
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
