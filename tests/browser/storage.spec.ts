import { stored } from "../support/state";
import { button, checkPage, expect, test } from "./dashboard";
import { box, choice, expectSaved, insertField, openStep } from "./forms";

test("owners are picked by name, weighted and switched off", async ({
  dashboard: page,
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  await openStep(page, server, { use: "round_robin", connection: "crm" }, { email: "ann@example.com" });
  for (const [index, name] of ["Sales User", "Integration User"].entries()) {
    await button(page, "Add an owner").click();
    await page.getByLabel(`Owner ${index + 1}`, { exact: true }).click();
    await page.getByRole("option", { name }).click();
  }
  await box(page, "Weight of Owner 1").fill("3");
  await expect(page.getByText("75%")).toBeVisible();
  await insertField(page, "Know a repeat visitor by", "email");
  await checkPage(page, "round-robin");
  await page.getByRole("switch", { name: "Owner 2 is active" }).click();
  const owner = expect.stringMatching(/^005/);
  await expectSaved(server).toEqual({
    owners: [
      { owner, weight: 3 },
      { owner, active: false },
    ],
    visitor: "{{ trigger.body.email }}",
  });
});

test("storage shows what its action takes, and what is stored can be corrected", async ({
  dashboard: page,
  server,
}) => {
  await openStep(
    page,
    server,
    { use: "storage", with: { action: "set", key: "Orders", value: "x" } },
    { name: "Ann" },
  );
  await server.ok("POST", "/zaps/form/storage", { key: "old", value: ["a", "b"] });
  await choice(page, "Action").selectOption({ label: "Add an amount to a counter" });
  await box(page, "Amount").fill("5");
  await expectSaved(server).toEqual({ action: "add", key: "Orders", amount: 5 });
  await checkPage(page, "storage");

  await button(page, "See what is stored").click();
  await button(page, "Remove old").click();
  await page.getByRole("searchbox", { name: "Find or add a key" }).fill("O");
  await box(page, "Value of o").fill("1000");
  await checkPage(page, "stored-values");
  await button(page, "Save changes").click();
  await expect.poll(() => stored(server, "form")).toEqual({ o: 1000 });
});
