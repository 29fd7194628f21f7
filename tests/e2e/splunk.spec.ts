import { test as base, expect, loader, tableOf } from "../support/destinations";
import { draftWithSample } from "../support/drafts";

const test = base.extend<{ load: Awaited<ReturnType<typeof loader>> }>({
  server: async ({ server, splunk }, use) => {
    const url = `${splunk.url}/services/collector/event`;
    await server.connect("splunk", "splunk", { url, token: splunk.token, confirm_within: "300ms" });
    await use(server);
  },
  load: async ({ server }, use) => use(await loader(server, "splunk.send", "splunk")),
});

const numbered = (count: number, size = 1) =>
  Array.from({ length: count }, (_, n) => ({ n: n + 1, text: "x".repeat(size) }));
const numbers = (splunk) => splunk.events.map(({ event }) => event.n);

test("a log's rows become events with their own time and id, but for those sent before", async ({
  server,
  splunk,
}) => {
  const load = await loader(server, "splunk.send", "splunk", { index: "salesforce", sourcetype: "sfdc" });
  const columns = { ID: "text", AT: "date_time", SIZE: "decimal", FILE: "date_time", SEEN: "boolean" };
  const [at, file] = ["2027-01-03T10:00:00.050Z", "2027-01-04T03:00:00.000Z"];
  const rows = [
    ["a", at, 1, file, true],
    ['b"\n', at, "1234567890123456.78", file, false],
  ];
  const shape = { key: ["ID"], stamp: "FILE", repeated: "SEEN", source: "Login" };
  const { output } = await load(tableOf(columns, rows, shape));
  expect(output).toMatchObject({ sent_count: 1, skipped_count: 1, resent_count: 0, failed_count: 0 });
  expect(splunk.events).toEqual([
    {
      index: "salesforce",
      sourcetype: "sfdc",
      source: "Login",
      time: Date.parse(at) / 1000,
      event: { leadwire_id: 'b"\n', ID: 'b"\n', AT: at, SIZE: expect.any(Number), FILE: file },
    },
  ]);
  expect(splunk.bodies[0]).toContain(":1234567890123456.78,");
  expect((await load([])).output.sent_count).toBe(0);
});

test("a refused or oversized row is reported, and every other arrives once", async ({ load, splunk }) => {
  const rows = numbered(40, 100);
  rows[20].text = "x".repeat(5000);
  splunk.maxBytes = 2000;
  splunk.refuses = ({ event }) => [1, 7, 40].includes(event.n);
  const { output } = await load(rows);
  expect(output).toMatchObject({ sent_count: 36, failed_count: 4, resent_count: 0 });
  expect(output.first_failure).toBe("Row 1: Splunk refused it: Invalid data format.");
  expect(output.failed_rows.inline).toContain("21,It is larger than Splunk takes");
  expect(numbers(splunk)).toEqual(rows.map(({ n }) => n).filter((n) => ![1, 7, 21, 40].includes(n)));
});

test("a busy collector costs no copy", async ({ load, splunk }) => {
  splunk.faults.push(undefined, [503, { text: "Server is busy", code: 9 }]);
  const { output, note } = await load(numbered(10, 100_000));
  expect(output).toMatchObject({ sent_count: 10, resent_count: 0 });
  expect(note).toBeFalsy();
  expect(numbers(splunk)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
});

for (const fault of ["cut", "hang"] as const) {
  const cause = fault === "cut" ? "a lost reply" : "a kill";
  test(`after ${cause} only the open batch goes again, with the same ids`, async ({
    load,
    splunk,
    server,
  }) => {
    splunk.faults.push(undefined, fault);
    const id = await load.start(numbered(10, 100_000));
    if (fault === "hang") {
      await expect.poll(() => splunk.events.length).toBe(10);
      await server.kill();
      await server.start();
    }
    const run = await server.waitForRun(id);
    expect(run.steps[0].output).toMatchObject({ sent_count: 10, resent_count: 2 });
    expect(run.steps[0].note).toContain("up to 2 of the events twice");
    expect(numbers(splunk).slice(8)).toEqual([9, 10, 9, 10]);
    expect(new Set(splunk.events.map(({ event }) => event.leadwire_id)).size).toBe(10);
  });
}

test("with indexer acknowledgment, a batch that was taken and lost goes again", async ({ load, splunk }) => {
  splunk.acknowledgment = { losses: 1 };
  expect((await load(numbered(10, 100_000))).output).toMatchObject({ sent_count: 10, resent_count: 8 });
  expect(numbers(splunk)).toEqual([9, 10, 1, 2, 3, 4, 5, 6, 7, 8]);
});

test("events that are never confirmed fail the run, and its re-run sends them", async ({
  load,
  splunk,
  server,
}) => {
  splunk.acknowledgment = { losses: 3 };
  const { run, error } = await load(numbered(2), "failed");
  expect(error.code).toBe("NOT_CONFIRMED");
  await server.waitForRun((await server.ok("POST", `/runs/${run.id}/rerun`, {})).id);
  expect(numbers(splunk)).toEqual([1, 2]);
});

test("a wrong index fails the run, and a re-run never repeats a finished step", async ({
  server,
  splunk,
}) => {
  const load = await loader(server, "splunk.send", "splunk", { index: "crm" });
  const { run, error } = await load(numbered(2), "failed");
  expect(error).toMatchObject({ code: "WRONG_INDEX", message: expect.stringContaining("no such index") });
  splunk.indexes.push("crm");
  const second = await server.waitForRun((await server.ok("POST", `/runs/${run.id}/rerun`, {})).id);
  await server.waitForRun((await server.ok("POST", `/runs/${second.id}/rerun`, { from: "start" })).id);
  expect(numbers(splunk)).toEqual([1, 2]);
});

test("testing the connection or the step sends no event", async ({ server, splunk, sink }) => {
  const check = async () => (await server.api("POST", "/connections/splunk/test")).text;
  expect(await check()).toContain("accepts this token");
  const steps = [{ use: "splunk.send", connection: "splunk", with: { table: "{{ trigger.body }}" } }];
  await draftWithSample(server, steps, numbered(2));
  const [{ would_write }] = (await server.ok("POST", "/zaps/zap/test", {})).steps;
  expect(would_write.values["First event"]).toMatchObject({ n: 1 });
  await server.connect("splunk", "splunk", { url: splunk.url, token: "wrong" });
  expect(await check()).toContain("Invalid token");
  await server.connect("splunk", "splunk", { url: sink.url, token: "any" });
  expect(await check()).toContain("not as an HTTP Event Collector does");
  expect(splunk.events).toEqual([]);
});
