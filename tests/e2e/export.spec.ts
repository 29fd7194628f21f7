import { draftWithSample } from "../support/drafts";
import { cellsOf, expect, exportStep, insertLeads, lead, test } from "../support/export";

const types = (step: any) => Object.fromEntries(step.output.table.columns.map((one) => [one.name, one.type]));

test("both APIs give the same exact cells", async ({ exporter, practiceOrg: org }) => {
  const Description = 'a\0b\nsaid "hi", \\.';
  const values = { Country: "NA", Description, AnnualRevenue: 123456789012345, Latitude: 0.00000025 };
  await org.insert("Lead", lead("None", { ...values, Signed_Up_At__c: "2027-01-02T13:05:00+01:00" }));
  await org.insert("Lead", lead("Zoë", { Seats__c: 100, Newsletter__c: true, Demo_Date__c: "2027-03-03" }));
  const rest = await (await exporter({ object: "lead" })).run();
  expect((await org.stats()).by_kind.bulk_query).toBeUndefined();
  const bulk = await (await exporter({ object: "Lead", method: "bulk" })).run();

  expect(bulk.rows).toEqual(rest.rows);
  expect(rest.rows).toMatchObject([
    {
      LastName: "None",
      Country: "NA",
      Description,
      AnnualRevenue: "123456789012345",
      Latitude: "0.00000025",
      Signed_Up_At__c: "2027-01-02T12:05:00.000Z",
      Title: null,
    },
    { LastName: "Zoë", Seats__c: "100", Newsletter__c: "true", Demo_Date__c: "2027-03-03" },
  ]);
  expect(types(rest)).toMatchObject({ Name: "text", Status: "choice", NumberOfEmployees: "integer" });
  expect(types(rest)).not.toHaveProperty("Address");
  expect(rest.output).toMatchObject({
    row_count: 2,
    table: { key: ["Id"], stamp: "SystemModstamp", source: "Lead", whole_as_of: expect.any(String) },
  });
});

test("chooses fields, parts of an address, parents and functions", async ({ exporter, practiceOrg: org }) => {
  const { id: AccountId } = await org.insert("Account", { Name: "Acme", AnnualRevenue: 30_000_000 });
  await org.insert("Contact", { LastName: "Berg", AccountId, MailingCity: "Oslo" });
  await org.insert("Contact", { LastName: "Lone" });
  const fields = ["lastname", "MailingAddress", "account.name", "convertCurrency(Account.AnnualRevenue)"];
  for (const method of ["rest", "bulk"]) {
    const { rows } = await (
      await exporter({ object: "Contact", fields, except: ["MailingStreet"], method })
    ).run();
    expect(rows).toMatchObject([
      { MailingCity: "Oslo", "Account.Name": "Acme", "Account.AnnualRevenue": "15000000" },
      { LastName: "Lone", "Account.Name": null, Id: expect.stringMatching(/^003/) },
    ]);
    expect(rows[0]).not.toHaveProperty("MailingStreet");
  }
  const settings = { object: "Account", except: ["BillingAddress"], convert_currency: true };
  const [account] = (await (await exporter(settings)).run()).rows;
  expect(account.AnnualRevenue).toBe("15000000");
  expect(Object.keys(account).filter((name) => name.startsWith("Billing"))).toEqual([]);
});

test("takes SOQL with aliases and totals", async ({ exporter, practiceOrg: org }) => {
  await org.insert("Lead", lead("A", { Rating: "Hot", AnnualRevenue: 10 }));
  await org.insert("Lead", lead("B", { Rating: "Hot", AnnualRevenue: 5 }));
  const rowsOf = async (soql: string) => (await (await exporter({ soql })).run()).rows;
  expect(
    await rowsOf("SELECT Rating, COUNT(Id), SUM(AnnualRevenue) total FROM Lead GROUP BY Rating"),
  ).toEqual([{ Rating: "Hot", expr0: "2", total: "15" }]);
  const soql = `select AnnualRevenue, convertCurrency(AnnualRevenue) mine, Owner.Name from Lead
    where LastName != 'limit (1' order by LastName desc limit 1`;
  const limited = await (await exporter({ soql })).run();
  expect(limited.rows).toEqual([{ AnnualRevenue: "5", mine: "2.5", "Owner.Name": "Integration User" }]);
  expect(limited.output.table.whole_as_of).toBeUndefined();
  expect((await rowsOf("SELECT FIELDS(CUSTOM) FROM Lead"))[0]).toHaveProperty("Seats__c");
});

test("changes names and types, and reports a row that does not fit", async ({
  exporter,
  server,
  practiceOrg: org,
}) => {
  await org.insert("Lead", lead("Fits", { PostalCode: "0150", Newsletter__c: true }));
  await org.insert("Lead", lead("Misfit", { PostalCode: "SW1A" }));
  const changes = { PostalCode: "integer", CreatedDate: "date", Newsletter__c: "integer" };
  const step = await (
    await exporter({
      object: "Lead",
      types: Object.entries(changes).map(([field, type]) => ({ field, type })),
      lower_case_names: true,
      booleans_as_text: true,
    })
  ).run();
  expect(step.rows).toMatchObject([{ postalcode: "150", newsletter__c: "1", isconverted: "false" }]);
  expect(step.rows[0].createddate).toMatch(/^\d{4}-\d\d-\d\d$/);
  expect(types(step)).toMatchObject({ postalcode: "integer", isconverted: "text" });
  expect(step.output).toMatchObject({ failed_count: 1, table: { key: ["id"], stamp: "systemmodstamp" } });
  expect(step.output.table.whole_as_of).toBeUndefined();
  expect(await cellsOf(server, step.output.failed_rows)).toMatchObject([
    { row: "2", cause: expect.stringContaining("SW1A"), lastname: "Misfit", newsletter__c: "false" },
  ]);
  expect(JSON.stringify(await server.ok("GET", "/inbox"))).toContain("Row 2");
});

test("reads a wide object, in pages, in another API version", async ({ exporter, practiceOrg: org }) => {
  await insertLeads(org, 2001);
  const paged = await (await exporter({ object: "Lead", fields: ["LastName"], api_version: "58.0" })).run();
  expect(new Set(paged.names).size).toBe(2001);
  await org.widen("Case", 1100);
  await org.insert("Case", { Extra_1100__c: "last" });
  expect((await (await exporter({ object: "Case" })).run()).rows).toMatchObject([{ Extra_1100__c: "last" }]);
  expect((await org.stats()).by_kind).toMatchObject({ query_more: 1, composite: 1 });
});

test("names what is wrong with its settings", async ({ exporter, server }) => {
  const changes = { object: "Lead", mode: "incremental" };
  const cases: [object, string, string][] = [
    [{ object: "Laed" }, "/object", "Lead"],
    [{ object: "Lead", fields: ["Id", "Emial"] }, "/fields/1", "Email"],
    [{ object: "Lead", fields: ["Id FROM User WHERE Name"] }, "/fields/0", "cannot be exported"],
    [{ object: "Lead", except: ["Emial"] }, "/except/0", "Email"],
    [{ object: "Lead", api_version: "99.0" }, "/api_version", "no API version 99.0"],
    [{ object: "ContentNote", fields: ["Content"] }, "/fields/0", "file's content"],
    [{ ...changes, except: ["SystemModstamp"] }, "/except/0", "needs"],
    [{ ...changes, timestamp_field: "Title" }, "/timestamp_field", "not a date and time"],
    [{ ...changes, start_date: "{{ trigger.body.missing }}" }, "/start_date", "trigger.body.missing"],
    [{ soql: "SELECT Id FROM Lead LIMIT 5", mode: "incremental" }, "/soql", "LIMIT"],
    [{ soql: "SELECT Id, (SELECT Id FROM Contacts) FROM Account" }, "/soql", "nested rows"],
    [{ soql: "SELECT Id FROM Lead WHERE Nope = 1" }, "/soql", "Nope"],
  ];
  for (const [settings, pointer, words] of cases) {
    const { error } = await (await exporter(settings)).run("failed");
    expect(error).toMatchObject({ pointer, message: expect.stringContaining(words) });
  }
  for (const [settings, words] of [
    [{}, "Choose an object"],
    [{ object: "Lead", soql: "SELECT Id FROM Lead" }, "Remove either"],
    [{ soql: "SELECT Id FROM Lead WHERE (a = 1" }, "not closed"],
    [{ object: "Lead", max_days: 3 }, "limit of days"],
  ] as const) {
    const { problems } = await draftWithSample(server, [exportStep(settings)]);
    expect(problems).toMatchObject([{ message: expect.stringContaining(words) }]);
  }
});

test("a test reads a few rows, makes no job and moves no cursor", async ({
  exporter,
  server,
  practiceOrg: org,
}) => {
  await insertLeads(org, 25);
  const zap = await exporter({ object: "Lead", mode: "incremental", method: "bulk" });
  await server.ok("PUT", "/zaps/zap-1/sample", { origin: "typed", label: "Typed", trigger: { body: {} } });
  const [tested] = (await server.ok("POST", "/zaps/zap-1/test")).steps;
  expect(tested.output.row_count).toBe(20);
  expect((await org.stats()).by_kind.bulk_query).toBeUndefined();
  expect((await zap.run()).rows).toHaveLength(25);
});
