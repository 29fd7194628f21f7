import { answer, button, checkPage, deliver, expect, region, runStatus, test } from "./dashboard";
import { each, fork, note, zapOf } from "./trees";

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

test("a failure inside a sub-zap leads to that zap's field", async ({ dashboard: page, server }) => {
  await server.publish("count", {
    name: "Count",
    trigger: { use: "zap.called", with: { inputs: [{ name: "seats" }] } },
    steps: [note("read", "{{ trigger.inputs.seats | number }}")],
  });
  const call = { use: "sub_zap", with: { zap: "count", inputs: { seats: "{{ trigger.body.seats }}" } } };
  const zap = await server.publish("zap", zapOf(call));
  await page.goto(`${server.url}/runs/${await deliver(server, zap, { seats: "many" })}`);
  const field = "/zaps/count?step=read&field=%2Fvalues%2Ftext";
  await expect(page.getByRole("link", { name: "Edit Text in the zap" })).toHaveAttribute("href", field);
  await page.getByRole("link", { name: "Fix it in the inbox" }).click();
  await page.getByRole("link", { name: "Edit that zap" }).click();
  await expect(page.getByRole("textbox", { name: "text", exact: true })).toBeFocused();
});
