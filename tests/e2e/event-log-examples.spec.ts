import { mkdir, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "../support/destinations";
import { datasetOf, playTwoDays, TWO_DAYS } from "../support/event-logs";

const requests = (events: any[]) => events.map((event) => event.REQUEST_ID).toSorted();

test.beforeEach(({ server, practiceOrg }) => server.connectOrg(practiceOrg));

test.afterEach(async ({ server }, { status }) => {
  if (status === "passed") expect(await server.ok("POST", "/zaps/logs/check")).toEqual({ misfits: [] });
});

test("days accumulate in a dataset, and a replaced file makes no duplicates", async ({
  server,
  practiceOrg,
}) => {
  await playTwoDays(server, practiceOrg, "event-logs-to-dataset");
  const { rows } = await datasetOf(practiceOrg, "API_Events");

  expect(requests(rows)).toEqual(TWO_DAYS);
  expect(rows.find((row) => row.REQUEST_ID === "r1-1")).toMatchObject({
    TIMESTAMP: "2027-01-01T12:00:01.670Z",
    Other_Columns: '{"API_TYPE":"E"}',
  });
});

test("days accumulate in Splunk, which gets only a replaced file's late events", async ({
  server,
  practiceOrg,
  splunk,
}) => {
  await server.connect("splunk", "splunk", { url: splunk.url, token: splunk.token });
  await playTwoDays(server, practiceOrg, "event-logs-to-splunk");

  expect(requests(splunk.events.map(({ event }) => event))).toEqual(TWO_DAYS);
  expect(splunk.events.slice(4).map(({ event }) => event.RUN_TIME)).toEqual([99, 3]);
  expect(splunk.events[0]).toMatchObject({
    sourcetype: "salesforce:api",
    time: Date.parse("2027-01-01T12:00:01.670Z") / 1000,
  });
});

test("days accumulate in a search index, and a replaced file makes no duplicates", async ({
  server,
  practiceOrg,
  search,
}) => {
  await server.connect("search", "search_index", { url: search.url, auth: "none" });
  await playTwoDays(server, practiceOrg, "event-logs-to-search", (yaml) =>
    yaml.replace("events-", `${search.index}-`),
  );

  expect(requests(await search.documents(`${search.index}-api`))).toEqual(TWO_DAYS);
  expect(await search.types(`${search.index}-api`)).toMatchObject({ TIMESTAMP: "date", API_TYPE: "keyword" });
});

test("an archive has one file for each day, in its last version", async ({ server, practiceOrg, folder }) => {
  await mkdir(join(folder, "archive"));
  await server.connect("archive", "archive", { place: "folder", folder: join(folder, "archive") });
  await playTwoDays(server, practiceOrg, "event-logs-to-archive");
  const logs = join(folder, "archive/event-logs/API");
  const names = await readdir(logs);
  const texts = await Promise.all(
    names.map(async (name) => String(gunzipSync(await readFile(join(logs, name))))),
  );

  expect(names).toEqual(["2027-01-01.csv.gz", "2027-01-02.csv.gz"]);
  expect(
    texts
      .join("")
      .match(/r\d-\d/g)!
      .toSorted(),
  ).toEqual(TWO_DAYS);
});
