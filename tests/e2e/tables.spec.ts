import { draftWithSample, webhookDocument } from "../support/drafts";
import { expect, test } from "../support/fixtures";
import { inbox } from "../support/jobs";
import { download, rowsOf, runTables, tableStep } from "../support/tables";
import { hookZap } from "../support/zaps";

const DEALS = [
  { Name: "Alpha", Stage: "Won", Amount: 0.1, Close: "2027-01-05", Account: { Name: "Acme" } },
  { Name: "Beta", Stage: " won", Amount: 0.2, Close: "2027-01-02", Account: { Name: "ACME" } },
  { Name: "Gamma", Stage: "Lost", Amount: 100, Close: "2027-02-01", Account: null },
  { Name: "NA", Stage: null, Amount: null, Close: null, Account: { Name: "None" } },
];
const rule = (left, op, right?) => ({ left: `{{ ${left} }}`, op, right });

test("filter and map read the row, and the event beside it", async ({ server }) => {
  const columns = [
    { name: "Company", value: "{{ row.account.Name }}" },
    { name: "Tripled", value: "{{ row.Amount * 3 }}" },
    { name: "name", value: "{{ row.Name | upper }} {{ trigger.body.tag }}" },
    { name: "Due", value: "{{ row.Close }}", type: "date_time" },
  ];
  const { rows, columns: columnsOf } = await runTables(
    server,
    [
      tableStep("filter", {
        any: [rule("row.Amount", "less_than", "{{ trigger.body.most }}"), rule("row.Amount", "is_empty")],
      }),
      tableStep("map", { columns, remove: ["Stage", "Close", "Account.Name"] }, "filter"),
    ],
    { rows: DEALS, most: 50, tag: "{{ row.Stage }}" },
  );
  expect(columnsOf("map")).toEqual([
    "name:text",
    "Amount:decimal",
    "Company:text",
    "Tripled:decimal",
    "Due:date_time",
  ]);
  expect(await rows("map")).toEqual([
    ["ALPHA {{ row.Stage }}", "0.1", "Acme", "0.3", "2027-01-05T00:00:00.000Z"],
    ["BETA {{ row.Stage }}", "0.2", "ACME", "0.6", "2027-01-02T00:00:00.000Z"],
    ["NA {{ row.Stage }}", null, "None", null, null],
  ]);
});

test("a bad row is reported with its number, stops no other and reaches the inbox", async ({ server }) => {
  const { step, rows } = await runTables(
    server,
    [
      tableStep("map", { columns: [{ name: "Seats", value: "{{ row.Seats }}", type: "integer" }] }),
      tableStep("group", { totals: [{ function: "sum", column: "Seats" }] }, "map"),
    ],
    { rows: [{ Seats: "1 200" }, { Seats: "many" }, { Seats: "" }, { Seats: "1,234" }, { Seats: 5 }] },
  );
  expect(await rows("map", "failed_rows")).toEqual([
    ["2", 'Seats: "many" is not a number.', "many"],
    ["4", 'Seats: "1,234" could mean 1234 or 1.234.', "1,234"],
  ]);
  expect(await rows("map")).toEqual([["1200"], [null], ["5"]]);
  expect(step("group").output.first).toEqual({ sum_Seats: 1205 });
  await expect
    .poll(async () => JSON.stringify(await inbox(server)))
    .toContain("Some rows could not be changed");
});

test("totals are exact, and groups ignore capitals", async ({ server }) => {
  const totals = [
    { function: "count" },
    ...["sum", "average"].map((name) => ({ function: name, column: "Amount" })),
    { function: "min", column: "Close", name: "First" },
    { function: "count_distinct", column: "Account.Name", name: "Accounts" },
  ];
  const { rows, step, columns } = await runTables(
    server,
    [
      tableStep("group", { by: ["Stage"], totals }),
      tableStep("group", { table: "{{ trigger.body.none }}", totals }, undefined, "empty"),
      tableStep(
        "group",
        { table: "{{ trigger.body.big }}", by: ["n"], totals: [{ function: "sum", column: "x" }] },
        undefined,
        "big",
      ),
    ],
    { rows: DEALS, none: [], big: [10, 9, -1, 10].map((n) => ({ n, x: "9007199254740993.01" })) },
  );
  expect(columns("group")).toEqual([
    "Stage:text",
    "count:integer",
    "sum_Amount:decimal",
    "average_Amount:decimal",
    "First:date",
    "Accounts:integer",
  ]);
  expect(await rows("group")).toEqual([
    ["Lost", "1", "100", "100", "2027-02-01", "0"],
    ["Won", "2", "0.3", "0.15", "2027-01-02", "1"],
    [null, "1", "0", null, null, "1"],
  ]);
  expect(step("group").output.table.key).toEqual(["Stage"]);
  expect(await rows("empty")).toEqual([["0", "0", null, null, "0"]]);
  expect(await rows("big")).toEqual([
    ["-1", "9007199254740993.01"],
    ["9", "9007199254740993.01"],
    ["10", "18014398509481986.02"],
  ]);
});

test("a sum that would be rounded fails instead", async ({ server }) => {
  const steps = [tableStep("group", { totals: [{ function: "sum", column: "x" }] })];
  const { step } = await runTables(
    server,
    steps,
    { rows: [{ x: `1${"0".repeat(20)}` }, { x: "0.000000000001" }] },
    "failed",
  );
  expect(step("group").error.code).toBe("TOTAL_TOO_LONG");
});

test("deduplicate keeps the chosen row, every row without a key, and ids that differ in capitals", async ({
  server,
}) => {
  const keys = [
    "a@x.org",
    null,
    " A@X.org",
    null,
    "a@x.org",
    "00Q5g00000ABCde",
    "00Q5g00000abcDE",
    "a@x.org",
  ];
  const scores = [null, 0, "10", 0, "9", 0, 0, "9"];
  const keep = (way) => tableStep("deduplicate", { by: ["key"], keep: way, column: "score" }, undefined, way);
  const { rows } = await runTables(server, ["first", "last", "highest", "lowest"].map(keep), {
    rows: keys.map((key, n) => ({ n, key, score: scores[n] })),
  });
  const numbers = async (id, key?) => (await rows(id, key)).map(([n]) => n).join("");
  expect(await Promise.all(["first", "last", "highest", "lowest"].map((id) => numbers(id)))).toEqual([
    "01356",
    "13567",
    "12356",
    "13456",
  ]);
  expect(await numbers("first", "duplicates")).toBe("247");
});

test("any text survives, and in a spreadsheet it stays text", async ({ server }) => {
  const texts = ['say "hi",\r\nthen', "=1+1", " @x", "-5", "\\.", "\ufeffa\u0000é", null];
  const write = (format) => tableStep("write", { format, name: "Q1/Q2" }, undefined, format);
  const { file, step } = await runTables(
    server,
    ["csv", "csv_semicolons", "plain_csv", "json_lines"].map(write),
    {
      rows: texts.map((text) => ({ "=text": text, n: -1.5 })),
    },
  );
  const cells = ['"say ""hi"",\r\nthen"', `"'=1+1"`, `"' @x"`, `"'-5"`, '"\\."', '"\ufeffa\u0000é"', ""];
  expect(await file("csv")).toBe(`\ufeff"'=text","n"\r\n${cells.map((cell) => `${cell},-1.5\r\n`).join("")}`);
  expect(await file("csv_semicolons")).toContain(`"'=1+1";-1,5\r\n`);
  expect(await file("plain_csv")).toContain("\n=1+1,-1.5\n");
  const lines = (await file("json_lines")).trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(texts.map((text) => ({ "=text": text, n: -1.5 })));
  expect(step("csv").output.file).toMatchObject({
    name: "Q1-Q2.csv",
    size: Buffer.byteLength(await file("csv")),
  });
});

test("a table of several parts goes through a kill, and is paged and downloaded", async ({ server }) => {
  const count = 1500;
  const wide = [{ name: "text", value: "{{ trigger.body.pad }}\n{{ row.n }}" }];
  const deliver = await hookZap(server, [
    tableStep("map", { columns: wide }),
    tableStep("filter", { all: [rule("row.n % 3", "greater_than", 0)] }, "map"),
    tableStep("deduplicate", { by: ["text"] }, "filter"),
  ]);
  const [id] = await deliver({
    rows: Array.from({ length: count }, (_, n) => ({ n })),
    pad: "x".repeat(7000),
  });
  const begun = async () => (await server.ok("GET", `/runs/${id}`)).steps.length;
  await expect.poll(begun, { intervals: [10], timeout: 30_000 }).toBeGreaterThan(1);
  await server.kill();
  await server.start();
  const { steps } = await server.waitForRun(id, "succeeded", 30_000);
  const { table } = steps[2].output;
  expect(table.parts.length).toBeGreaterThan(1);
  const wanted = Array.from({ length: count }, (_, n) => n).filter((n) => n % 3);
  expect((await rowsOf(server, id, table)).map(([n]) => Number(n))).toEqual(wanted);
  const lines = await download(server, `/runs/${id}/tables/${table.table_id}/download?format=json_lines`);
  expect(
    lines
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).n),
  ).toEqual(wanted);

  // A reference leads nowhere from another run.
  const other = await runTables(server, [tableStep("write")], { rows: table }, "failed");
  expect(other.step("write").error.code).toBe("TABLE_GONE");
  expect((await server.api("GET", `/runs/${other.run.id}/tables/${table.table_id}/download`)).status).toBe(
    404,
  );
});

test("what is not a table, or not a column, is named", async ({ server }) => {
  const causes = [
    ["text", 'This is "text", not a table'],
    [[{ a: 1 }, 2], "Item 2 of the list is 2, not a record"],
    [[{ Emails: "a" }], "no column `Email`. Did you mean `Emails`?"],
    [
      { table_id: "x", row_count: 1, columns: [{ name: "Email", type: "text" }], inline: "a,b\n" },
      "Row 1 of the table has 2 cells",
    ],
  ];
  for (const [rows, cause] of causes) {
    const { step } = await runTables(
      server,
      [tableStep("deduplicate", { by: ["Email"] })],
      { rows },
      "failed",
    );
    expect(step("deduplicate").error.message).toContain(cause);
  }
  const mistakes = [
    tableStep("filter", { all: [rule("row.a", "equals")] }),
    tableStep("map", { columns: [{ name: "a", value: "{{ steps.later.x }}" }] }),
    tableStep("write", { name: "{{ row.a }}" }),
    tableStep("filter", {}, undefined, "bare"),
  ];
  const { problems } = await server.ok("PUT", "/zaps/zap", webhookDocument(mistakes));
  expect(problems.map(({ pointer }) => pointer).toSorted()).toEqual([
    "/steps/0/with/all/0/right",
    "/steps/1/with/columns/0/value",
    "/steps/2/with/name",
    "/steps/3/with/all",
  ]);
});

test("a draft shows its templates for the first row, and a test passes tables on", async ({ server }) => {
  const steps = [
    tableStep("map", { columns: [{ name: "Loud", value: "{{ row.Name | upper }}" }] }),
    tableStep("filter", { all: [rule("row.Loud", "starts_with", "G")] }, "map"),
  ];
  await draftWithSample(server, steps, { rows: DEALS });
  const preview = await server.ok("POST", "/zaps/zap/preview", { zap: webhookDocument(steps) });
  expect(preview.steps[0].input.columns[0].value).toBe("ALPHA");
  expect(preview.steps[1].pending).toContain("/all/0/left");
  const tested = await server.ok("POST", "/zaps/zap/test", {});
  expect(tested.steps.map(({ output }) => output.row_count)).toEqual([4, 1]);
});

test("a map keeps what a load needs to know, and no more than still holds", async ({ server }) => {
  const table = {
    table_id: "given",
    row_count: 2,
    columns: [
      { name: "Id", type: "choice", length: 18 },
      { name: "Owner.Name", type: "text" },
      { name: "Gone", type: "boolean" },
    ],
    inline: "a,Ann,false\nb,Bo,true\n",
    key: ["Id"],
    deleted: "Gone",
    whole_as_of: "2027-01-01T00:00:00Z",
  };
  const map = (id, settings) => tableStep("map", settings, undefined, id);
  const { step, rows } = await runTables(
    server,
    [
      map("renamed", { only: true, columns: [{ name: "Key", value: "{{ row.Id }}" }] }),
      map("changed", { remove: ["Gone"], columns: [{ name: "Id", value: "{{ row.Id | upper }}" }] }),
      map("misspelt", { columns: [{ name: "Owner", value: "{{ row.Owner.Nmae }}" }] }),
      tableStep("filter", { all: [rule("row.Id", "equals", "a")] }),
      tableStep("group"),
    ],
    { rows: table },
  );
  const tableOf = (id) => step(id).output.table;
  expect(tableOf("renamed")).toMatchObject({ key: ["Key"], deleted: "Gone", whole_as_of: table.whole_as_of });
  expect(tableOf("renamed").columns).toContainEqual({ name: "Key", type: "choice", length: 18 });
  expect(tableOf("changed").key).toBeUndefined();
  expect(await rows("changed")).toEqual([["A", "Ann"]]);
  expect(step("misspelt").output.first_failure).toContain("no column for `row.Owner.Nmae`");
  expect(["changed", "misspelt", "filter"].filter((id) => tableOf(id).whole_as_of)).toEqual([]);
  expect(step("group").output.first).toEqual({ count: 1 });
});
