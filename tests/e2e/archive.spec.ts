import { randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, rmdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { test as base, expect, loader, tableOf } from "../support/destinations";
import { draftWithSample } from "../support/drafts";
import { ROOT } from "../support/fixtures";

const test = base.extend<{ archive: string }>({
  archive: async ({ folder, server }, use) => {
    const archive = join(folder, "archive");
    await mkdir(archive);
    await server.connect("archive", "archive", { folder: archive });
    await use(archive);
  },
});

const saver = (server, settings) => loader(server, "archive.save", "archive", settings);
const check = async (server) => (await server.api("POST", "/connections/archive/test")).text;

test("the gallery's zap keeps a dated, compressed copy", async ({ server, practiceOrg, archive }) => {
  await server.connectOrg(practiceOrg);
  await practiceOrg.insert("Account", { Name: "=Quill, Inc." });
  await server.publish("copy", await readFile(join(ROOT, "examples/accounts-to-archive.yaml"), "utf8"));
  const { output } = (await server.waitForRun((await server.ok("POST", "/zaps/copy/run", {})).runs[0]))
    .steps[1];
  expect(output.path).toMatch(/^Account\/\d{4}-\d\d-\d\d\.csv\.gz$/);
  const packed = await readFile(join(archive, output.path));
  expect(output).toMatchObject({
    size: packed.length,
    row_count: (await practiceOrg.records("Account")).length,
  });
  expect(String(gunzipSync(packed))).toMatch(/^\ufeff"Id",[^]*,"'=Quill, Inc\.",/);
});

test("a taken name loses nothing, unless the step is to replace", async ({ server, archive }) => {
  const keep = await saver(server, { path: "logs/day.csv", format: "plain_csv" });
  await keep({ n: 1 });
  const { output, run } = await keep({ n: 2 });
  expect(output.path).toMatch(/^logs\/day-\d{8}-\d{6}-\w{8}\.csv$/);
  await server.waitForRun((await server.ok("POST", `/runs/${run.id}/rerun`, { from: "start" })).id);
  expect(await readFile(join(archive, "logs/day.csv"), "utf8")).toBe("n\n1\n");

  await writeFile(join(archive, "logs/day.csv#1"), "what a kill has left");
  const replace = await saver(server, { path: "logs/day", format: "plain_csv", if_exists: "replace" });
  const log = tableOf({ n: "integer", SEEN: "boolean" }, [[3, true]], { repeated: "SEEN" });
  expect((await replace(log)).output).toMatchObject({ path: "logs/day.csv", replaced: true });
  expect(await readFile(join(archive, "logs/day.csv"), "utf8")).toBe("n\n3\n");
  expect(await readdir(join(archive, "logs"))).toHaveLength(2);
});

test("a path from an event stays inside the folder", async ({ server, archive }) => {
  const save = await saver(server, { path: "{{ trigger.body.name }}" });
  for (const name of ["../out", "a/ .. /b", `${archive}/whole`, "a\\b", "a//b", ".hidden", "x".repeat(300)]) {
    expect((await save({ n: 1 }, "failed", { name })).error.message).toContain("is no path in the archive");
  }
  await save({ n: 1 }, "succeeded", { name: "Größe 100% #1" });
  const below = await save({ n: 1 }, "failed", { name: "Größe 100% #1.csv/below" });
  expect(below.error.message).toContain("cannot have a file at this path");
  expect(await readdir(archive)).toEqual(["Größe 100% _1.csv"]);
});

test("a folder that is gone delays the run, and our own is refused", async ({ server, archive, folder }) => {
  expect(await check(server)).toContain("can write in");
  const save = await saver(server, { path: "day" });
  await rmdir(archive);
  const id = await save.start({ n: 1 });
  expect((await server.waitForRun(id, "waiting")).reason).toContain("cannot write in");
  await mkdir(archive);
  await server.waitForRun(id);
  for (const own of [server.dataDir, join(server.dataDir, "files"), folder]) {
    await server.connect("archive", "archive", { folder: own });
    expect(await check(server)).toContain("own data");
  }
  expect((await save({ n: 1 }, "failed")).error.message).toContain("own data");
});

test("a dry test names the file and writes nothing", async ({ server, archive }) => {
  const settings = { table: "{{ trigger.body }}", path: "people/new", format: "json_lines" };
  await draftWithSample(server, [{ use: "archive.save", connection: "archive", with: settings }]);
  const [{ would_write }] = (await server.ok("POST", "/zaps/zap/test", {})).steps;
  expect(would_write.summary).toBe("Save a new file, people/new.jsonl");
  expect(await readdir(archive)).toEqual([]);
});

test("S3 takes a table in several parts, a replacement and a form's file", async ({ server, bucket }) => {
  await server.connect("archive", "archive", { ...bucket.settings, bucket: `${bucket.settings.bucket}/crm` });
  expect(await check(server)).toContain("Nothing was written");
  const save = await saver(server, { path: "day", if_exists: "replace", format: "json_lines" });
  // Each line repeats the long name, so a small event makes 12 MB.
  const name = "n".repeat(1000);
  const rows = Array.from({ length: 12_000 }, (_, n) => [n]);
  expect((await save(tableOf({ [name]: "integer" }, rows))).output.replaced).toBe(false);
  const lines = rows.map(([n]) => `{"${name}":${n}}\n`).join("");
  expect((await bucket.request("GET", "/crm/day.jsonl")).equals(Buffer.from(lines))).toBe(true);
  expect((await save({ n: 1 })).output.replaced).toBe(true);
  expect(String(await bucket.request("GET", "/crm/day.jsonl"))).toBe('{"n":1}\n');

  const step = {
    use: "archive.save",
    connection: "archive",
    with: { file: "{{ trigger.body.cv }}", path: "cv" },
  };
  const zap = await server.publish("form", {
    name: "Form",
    trigger: { use: "webhook.received" },
    steps: [step],
  });
  const [form, content] = [new FormData(), randomBytes(5000)];
  form.set("cv", new Blob([content]), "Résumé.pdf");
  const reply = await fetch(zap.webhook_url, { method: "POST", body: form });
  await server.waitForRun((await reply.json()).runs[0]);
  expect((await bucket.request("GET", "/crm/cv.pdf")).equals(content)).toBe(true);
  expect(await bucket.keys()).toEqual(["crm/cv.pdf", "crm/day.jsonl"]);
});

test("a bucket's test names the setting that is wrong", async ({ server, bucket }) => {
  const wrong = [
    [{ bucket: "no-such-bucket" }, "Check the bucket's name"],
    [{ access_key_id: "stranger" }, "Check the access key ID"],
    [{ secret_access_key: "wrong-secret" }, "Check the secret"],
  ] as const;
  for (const [change, advice] of wrong) {
    await server.connect("archive", "archive", { ...bucket.settings, ...change });
    expect(await check(server)).toContain(advice);
  }
});

test("S3 gets the connection's own key and endpoint, whatever the environment says", async ({
  startServer,
  sink,
}) => {
  const elsewhere = `${sink.url}/ambient`;
  const addresses = ["ENDPOINT", "ENDPOINT_URL", "ENDPOINT_URL_S3", "METADATA_ENDPOINT"];
  const env = {
    AWS_ACCESS_KEY_ID: "AMBIENT",
    AWS_SECRET_ACCESS_KEY: "ambient",
    AWS_SESSION_TOKEN: "ambient",
    AWS_REGION: "ambient-1",
    ...Object.fromEntries(addresses.map((name) => [`AWS_${name}`, elsewhere])),
  };
  const server = await startServer({ env });
  const key = { access_key_id: "OWN", secret_access_key: "own" };
  const settings = { place: "s3", endpoint: sink.url, bucket: "logs", ...key };
  for (const name of ["endpoint", "access_key_id", "secret_access_key"]) {
    const without = { type: "archive", settings: { ...settings, [name]: undefined } };
    const { status, text } = await server.api("PUT", "/connections/archive", without);
    expect([status, text]).toEqual([422, expect.stringContaining(`/${name}`)]);
  }
  await server.connect("archive", "archive", settings);
  sink.script({ status: 307, headers: { location: elsewhere } });
  expect(await check(server)).toContain("Give the endpoint and the region");

  // The first write's reply is lost, and from then on the name looks taken.
  sink.script({ status: 404 }, { cut: true });
  sink.answer({ body: "<ListBucketResult/>", headers: { etag: '"1"' } });
  await (
    await saver(server, { path: "day" })
  )({ n: 1 });
  const writes = sink.requests.filter(({ method }) => method === "PUT");
  expect(writes.map(({ url }) => url)).toEqual(["/logs/day.csv", "/logs/day.csv"]);
  expect(JSON.stringify(sink.requests)).not.toMatch(/ambient/i);
  for (const { headers } of sink.requests) expect(headers.authorization).toContain("Credential=OWN/");
});
