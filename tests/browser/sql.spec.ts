import { sqlDatabase } from "../support/sql";
import { answer, button, checkPage, test } from "./dashboard";
import { box, choice, expectSaved, insertField, openStep, pick } from "./forms";

test("a database is connected and queried with clicks", async ({ dashboard: page, server, folder }) => {
  const url = new URL(sqlDatabase("postgres", folder).url);
  await openStep(page, server, { use: "sql.query", with: {} }, { email: "noor@example.com" });
  await button(page, "New connection").click();
  await page.getByLabel("Host").fill(url.hostname);
  await page.getByLabel("Port").fill(url.port);
  await page.getByRole("textbox", { name: /^Database/ }).fill(url.pathname.slice(1));
  await page.getByLabel("Security").selectOption({ label: "Not encrypted" });
  await page.getByLabel("User name").fill(url.username);
  await checkPage(page, "sql-connection");
  await answer(page, "Save and test");

  const sql = "SELECT * FROM customers WHERE email = :email";
  await box(page, "SQL").fill(sql);
  await insertField(page, "email", "email");
  await expectSaved(server).toEqual({ sql, values: { email: "{{ trigger.body.email }}" } });
  await checkPage(page, "sql-query");
});

test("a load's form offers the database's tables", async ({ dashboard: page, server, folder }) => {
  const db = sqlDatabase("sqlite", folder);
  db.execute("CREATE TABLE people (email TEXT PRIMARY KEY)");
  await server.connect("db", "sql", { url: db.url });
  const step = { use: "sql.load", connection: "db", with: { table: "{{ trigger.body }}", key: ["email"] } };
  await openStep(page, server, step, { email: "noor@example.com" });
  await page.getByRole("button", { name: "More options" }).click();
  await checkPage(page, "sql-load");
  await choice(page, "Into table").click();
  await pick(page, "people");
  await expectSaved(server).toMatchObject({ into: "people" });
});
