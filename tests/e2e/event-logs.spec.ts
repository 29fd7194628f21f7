import { datasetOf, event, look, putLog } from "../support/event-logs";
import { cellsOf } from "../support/export";
import { expect, test, type Server } from "../support/fixtures";
import { clockOf } from "../support/polls";
import { PracticeOrg } from "../support/practice-org";

const read = {
  id: "logs",
  use: "salesforce.read_event_logs",
  connection: "crm",
  with: { files: "{{ trigger.files }}" },
};
const upload = (settings = {}, connection = "crm") => ({
  id: "upload",
  use: "analytics.upload",
  connection,
  with: { table: "{{ steps.logs.table }}", dataset: "Events", ...settings },
});
const zap = (settings = {}, steps: object[] = []) => ({
  name: "Logs",
  trigger: {
    use: "salesforce.new_event_log",
    connection: "crm",
    with: { event_types: ["API"], ...settings },
  },
  steps: [read, ...steps],
});
const rowsOf = (server: Server, run: any) => cellsOf(server, run.steps[0].output.table);
const names = (runs: any[]) => runs.map((run) => run.trigger.name);

test.beforeEach(({ server, practiceOrg }) => server.connectOrg(practiceOrg));

test("each version of a file of the chosen types starts one run, through a restart", async ({
  server,
  practiceOrg,
}) => {
  const at = clockOf(practiceOrg);
  await at(0);
  await putLog(practiceOrg, 1, [event(1, 1)]);
  await server.publish("logs", zap({ one_run_for: "file" }));
  await putLog(practiceOrg, 2, [event(2, 1)]);
  await putLog(practiceOrg, 2, [event(2, 1)], { event_type: "URI" });
  await putLog(practiceOrg, 2, [event(2, 1)], { sequence: 1 });
  expect(names(await look(server, "logs"))).toEqual(["API/2027-01-02"]);

  await server.kill();
  await server.start();
  expect(await look(server, "logs")).toEqual([]);
  await at(5);
  await putLog(practiceOrg, 2, [event(2, 1), event(2, 2)]);
  await at(-3600);
  await putLog(practiceOrg, 3, [event(3, 1)]);
  expect(names(await look(server, "logs"))).toEqual(["API/2027-01-02", "API/2027-01-03"]);
  expect(await server.runs()).toHaveLength(3);
});

test("a start date takes older files, merged though their columns differ", async ({
  server,
  practiceOrg,
}) => {
  await putLog(practiceOrg, 1, [event(1, 1)]);
  await putLog(practiceOrg, 2, [event(2, 1, { QUERY: 'SELECT "a",\nb', SUCCESS: "1" })]);
  await putLog(practiceOrg, 3, [{ ROWS: "1.0E3", ...event(3, 1) }]);
  await putLog(practiceOrg, 4, [event(4, 1, { UNLISTED: "x" })], { names: "TIMESTAMP", types: "String" });
  await server.publish("logs", zap({ start_date: "2027-01-02" }));
  const [{ id }] = await server.waitForRuns({ status: "succeeded" }, 1);
  const run = await server.waitForRun(id);

  expect(run.trigger.name).toBe("API/2027-01-02_to_2027-01-04");
  expect(await rowsOf(server, run)).toMatchObject([
    { TIMESTAMP: "2027-01-02T12:00:01.670Z", QUERY: 'SELECT "a",\nb', SUCCESS: "true", ROWS: null },
    { TIMESTAMP: "2027-01-03T12:00:01.670Z", QUERY: null, ROWS: "1000", UNLISTED: null },
    { REQUEST_ID: "r4-1", UNLISTED: "x" },
  ]);
  await server.publish("logs", zap({ start_date: "2027-01-01" }));
  expect(names([await server.waitForRun((await server.waitForRuns({}, 2))[0].id)])).toEqual([
    "API/2027-01-01",
  ]);
});

test("an hour's late file adds to it, even with an event like an earlier one", async ({
  server,
  practiceOrg,
}) => {
  await server.publish("logs", zap({ interval: "hourly" }, [upload()]));
  for (const sequence of [1, 2]) {
    await putLog(practiceOrg, 1, [event(1, 1)], { sequence });
    expect(names(await look(server, "logs"))).toEqual([`API/2027-01-01T00-${sequence}`]);
  }
  expect((await datasetOf(practiceOrg, "Events")).rows).toHaveLength(2);
});

test("a bad row is reported and stops no other, and a broken download is made again", async ({
  server,
  practiceOrg,
}) => {
  await server.publish("logs", zap());
  const csv =
    '\ufeff"TIMESTAMP","RUN_TIME"\r\n"20270101120001.6","1"\r\n"20270231120000.000","2"\r\n"short"\r\n"","4"';
  await putLog(practiceOrg, 1, [event(1, 1)], { csv, cut_downloads: 1 });
  await practiceOrg.expireSessions();
  const [run] = await look(server, "logs");

  expect((await rowsOf(server, run)).map((row) => row.TIMESTAMP)).toEqual(["2027-01-01T12:00:01.600Z", null]);
  expect(await cellsOf(server, run.steps[0].output.failed_rows)).toMatchObject([
    { row: "2", cause: expect.stringContaining("In API/2027-01-01, TIMESTAMP") },
    { row: "3", cause: expect.stringContaining("1 cells for 2 columns") },
  ]);
  expect(JSON.stringify(await server.ok("GET", "/inbox"))).toContain("Some rows could not be read");
});

test("another org's dataset gets a replaced file's late rows once, even by appending", async ({
  server,
  practiceOrg,
}) => {
  const other = await PracticeOrg.start();
  try {
    await server.connectOrg(other, {}, "other");
    await server.publish("logs", zap({}, [upload({ operation: "append" }, "other")]));
    await putLog(practiceOrg, 1, [], { csv: undefined, rows: 300 });
    await look(server, "logs");
    await putLog(practiceOrg, 1, [], { csv: undefined, rows: 310, new_id: true });
    const [run] = await look(server, "logs");

    expect(run.steps.map(({ output }) => output.row_count)).toEqual([310, 10]);
    const { rows } = await datasetOf(other, "Events");
    expect([rows.length, new Set(rows.map((row) => row.REQUEST_ID)).size]).toEqual([310, 310]);
    expect(await datasetOf(practiceOrg, "Events")).toBeNull();
  } finally {
    await other.process.end("SIGKILL");
  }
});

test("rows whose load failed are not taken for repeated", async ({ server, practiceOrg }) => {
  await server.publish("logs", zap({}, [upload({ operation: "append" })]));
  await practiceOrg.switch({ uploads: { fail_next: 1 } });
  await putLog(practiceOrg, 1, [event(1, 1)]);
  await look(server, "logs", "failed");
  await putLog(practiceOrg, 1, [event(1, 1), event(1, 2)], { new_id: true });
  await look(server, "logs");
  expect((await datasetOf(practiceOrg, "Events")).rows).toHaveLength(2);
});

test("an org without hourly files gives daily ones, and says what it lacks", async ({
  server,
  practiceOrg,
}) => {
  await practiceOrg.switch({ daily_logs_only: true });
  await server.publish("logs", zap());
  await putLog(practiceOrg, 1, [event(1, 1)]);
  expect(await look(server, "logs")).toHaveLength(1);

  for (const [settings, words] of [
    [{ interval: "hourly" }, "no hourly event logs"],
    [{ event_types: ["Logn"] }, "Did you mean `Login`"],
  ] as const) {
    await server.publish("logs", zap(settings));
    expect((await server.api("POST", "/zaps/logs/run", {})).text).toContain(words);
  }
});

test("a test reads a few rows of a huge log, and uploads nothing", async ({ server, practiceOrg }) => {
  await putLog(practiceOrg, 1, [], { csv: undefined, rows: 50_000_000 });
  await server.ok("PUT", "/zaps/logs", zap({}, [upload()]));
  const [sample] = (await server.ok("GET", "/zaps/logs/samples")).items;
  await server.ok("PUT", "/zaps/logs/sample", sample);
  const { steps } = await server.ok("POST", "/zaps/logs/test", {});

  expect(steps[0].output.row_count).toBe(20);
  expect(JSON.stringify(steps[1])).toContain("Add and update rows in the dataset Events");
  expect(await practiceOrg.records("InsightsExternalData")).toEqual([]);
});
