import { expect, test } from "../support/fixtures";
import { oneStep, queryOf } from "../support/web";

const items = (count, from = 1) => Array.from({ length: count }, (_, n) => ({ id: from + n }));

/** Serves `all` two at a time, in every way of paging at once. */
function servePages(sink, all) {
  sink.answer((request) => {
    const query = queryOf(request);
    const from = query.has("page")
      ? (query.get("page") - 1) * 2
      : Number(query.get("offset") ?? query.get("after"));
    const next = from + 2 < all.length ? `/list?tags=a,b&after=${from + 2}` : null;
    return {
      headers: { link: `</list>; rel="first"${next ? `, <${next}>; rel="next"` : ""}` },
      body: {
        data: all.slice(from, from + 2),
        errors: [],
        "@odata.nextLink": next,
        meta: { cursor: next && from + 2 },
      },
    };
  });
}

async function watch(server, settings, connection?) {
  const trigger = { use: "http.new_item", connection, with: { every: "1h", ...settings } };
  const steps = [{ use: "filter", with: { all: [{ left: "{{ trigger.id }}", op: "is_not_empty" }] } }];
  const zap = await server.publish("poll", { name: "Poll", trigger, steps });
  const look = async () => {
    const { runs } = await server.ok("POST", "/zaps/poll/run", {});
    const found = await Promise.all(runs.toSorted().map((id) => server.ok("GET", `/runs/${id}`)));
    return found.map((run) => run.trigger.id);
  };
  return Object.assign(look, { zap });
}

test("a request reads every page, however the service leads to the next", async ({ server, sink }) => {
  servePages(sink, items(5));
  for (const paging of [
    { by: "link" },
    { by: "next_url", field: "@odata.nextLink" },
    { by: "cursor", field: "meta.cursor", parameter: "after" },
    { by: "last_item", parameter: "after" },
    { by: "page" },
    { by: "offset" },
  ]) {
    const { steps } = await (
      await oneStep(server, "http.request", { url: `${sink.url}/list?q=a%20b`, paging })
    )();
    expect(steps[0].output, paging.by).toMatchObject({ items: items(5), has_more: false });
  }
  expect(sink.requests.at(-1).url).toBe("/list?q=a%20b&offset=5");
  const some = await oneStep(server, "http.request", { url: sink.url, paging: { by: "link" }, max_items: 3 });
  expect((await some()).steps[0].output).toMatchObject({ items: items(3), pages: 2, has_more: true });
});

test("a list is never passed on in part", async ({ server, sink }) => {
  const read = await oneStep(server, "http.request", { url: sink.url, paging: { by: "page" } });
  const cause = async () => (await read({ n: 1 }, "failed")).reason;
  sink.script({ body: items(2) }, { status: 403 });
  expect(await cause()).toContain("403");
  sink.script({ body: items(2) }, { body: items(2) });
  expect(await cause()).toContain("Page 2 has the same items");
  sink.script({ body: items(6000) }, { body: items(6000, 6001) });
  expect(await cause()).toContain("10000 items");
  sink.script({ body: { people: [], meta: { tags: [] }, firms: [] } });
  expect(await cause()).toContain("people, meta.tags, firms");
  sink.script({ body: "<html>Sign in</html>" });
  expect(await cause()).toContain("not JSON");
  sink.script({ body: '[{"id":1},]' });
  expect(await cause()).toMatch(/JSON cannot be read.*line 1/);
  sink.script({ body: items(2) }, { status: 404 });
  expect((await read()).steps[0].output.items).toEqual(items(2));
});

test("each new item starts one run, through a kill, a pause and its return", async ({ server, sink }) => {
  let list = '[{"id":9007199254740992},{"id":2}]';
  sink.answer(() => ({ body: list }));
  const look = await watch(server, { url: sink.url });
  expect(await look()).toEqual([]);
  list = '[{"id":9007199254740993},{"id":"2","edited":true}]';
  expect(await look()).toEqual(["9007199254740993"]);

  await server.ok("POST", "/zaps/poll/pause");
  await server.kill();
  list = '[{"id":9007199254740992},{"id":9007199254740993},{"id":3}]';
  await server.start();
  await server.ok("POST", "/zaps/poll/resume");
  expect(await look()).toEqual([]);
  expect((await server.runs()).map(({ subject }) => subject)).toEqual(["3", "9007199254740993"]);
});

test("it looks by itself, and a changed field can count as new", async ({ server, sink }) => {
  const list = [{ key: "a", at: 1, email: "ann@example.org" }];
  sink.answer(() => ({ body: { found: { rows: list } } }));
  await watch(server, { url: sink.url, items: "found.rows", id: "key", changed: "at", every: "1s" });
  list[0].at = 2;
  expect(await server.waitForRuns({ status: "succeeded" }, 1)).toMatchObject([
    { subject: "ann@example.org" },
  ]);
});

test("a catch-up of several pages runs oldest first, and loses nothing to a failed page", async ({
  server,
  sink,
}) => {
  const all = items(8).toReversed();
  servePages(sink, all);
  const look = await watch(server, { url: sink.url, paging: { by: "link" }, newest_first: true });
  all.unshift(...items(3, 9).toReversed());
  sink.script({ body: all.slice(0, 2), headers: { link: "</?after=2>; rel=next" } }, { status: 500 });
  await expect(look()).rejects.toThrow("500");
  expect((await server.ok("GET", "/zaps/poll")).health).toMatchObject({ ok: false });
  sink.requests.length = 0;
  expect(await look()).toEqual(["9", "10", "11"]);
  expect(sink.requests).toHaveLength(3);
});

test("an item without an id of its own fails once, and a wrong id field is named", async ({
  server,
  sink,
}) => {
  const list = [{ uuid: "a", name: "Ann" }];
  sink.answer(() => ({ body: list }));
  expect((await watch(server, { url: sink.url })).zap.health.message).toContain(
    "Its fields are: uuid, name.",
  );
  const look = await watch(server, { url: sink.url, id: "uuid" });
  list.push({ name: "No id" }, { uuid: "b", name: "Bo" }, { uuid: "b", name: "Bea" });
  await look();
  await look();
  await server.waitForRuns({ status: "succeeded" }, 1);
  expect((await server.runs({ status: "failed" })).map(({ reason }) => reason)).toEqual([
    expect.stringContaining("same “uuid”"),
    expect.stringContaining("has no “uuid”"),
  ]);
});

test("another list starts afresh, a new key does not, and a flood is held", async ({ server, sink }) => {
  let list = items(2);
  sink.answer(() => ({ body: list }));
  await server.connect("api", "http", { base_url: `${sink.url}/a`, token: "one" });
  const look = await watch(server, { url: "/items", flood_limit: 5 }, "api");
  list = items(3);
  await server.connect("api", "http", { base_url: `${sink.url}/a`, token: "two" });
  await server.waitForRuns({ status: "succeeded" }, 1);
  list = items(9, 100);
  await server.connect("api", "http", { base_url: `${sink.url}/b`, token: "two" });
  expect(await look()).toEqual([]);
  list = items(19, 100);
  await look();
  await server.waitForRuns({ status: "held" }, 10);
  expect(await server.runs()).toHaveLength(11);
});

test("an edit of the URL skips no item that came since the last look", async ({ server, sink }) => {
  let list = items(2);
  sink.answer(() => ({ body: list }));
  const doubted = async () => (await server.runs({ status: "failed" })).map(({ subject }) => subject);
  await watch(server, { url: `${sink.url}/v1?limit=50` });
  list = items(3);
  await watch(server, { url: `${sink.url}/v2` });
  expect(await doubted()).toEqual(["3"]);

  // The same address is the same list, even if every item that was seen has left it.
  list = items(1, 4);
  const look = await watch(server, { url: `${sink.url}/v2?limit=100` });
  expect(await doubted()).toEqual(["4", "3"]);
  list = items(2, 4);
  expect(await look()).toEqual(["5"]);
  const { items: inbox } = await server.ok("GET", "/inbox");
  expect(inbox).toMatchObject([{ title: "An item may be new since an edit", count: 2 }]);
  const [failed] = await server.runs({ status: "failed" });
  await server.waitForRun((await server.ok("POST", `/runs/${failed.id}/rerun`, {})).id);
});

test("turning on pages doubts only what is newer than the items that were seen", async ({ server, sink }) => {
  const all = items(8).toReversed();
  servePages(sink, all);
  await watch(server, { url: sink.url, newest_first: true });
  all.unshift({ id: 9 });
  await watch(server, { url: sink.url, newest_first: true, paging: { by: "link" } });
  expect(await server.runs()).toMatchObject([{ subject: "9", status: "failed" }]);
});

test("the first item of a list that was left out while empty runs", async ({ server, sink }) => {
  sink.answer({ body: {} });
  const look = await watch(server, { url: sink.url, items: "responses" });
  sink.answer({ body: { responses: items(1) } });
  expect(await look()).toEqual(["1"]);
});

test("a list that goes on unread is a failing trigger, until someone decides", async ({ server, sink }) => {
  servePages(sink, items(5));
  expect((await watch(server, { url: sink.url })).zap.health.message).toContain("only the first is read");
  expect((await watch(server, { url: sink.url, paging: { by: "none" } })).zap.health.ok).toBe(true);
});

test("a rate limit between pages costs no page twice", async ({ server, sink }) => {
  sink.script({ body: items(2) }, { status: 429, headers: { "retry-after": "1" } }, { body: [] });
  const read = await oneStep(server, "http.request", { url: sink.url, paging: { by: "page" } });
  expect((await read()).steps[0].output.items).toEqual(items(2));
  expect(sink.requests.map(({ url }) => url)).toEqual(["/", "/?page=2", "/?page=2"]);
});
