import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test as base, expect, loader, tableOf } from "../support/destinations";
import { draftWithSample } from "../support/drafts";
import { ROOT, send } from "../support/fixtures";

const test = base.extend<{ load: Awaited<ReturnType<typeof loader>> }>({
  server: async ({ server, search }, use) => {
    await server.connect("search", "search_index", { url: search.url, auth: "none" });
    await use(server);
  },
  load: async ({ server, search }, use) =>
    use(await loader(server, "search_index.load", "search", { index: search.index })),
});

const at = (day: number) => `2020-01-0${day}T00:00:00.000Z`;
const COLUMNS = { Id: "choice", Amount: "decimal", Stamp: "date_time", Gone: "boolean" };
const SHAPE = { key: ["Id"], stamp: "Stamp", deleted: "Gone", source: "Opportunity", origin: "east" };
const deals = (rows: unknown[][], shape = {}) => tableOf(COLUMNS, rows, { ...SHAPE, ...shape });
const deal = (id: string, amount: unknown = 1, day = 1, gone = false) => [id, amount, at(day), gone];
const amounts = async (search) =>
  Object.fromEntries((await search.documents()).map(({ _id, Amount }) => [_id, Amount]));

test("the gallery's zap loads 483 opportunities, with the right totals by stage", async ({
  server,
  practiceOrg,
  search,
}) => {
  const stages = ["Prospecting", "Needs Analysis", "Negotiation/Review", "Closed Won"];
  for (const { Id } of await practiceOrg.records("Opportunity")) await practiceOrg.remove("Opportunity", Id);
  const cents = {};
  const insert = (_, n) => {
    const [StageName, amount] = [stages[n % 4], 100_007 + n * 13_331];
    cents[StageName] = (cents[StageName] ?? 0) + amount;
    const fields = { Name: `Deal ${n}`, StageName, CloseDate: "2027-03-01", Amount: amount / 100 };
    return practiceOrg.insert("Opportunity", fields);
  };
  await Promise.all(Array.from({ length: 483 }, insert));
  await server.connectOrg(practiceOrg);
  const yaml = await readFile(join(ROOT, "examples/opportunities-to-search.yaml"), "utf8");
  await server.publish("deals", yaml.replace("index: opportunities", `index: ${search.index}`));
  const run = async () =>
    (await server.waitForRun((await server.ok("POST", "/zaps/deals/run", {})).runs[0])).steps[1].output;

  expect(await run()).toMatchObject({ row_count: 483, created_count: 483, failed_count: 0 });
  expect(await run()).toMatchObject({ created_count: 0, updated_count: 483, deleted_count: 0 });
  expect([await search.count(), await search.count(`snapshots-${search.index}`)]).toEqual([483, 483]);
  expect(await search.types()).toMatchObject({
    Id: "keyword",
    StageName: "keyword",
    Name: "text",
    Amount: "double",
    CloseDate: "date",
    IsWon: "boolean",
  });
  const aggs = { stages: { terms: { field: "StageName" }, aggs: { total: { sum: { field: "Amount" } } } } };
  const { buckets } = (await search.ok("POST", `${search.index}/_search`, { aggs })).aggregations.stages;
  const totals = buckets.map(({ key, total }) => [key, Math.round(total.value * 100)]);
  expect(Object.fromEntries(totals)).toEqual(cents);

  await practiceOrg.remove("Opportunity", (await practiceOrg.records("Opportunity"))[0].Id);
  expect(await run()).toMatchObject({ row_count: 482, deleted_count: 1 });
  expect([await search.count(), await search.count(`snapshots-${search.index}`)]).toEqual([482, 482]);
  expect(await server.ok("POST", "/zaps/deals/check")).toEqual({ misfits: [] });
});

test("an older row never wins, an equally old one does, and deletes apply", async ({ load, search }) => {
  await load(deals([deal("a", 1, 2), deal("b", 1, 2), deal("c", 1, 2), deal("d", 1, 2)]));
  const rows = [deal("a", 9, 1), deal("b", 9, 2), deal("c", 9, 3, true), deal("d", null, 3)];
  const { output } = await load(deals([...rows, deal("never", 9, 3, true)]));
  expect(output).toMatchObject({ outdated_count: 1, updated_count: 2, deleted_count: 1, failed_count: 0 });
  expect(await amounts(search)).toStrictEqual({ a: 1, b: 9, d: undefined });
});

test("a whole table removes only what its own source has lost", async ({ load, search }) => {
  const old = ["kept", "lost", "bad", "odd"].map((id) => deal(id));
  await load(deals([deal("late")], { whole_as_of: at(5) }));
  await load(deals([deal("west")], { origin: "west", whole_as_of: at(3) }));
  await load(deals([...old, deal("newer", 1, 3)], { whole_as_of: at(3) }));
  const rows = [deal("kept"), deal("bad", "many"), ["odd", 2, "soon", false], deal("newer", 2, 2)];
  const { output } = await load(deals(rows, { whole_as_of: at(4) }));
  expect(output).toMatchObject({ deleted_count: 1, failed_count: 2 });
  expect(Object.keys(await amounts(search))).toEqual(["bad", "kept", "late", "newer", "odd", "west"]);
});

test("a bad row is reported by its number and stops no other", async ({ load, search, server }) => {
  const { output, note } = await load(deals([deal("a"), deal("b", "many"), deal(""), deal("é".repeat(400))]));
  expect(output).toMatchObject({ row_count: 2, failed_count: 2 });
  expect(output.first_failure).toMatch(/^Row 2: .*\[Amount\].*many/);
  expect(output.failed_rows.inline).toContain('3,"Its key, Id, is empty."');
  expect(note).toContain("2 rows could not be loaded");
  expect(await search.count()).toBe(2);
  expect(JSON.stringify(await server.ok("GET", "/inbox"))).toContain("Some rows could not be loaded");
  expect((await load(deals([deal("b", "many")]), "failed")).error.message).toContain("Row 1");
});

test("one record updates its own fields, and leaves the others exact", async ({ load, search }) => {
  const columns = { Id: "choice", Amount: "decimal", "Account.Name": "text", _id: "text" };
  const text = 'Line\n"two" \\ 🙂';
  await load(tableOf(columns, [["a", "1234567890123456.78", text, "x"]], { key: ["Id"] }));
  await load({ Id: "a", Stage: "Won", Seats: null });
  await load({ Id: "b", Seats: 4 });
  expect(await search.documents()).toMatchObject([
    { _id: "a", Account_Name: text, field_id: "x", Stage: "Won" },
    { _id: "b", Seats: 4 },
  ]);
  expect((await send("GET", `${search.url}/${search.index}/_doc/a`)).text).toContain(":1234567890123456.78");
  expect((await search.types()).Seats).toBe("double");
  expect((await load([])).output.row_count).toBe(0);
});

test("snapshots hold the whole index once for each period, though only changes are loaded", async ({
  server,
  search,
}) => {
  const settings = { index: search.index, snapshot: "week", snapshot_date: "{{ trigger.body.day }}" };
  const load = await loader(server, "search_index.load", "search", settings);
  await load(deals([deal("a", 10), deal("b", 20)]), "succeeded", { day: "2027-01-06" });
  const same = await load(deals([deal("a", 11, 2)]), "succeeded", { day: "2027-01-10" });
  expect(same.note).toContain("there is one for 2027-01-04 already");
  await load(deals([deal("c", 5)]), "succeeded", { day: "2027-01-11" });
  await load(deals([deal("d")], { whole_as_of: at(1), origin: "west" }), "succeeded", { day: "2027-01-04" });
  const copies = await search.documents(`snapshots-${search.index}`);
  expect(copies.map((copy) => `${copy.snapshot_date} ${copy.Id} ${copy.Amount}`).toSorted()).toEqual([
    "2027-01-04 a 10",
    "2027-01-04 b 20",
    "2027-01-11 a 11",
    "2027-01-11 b 20",
    "2027-01-11 c 5",
  ]);
});

test("an object with more fields than an index usually takes is loaded", async ({ load, search }) => {
  const wide = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`F${n}`, "x"]));
  await load(wide(600));
  await load(wide(1200));
  expect(await search.count()).toBe(2);
});

test("a load waits while its index is read-only", async ({ load, search, server }) => {
  await load(deals([deal("a")]));
  await search.ok("PUT", `${search.index}/_settings`, { "index.blocks.write": true });
  const id = await load.start(deals([deal("b")]));
  expect((await server.waitForRun(id, "waiting")).reason).toContain("read-only");
  await search.ok("PUT", `${search.index}/_settings`, { "index.blocks.write": false });
  await server.waitForRun(id);
  expect(await search.count()).toBe(2);
});

test("rows without a key arrive once through a size limit, a lost reply and a kill", async ({
  server,
  search,
  sink,
  load,
}) => {
  let writes = 0;
  sink.answer(async ({ method, url, text, headers }) => {
    if (text.length > 200_000) return { status: 413, body: "" };
    const type = text ? { "content-type": headers["content-type"] } : {};
    const { status, body } = await send(method, search.url + url, text || undefined, type);
    writes += Number(url.includes("_bulk"));
    if (writes === 2 && url.includes("_bulk")) return { cut: true };
    if (writes === 5 && url.includes("_bulk")) await server.kill();
    return { status, body };
  });
  await server.connect("search", "search_index", { url: sink.url, auth: "none" });
  const id = await load.start(Array.from({ length: 4100 }, (_, n) => ({ n })));
  await expect.poll(() => writes).toBe(5);
  await server.process.exited;
  await server.start();
  expect((await server.waitForRun(id)).steps[0].output.row_count).toBe(4100);
  expect(new Set((await search.documents()).map(({ n }) => n)).size).toBe(4100);
  expect(await search.count()).toBe(4100);
});

test("a dry test shows the fields and makes no index", async ({ server, search }) => {
  const settings = { table: "{{ trigger.body }}", index: search.index.toUpperCase() };
  const steps = [{ use: "search_index.load", connection: "search", with: settings }];
  await draftWithSample(server, steps, deals([deal("a")]));
  expect((await server.ok("POST", "/zaps/zap/test", {})).steps[0].would_write).toMatchObject({
    summary: expect.stringContaining(`a new index, ${search.index}`),
    values: { "Records are matched by": "Id", "New fields": { Id: "keyword", Amount: "double" } },
  });
  expect(await search.ok("GET", `${search.index}*`)).toEqual({});
});

test("an index's name from an event cannot reach another index", async ({ server, search }) => {
  const load = await loader(server, "search_index.load", "search", { index: "{{ trigger.body.name }}" });
  for (const name of [`${search.index}*`, `${search.index}/_close`, `${search.index},a`, ".hidden", "_all"]) {
    expect((await load({ a: 1 }, "failed", { name })).error.message).toContain("cannot name an index");
  }
});

test("the connection signs in as it is told, and its test names what is wrong", async ({ server, sink }) => {
  const check = async () => (await server.api("POST", "/connections/search/test")).text;
  expect(await check()).toContain("OpenSearch");
  const ways = [
    [{ username: "ada", password: "secret" }, `Basic ${btoa("ada:secret")}`],
    [{ auth: "api_key", api_key: "id:key" }, `ApiKey ${btoa("id:key")}`],
    [{ auth: "bearer", token: "t" }, "Bearer t"],
  ] as const;
  sink.answer({ status: 401 });
  for (const [settings, authorization] of ways) {
    await server.connect("search", "search_index", { url: `${sink.url}/behind`, ...settings });
    expect(await check()).toContain("refuses the connection's credentials");
    expect(sink.requests.at(-1)).toMatchObject({ url: "/behind/", headers: { authorization } });
  }
  sink.answer({ body: "<html>Dashboards</html>" });
  expect(await check()).toContain("does not answer as Elasticsearch or OpenSearch does");
});
