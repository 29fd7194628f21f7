import { randomBytes } from "node:crypto";
import { loader, tableOf } from "../support/destinations";
import { datasetOf } from "../support/event-logs";
import { cellsOf } from "../support/export";
import { expect, test, type PracticeOrg, type Server } from "../support/fixtures";
import { clockOf } from "../support/polls";
import { hookZap } from "../support/zaps";

const uploader = (server: Server, settings = {}) =>
  loader(server, "analytics.upload", "crm", { dataset: "Deals", ...settings });
const deals = (rows: unknown[][], shape = {}) => tableOf({ Id: "choice", Amount: "decimal" }, rows, shape);
const keyed = (...rows: unknown[][]) => deals(rows, { key: ["Id"] });
const held = async (org: PracticeOrg) =>
  (await datasetOf(org, "Deals")).rows.map((row) => `${row.Id}:${row.Amount}`).toSorted();
const uploads = async (org: PracticeOrg) =>
  (await org.records("InsightsExternalData")).filter(({ Action }) => Action === "Process");

async function clear(server: Server, dataset: string, status = "succeeded") {
  const hook = await hookZap(server, [{ use: "analytics.clear", connection: "crm", with: { dataset } }]);
  return (await server.waitForRun((await hook({}))[0]!, status)).steps[0];
}

test.beforeEach(({ server, practiceOrg }) => server.connectOrg(practiceOrg));

test("a new dataset gets typed fields with names that it takes, and whole values", async ({
  server,
  practiceOrg,
}) => {
  const columns = {
    "Account.Name": "text",
    "account name": "text",
    "2027 #": "integer",
    Amount: "decimal",
    Won: "boolean",
    Day: "date",
    At: "date_time",
  };
  const long = `Zoë, "the"\n${"x".repeat(1000)}`;
  const row = [long, "NA", "9007199254740993", "0.123456", true, "2027-01-02", "2027-01-02T13:05:00.123456Z"];
  const upload = await uploader(server, { dataset: "Won deals", operation: "overwrite", app: "Sales" });
  expect((await upload(tableOf(columns, [row]))).output).toMatchObject({
    dataset: "Won_deals",
    row_count: 1,
  });

  const { label, app, fields, rows } = await datasetOf(practiceOrg, "Won_deals");
  expect([label, app]).toEqual(["Won deals", "Sales"]);
  expect(fields.map(({ type }) => type)).toEqual([
    "Text",
    "Text",
    "Numeric",
    "Numeric",
    "Text",
    "Date",
    "Date",
  ]);
  const exact = { Account_Name: long, account_name_2: "NA", X2027: "9007199254740993", Amount: "0.123456" };
  expect(rows).toEqual([{ ...exact, Won: "true", Day: "2027-01-02", At: "2027-01-02T13:05:00.123Z" }]);
});

test("rows are replaced, appended, upserted and deleted", async ({ server, practiceOrg }) => {
  const upload = await uploader(server, { operation: "{{ trigger.body.operation }}" });
  for (const [operation, table, after] of [
    ["overwrite", keyed(["z", 0]), ["z:0"]],
    ["overwrite", keyed(["a", 1]), ["a:1"]],
    ["append", keyed(["b", 2]), ["a:1", "b:2"]],
    ["upsert", keyed(["b", 3], ["c", 4]), ["a:1", "b:3", "c:4"]],
    ["delete", keyed(["a", 0]), ["b:3", "c:4"]],
    ["upsert", keyed(), ["b:3", "c:4"]],
    ["overwrite", keyed(), []],
  ] as const) {
    await upload(table, "succeeded", { operation });
    expect(await held(practiceOrg), operation).toEqual(after);
  }
});

test("an export's deleted rows leave the dataset", async ({ server, practiceOrg }) => {
  const upload = await uploader(server);
  const changes = (...rows) =>
    tableOf({ Id: "choice", Amount: "integer", Gone: "boolean" }, rows, { key: ["Id"], deleted: "Gone" });
  await upload(changes(["a", 1, false], ["b", 2, false], ["old", 0, true]));
  expect((await upload(changes(["a", 1, true], ["c", 3, false]))).output).toMatchObject({
    row_count: 1,
    deleted_count: 1,
  });
  await upload(changes(["c", 4, false]));
  expect(await held(practiceOrg)).toEqual(["b:2", "c:4"]);
  expect(await uploads(practiceOrg)).toHaveLength(4);
});

test("later columns are kept, also once Salesforce has cleared old uploads away", async ({
  server,
  practiceOrg,
}) => {
  const upload = await uploader(server);
  await upload(keyed(["a", 1]));
  for (const { Id } of await uploads(practiceOrg)) await practiceOrg.remove("InsightsExternalData", Id);
  const { note } = await upload(tableOf({ Stage: "text", Id: "choice" }, [["Won", "b"]], { key: ["Id"] }));

  expect(note).toContain("The dataset lacks Stage");
  expect((await datasetOf(practiceOrg, "Deals")).rows).toEqual([
    { Id: "a", Amount: "1", Other_Columns: "" },
    { Id: "b", Amount: "0", Other_Columns: '{"Stage":"Won"}' },
  ]);
});

test("a table that does not fit is refused with the cause", async ({ server, practiceOrg }) => {
  await (
    await uploader(server, { operation: "overwrite", key: "Id" })
  )(keyed(["a", 1]));
  const wider = tableOf({ Id: "choice", Stage: "text" }, [["b", "Won"]], { key: ["Id"] });
  for (const [settings, table, words] of [
    [{}, wider, "lacks the columns Stage"],
    [{ operation: "append" }, keyed(["b", 2]), "identified by Id"],
    [{ operation: "upsert" }, deals([["b", 2]]), "Choose the one column"],
    [{ operation: "delete", dataset: "Deels" }, keyed(["a", 1]), "no dataset Deels"],
  ] as const) {
    expect((await (await uploader(server, settings))(table, "failed")).error.message).toContain(words);
  }
  await (
    await uploader(server, { new_columns: "drop" })
  )(wider);
  expect(await held(practiceOrg)).toEqual(["a:1", "b:0"]);
});

test("a row that would be cut or dropped is reported, and stops no other", async ({
  server,
  practiceOrg,
}) => {
  const upload = await uploader(server);
  await upload(keyed(["a", 1]));
  const { output, note } = await upload(
    keyed([null, 1], ["b", "123456789012345"], ["x".repeat(32_001), 1], ["c", "0.00005"]),
  );

  expect(await held(practiceOrg)).toEqual(["a:1", "c:0.0001"]);
  expect(note).toContain("rounded");
  expect((await cellsOf(server, output.failed_rows)).map(({ row, cause }) => `${row} ${cause}`)).toEqual([
    "1 Id is empty, and a row needs it as its key.",
    "2 Amount: 123456789012345 has more than the 14 digits that the dataset takes before the point.",
    "3 Id: it has 32001 characters, and the dataset takes 32000.",
  ]);
  expect(JSON.stringify(await server.ok("GET", "/inbox"))).toContain("Some rows could not be uploaded");
});

test("an append is applied once, whichever reply is lost", async ({ server, practiceOrg }) => {
  const upload = await uploader(server);
  // The first write opens the upload, the second is its part, and the third has it processed.
  for (const [fault, nth] of [
    ["lose_reply_every", 2],
    ["lose_reply_every", 3],
    ["lose_request_every", 3],
  ] as const) {
    const before = await practiceOrg.stats();
    await practiceOrg.switch({ [fault]: nth });
    const id = await upload.start(deals([[fault, nth]]));
    await expect
      .poll(practiceOrg.stats.bind(practiceOrg), { intervals: [20] })
      .not.toMatchObject({ lost_replies: before.lost_replies, lost_requests: before.lost_requests });
    await practiceOrg.switch({ [fault]: 0 });
    await server.waitForRun(id);
  }
  expect(await held(practiceOrg)).toEqual([
    "lose_reply_every:2",
    "lose_reply_every:3",
    "lose_request_every:3",
  ]);
});

test("a failed upload is sent anew by a re-run, and warnings reach the inbox", async ({
  server,
  practiceOrg,
}) => {
  await practiceOrg.switch({ uploads: { fail_next: 1, warn_next: 1 } });
  const { run, error } = await (await uploader(server))(deals([["a", 1]]), "failed");
  expect(error.message).toContain("digest node");

  await server.waitForRun((await server.ok("POST", `/runs/${run.id}/rerun`, {})).id);
  expect(await held(practiceOrg)).toEqual(["a:1"]);
  expect(JSON.stringify(await server.ok("GET", "/inbox"))).toContain("had warnings");
});

test("a large table goes in parts, and on from a kill", async ({ server, practiceOrg }) => {
  test.slow();
  const rows = Array.from({ length: 600 }, (_, n) => ({ Id: `${n}`, kind: n % 5 }));
  const columns = [{ name: "Noise", value: "{{ trigger.body.noise[row.kind] }}" }];
  const hook = await hookZap(server, [
    { id: "wide", use: "table.map", with: { table: "{{ trigger.body.rows }}", columns } },
    {
      use: "analytics.upload",
      connection: "crm",
      with: { table: "{{ steps.wide.table }}", dataset: "Deals" },
    },
  ]);
  await practiceOrg.switch({ uploads: { hold: true } });
  const noise = Array.from({ length: 5 }, () => randomBytes(15_000).toString("base64"));
  const [id] = await hook({ rows, noise });
  const parts = async () => (await practiceOrg.records("InsightsExternalDataPart")).length;
  await expect.poll(parts, { timeout: 60_000, intervals: [20] }).toBeGreaterThan(0);
  await server.kill();
  await server.start();
  await server.waitForRun(id!, "waiting", 60_000);
  await practiceOrg.switch({ uploads: {} });
  await server.waitForRun(id!, "succeeded", 60_000);

  expect(await parts()).toBe(2);
  expect(await practiceOrg.records("InsightsExternalData")).toHaveLength(1);
  const stored = (await datasetOf(practiceOrg, "Deals")).rows;
  expect(stored.map((row, n) => row.Id === `${n}` && row.Noise === noise[n % 5])).toEqual(
    rows.map(() => true),
  );
});

test("the 51st upload of a day waits", async ({ server, practiceOrg }) => {
  await clockOf(practiceOrg)(0);
  const earlier = { EdgemartAlias: "Deals", Format: "Csv", Operation: "Append", Action: "Process" };
  for (let n = 0; n < 50; n++) await practiceOrg.insert("InsightsExternalData", earlier);
  const { run } = await (await uploader(server))(deals([["a", 1]]), "waiting");
  expect(run.reason).toContain("50 uploads");
  expect(await practiceOrg.records("InsightsExternalData")).toHaveLength(50);
});

test("a cleared dataset has no rows, keeps its columns and takes an append", async ({
  server,
  practiceOrg,
}) => {
  const upload = await uploader(server);
  const table = tableOf({ Amount: "decimal", Day: "date", Id: "text" }, [[1, "2027-01-02", "a"]]);
  await upload(table);
  const { fields } = await datasetOf(practiceOrg, "Deals");
  await clear(server, "Deals");

  expect(await datasetOf(practiceOrg, "Deals")).toMatchObject({ fields, rows: [] });
  expect((await uploads(practiceOrg)).map(({ Operation }) => Operation)).toEqual([
    "Append",
    "Overwrite",
    "Delete",
  ]);
  await upload(table);
  expect(await held(practiceOrg)).toEqual(["a:1"]);
  expect((await clear(server, "Deels", "failed")).error.code).toBe("NO_SUCH_DATASET");
});
