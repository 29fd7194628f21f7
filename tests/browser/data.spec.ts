import { answer, button, deliver, expect, region, relay, rows, runStatus, test } from "./dashboard";

test("long ids are shown and sent digit for digit", async ({ dashboard: page, server, sink }) => {
  const body = '{"id":9007199254740993,"top":18446744073709551615,"zip":"02134"}';
  await page.goto(
    `${server.url}/runs/${await deliver(server, await server.publish("relay", relay(sink.url)), body)}`,
  );
  await expect(runStatus(page)).toHaveText("Succeeded");
  await expect(page.getByRole("group", { name: "Input" })).toContainText(
    /9007199254740993.*18446744073709551615.*02134/,
  );
  await button(region(page, "Received"), "JSON").click();
  await expect(region(page, "Received")).toContainText('"id": 9007199254740993,');

  await page.goto(`${server.url}/zaps`);
  await button(page, "Run").click();
  await expect(page.getByRole("dialog").getByRole("textbox").first()).toHaveValue("9007199254740993");
  await answer(page, "Run");
  expect((await sink.waitFor(2)).map(({ text }) => text)).toEqual([body, body]);
});

test("markup stays text, and only web addresses are links", async ({ dashboard: page, server, sink }) => {
  const markup = "<img src=/picture.png><b>bold</b>";
  const zap = await server.publish("relay", relay(sink.url, markup));
  sink.answer({ status: 400, body: markup });
  const body = { name: markup, [markup]: 1, script: "javascript:void(0)", site: "https://example.com/a" };
  await page.goto(`${server.url}/runs/${await deliver(server, zap, body)}`);
  await expect(runStatus(page)).toHaveText("Failed");

  const event = region(page, "Received");
  await expect(event.getByText(markup)).toHaveCount(2);
  await expect(event.getByRole("link")).toHaveText([body.site]);
  await expect(page.locator("main img, main b")).toHaveCount(0);
  await button(page, "Correct the event").click();
  await expect(page.getByRole("textbox", { name: "Name", exact: true })).toHaveValue(markup);
  await expect(page.getByRole("dialog").locator("img, b")).toHaveCount(0);
  await page.keyboard.press("Escape");
  for (const [section, list] of Object.entries({
    Runs: "Runs",
    Zaps: "Zaps",
    Home: "Needs attention",
    Inbox: "Causes",
  })) {
    await page.getByRole("navigation").getByRole("link", { name: section }).click();
    await expect(rows(page, list)).toContainText(markup);
    await expect(page.locator("main img, main b")).toHaveCount(0);
  }
  await rows(page, "Causes").getByRole("link").click();
  await expect(region(page, "Fix the step")).toContainText(markup);
  await expect(page.locator("main img, main b")).toHaveCount(0);
});

test("a large event is drawn a part at a time, and fits a phone", async ({
  dashboard: page,
  server,
  sink,
}) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const body = {
    text: `${"x".repeat(5000)}END`,
    items: Array.from({ length: 20_000 }, (_, n) => `item ${n}`),
  };
  await page.goto(
    `${server.url}/runs/${await deliver(server, await server.publish("relay", relay(sink.url)), body)}`,
  );
  const event = region(page, "Received");
  await event.getByRole("button", { name: "items" }).click();
  await expect(event.getByText(/^item \d+$/)).toHaveCount(50);
  await expect(event).not.toContainText("END");
  await button(event, "Show all").click();
  await expect(event).toContainText("END");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
