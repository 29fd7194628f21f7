import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "../support/destinations";

const ROWS = 450;

test("a table of several parts arrives whole everywhere", async ({ server, search, splunk, bucket }) => {
  await server.connect("search", "search_index", { url: search.url, auth: "none" });
  await server.connect("splunk", "splunk", { url: splunk.url, token: splunk.token });
  await server.connect("archive", "archive", bucket.settings);
  const table = "{{ steps.wide.table }}";
  const columns = [{ name: "Notes", value: ".".repeat(10_000) }];
  const steps = [
    { id: "wide", use: "table.map", with: { table: "{{ trigger.body }}", columns } },
    { use: "search_index.load", connection: "search", with: { table, index: search.index, snapshot: "day" } },
    { use: "splunk.send", connection: "splunk", with: { table } },
    {
      use: "archive.save",
      connection: "archive",
      with: { table, path: "all", format: "plain_csv", compress: true },
    },
  ];
  await server.publish("all", { name: "All", trigger: { use: "webhook.received" }, steps });
  const ids = Array.from({ length: ROWS }, (_, n) => `r${n + 1}`);
  const body = ids.map((Id) => ({ Id: Id === ids.at(-2) ? "" : Id, n: Id }));
  splunk.refuses = ({ event }) => event.n === "r1";
  const { runs } = await server.ok("POST", "/zaps/all/run", { trigger: { body } });
  const run = await server.waitForRun(runs[0], "succeeded", 60_000);
  const [wide, loaded, sent] = run.steps.map(({ output }) => output);

  expect(wide.table.parts.length).toBeGreaterThan(1);
  expect(loaded.first_failure).toBe(`Row ${ROWS - 1}: Its key, Id, is empty.`);
  expect([await search.count(), await search.count(`snapshots-${search.index}`)]).toEqual([
    ROWS - 1,
    ROWS - 1,
  ]);
  expect(sent).toMatchObject({ sent_count: ROWS - 1, failed_count: 1 });
  expect(splunk.events.map(({ event }) => event.n)).toEqual(ids.slice(1));
  expect(String(gunzipSync(await bucket.request("GET", "/all.csv.gz"))).match(/(?<=,)r\d+/g)).toEqual(ids);
});

test("a server's own certificate is trusted only once it is pasted", async ({ server, folder }) => {
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=own -keyout key -out cert";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "pipe" });
  const [key, cert] = await Promise.all(["key", "cert"].map((name) => readFile(join(folder, name), "utf8")));
  const own = createServer({ key, cert }, (_, response) => response.writeHead(401).end());
  await once(own.listen(0, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${(own.address() as AddressInfo).port}`;
  const connections = {
    search_index: { url, auth: "none" },
    splunk: { url, token: "t" },
    archive: { place: "s3", endpoint: url, bucket: "logs", access_key_id: "a", secret_access_key: "s" },
  };
  try {
    for (const [type, settings] of Object.entries(connections)) {
      const check = async (more = {}) => {
        await server.connect(type.replace("_", "-"), type, { ...settings, ...more });
        return (await server.api("POST", `/connections/${type.replace("_", "-")}/test`)).text;
      };
      expect(await check()).toContain("Certificate to trust");
      expect(await check({ ca_certificate: cert.replaceAll("\n", " ") })).toMatch(/401|refuses/);
    }
  } finally {
    own.close().closeAllConnections();
  }
});
