import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, ROOT, send, type Server, test } from "../support/fixtures";

const filter = { use: "filter", with: { all: [{ left: "{{ trigger.body.email }}", op: "is_not_empty" }] } };
const zap = (name = "Leads", steps: object[] = [filter]) => ({
  name,
  trigger: { use: "webhook.received" },
  steps,
});
const mailbox = {
  host: "127.0.0.1",
  port: 1143,
  security: "none",
  username: "ann",
  password: "mailbox-secret-7f3a",
};

async function pages(server: Server, path: string, field: string) {
  const found = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await server.ok("GET", `${path}?limit=2&cursor=${encodeURIComponent(cursor)}`);
    found.push(page.items.map((item: any) => item[field]));
    cursor = page.next_cursor;
  }
  return found;
}

test("every route but those that sign in or take a link refuses a stranger", async ({ server }) => {
  const document = await server.ok("GET", "/openapi.json");
  expect(document).toEqual(JSON.parse(await readFile(join(ROOT, "docs/openapi.json"), "utf8")));
  const strangers = [
    {},
    { authorization: "Bearer " },
    { authorization: `Bearer ${server.token}x` },
    { cookie: `leadwire_session=${server.token}`, "x-leadwire": "1" },
  ];
  const open = new Set();
  for (const [path, operations] of Object.entries<object>(document.paths)) {
    for (const method of Object.keys(operations).map((name) => name.toUpperCase())) {
      for (const headers of strangers) {
        const url = `${server.url}/api/v1${path.replaceAll(/{\w+}/g, "1")}`;
        if ((await send(method, url, undefined, headers)).status !== 401) open.add(`${method} ${path}`);
      }
    }
  }
  const signIn = ["GET /session", "POST /session", "DELETE /session", "POST /session/link", "POST /setup"];
  expect(open).toEqual(new Set([...signIn, "POST /approvals/show", "POST /approvals/answer"]));
});

test("every error is a problem that names the cause", async ({ server }) => {
  const deep = `{"trigger":${"[".repeat(100_000)}`;
  const cases: [string, string, unknown, number, string | undefined, string][] = [
    ["GET", "/nowhere", undefined, 404, undefined, "/api/v1/nowhere"],
    ["PATCH", "/zaps/a", {}, 405, undefined, "PATCH"],
    ["GET", "/zaps/absent", undefined, 404, undefined, "absent"],
    ["GET", "/zaps/%ff", undefined, 400, undefined, "UTF-8"],
    ["GET", "/runs/abc", undefined, 404, undefined, "abc"],
    ["GET", "/runs?status=done", undefined, 422, "/status", "succeeded"],
    ["GET", "/runs?limit=many", undefined, 422, "/limit", "limit"],
    ["GET", "/zaps?limit=0", undefined, 422, "/limit", "200"],
    ["PUT", "/connections/a", '{\n"type": imap}', 400, "", "line 2"],
    ["PUT", "/connections/a", [], 422, "", "object"],
    ["PUT", "/connections/a", { settings: {} }, 422, "/type", "missing"],
    ["PUT", "/connections/a", { type: "imap", setings: {} }, 422, "/setings", "settings"],
    ["PUT", "/connections/a", { type: "imapp", settings: {} }, 422, "/type", "Did you mean `imap`"],
    [
      "PUT",
      "/connections/a",
      { type: "imap", settings: { ...mailbox, port: "x" } },
      422,
      "/settings/port",
      "x",
    ],
    ["POST", "/runs/1/rerun", { from: "middle" }, 422, "/from", "failed_step"],
    ["POST", "/schedules/preview", { with: { cron: "61 * * * *" } }, 422, "/with/cron", "61"],
    ["POST", "/zaps/a/run", deep, 400, "", "64 levels"],
    ["PUT", "/zaps/a", "", 400, "", "empty"],
    ["PUT", "/zaps/a", new Uint8Array([0x6e, 0xe9]), 400, "", "UTF-8"],
    ["PUT", "/zaps/a", { ...zap(), step: [] }, 422, "/step", "Did you mean `steps`"],
    ["PUT", "/zaps/a", new Uint8Array(11 << 20), 413, undefined, "10 MB"],
  ];
  for (const [method, path, body, status, pointer, cause] of cases) {
    const reply = await server.api(method, path, body);
    const seen = { ...reply.body, http: reply.status, media: reply.headers.get("content-type") };
    const problem = {
      status,
      type: "about:blank",
      title: expect.any(String),
      detail: expect.stringContaining(cause),
    };
    expect
      .soft(seen, `${method} ${path}`)
      .toMatchObject({ ...problem, http: status, media: "application/problem+json" });
    expect.soft(reply.body.pointer, `${method} ${path}`).toBe(pointer);
  }
  expect((await server.api("PATCH", "/zaps/a")).headers.get("allow")).toContain("PUT");
  expect((await server.ok("GET", "/zaps")).items).toEqual([]);
});

test("a draft with problems is saved, with their lines, and cannot be published", async ({ server }) => {
  const yaml = "# One\n# Two\nname: Leads\ntrigger: { use: webhook.received }\nsteps:\n  - use: filtre\n";
  const problem = { pointer: "/steps/0/use", message: expect.stringContaining("filter") };
  expect((await server.ok("PUT", "/zaps/leads", yaml)).problems).toEqual([{ ...problem, line: 6 }]);
  const stored = await server.ok("GET", "/zaps/leads");
  expect(stored.yaml.split("\n")[stored.problems[0].line - 1]).toContain("filtre");
  expect((await server.api("POST", "/zaps/leads/publish")).body).toMatchObject({
    status: 422,
    problems: [problem],
  });
  const broken = await server.api("PUT", "/zaps/leads", "name: Leads\nsteps:\n\t- use: filter\n");
  expect(broken.body).toMatchObject({ status: 400, problems: [{ line: 3 }] });
});

test("If-Match and If-None-Match keep two editors from overwriting each other", async ({ server }) => {
  const put = (name: string, headers: object) => server.api("PUT", "/zaps/leads", zap(name), headers);
  expect((await put("None yet", { "if-match": "*" })).status).toBe(412);
  const tag = (await put("First", { "if-none-match": "*" })).headers.get("etag");
  expect((await server.api("GET", "/zaps/leads")).headers.get("etag")).toBe(tag);
  expect((await put("Again", { "if-none-match": "*" })).body).toMatchObject({
    detail: expect.stringContaining("already"),
  });
  expect((await put("Nonsense", { "if-match": '"abc"' })).status).toBe(412);

  const racers = await Promise.all(["A", "B", "C", "D"].map((name) => put(name, { "if-match": tag })));
  expect(racers.map((reply) => reply.status).toSorted()).toEqual([200, 412, 412, 412]);
  const winner = racers.find((reply) => reply.status === 200)!;
  expect((await server.ok("GET", "/zaps/leads")).name).toBe(winner.body.name);
  expect((await put("Through a proxy", { "if-match": `W/${winner.headers.get("etag")}` })).status).toBe(200);
});

test("lists come in pages", async ({ server }) => {
  for (const slug of ["c", "a", "d", "b"]) await server.publish(slug, zap());
  expect(await pages(server, "/zaps", "slug")).toEqual([
    ["a", "b"],
    ["c", "d"],
  ]);
  const { next_cursor } = await server.ok("GET", "/zaps?limit=2");
  expect((await server.api("DELETE", "/zaps/b")).status).toBe(204);
  expect((await server.ok("GET", `/zaps?cursor=${next_cursor}`)).items).toMatchObject([
    { slug: "c" },
    { slug: "d" },
  ]);

  await server.publish("a", zap("Second"));
  const { webhook_url } = await server.publish("a", zap("Third"));
  expect(await pages(server, "/zaps/a/versions", "version")).toEqual([[3, 2], [1]]);
  const { runs } = (await send("POST", webhook_url, [{}, {}, {}])).body;
  expect(await pages(server, "/runs", "id")).toEqual([[runs[2], runs[1]], [runs[0]]]);
  expect((await server.ok("GET", "/runs?zap=&status=&q=")).items).toHaveLength(3);
});

test("a body keeps its digits, whatever its Content-Type", async ({ server, sink }) => {
  await server.publish(
    "relay",
    zap("Relay", [{ use: "http.request", with: { url: sink.url, json: "{{ trigger.body }}" } }]),
  );
  const body = '{"trigger":{"body":{"id":9007199254740993,"sum":12345678901234567.89}}}';
  await server.ok("POST", "/zaps/relay/run", body, { "content-type": "application/x-www-form-urlencoded" });
  expect((await sink.waitFor(1))[0].text).toBe('{"id":9007199254740993,"sum":"12345678901234567.89"}');
});

test("a schedule's next times follow its zone", async ({ server }) => {
  const preview = {
    with: { cron: "0 9 * * *", timezone: "Europe/Berlin" },
    after: "2026-03-28T00:00:00Z",
    count: 2,
  };
  const { times } = await server.ok("POST", "/schedules/preview", preview);
  expect(times).toEqual(["2026-03-28T08:00:00Z", "2026-03-29T07:00:00Z"]);
});

test("a connection keeps a secret that is left out, and answers its queries", async ({
  server,
  practiceOrg,
}) => {
  const { settings, secrets } = await server.connectOrg(practiceOrg);
  expect([secrets, settings.client_secret]).toEqual([["client_secret"], undefined]);
  await server.connect("crm", "salesforce", { ...settings, settle: "3s" });
  expect(await server.ok("POST", "/connections/crm/test")).toMatchObject({ ok: true });
  const { items } = await server.ok("POST", "/connections/crm/queries/fields", { object: "Lead" });
  expect(items).toContainEqual(expect.objectContaining({ name: "LastName", required: true }));

  await server.connectOrg(practiceOrg, { client_secret: "wrong" });
  expect(await server.ok("POST", "/connections/crm/test")).toMatchObject({ ok: false });
  expect((await server.api("POST", "/connections/crm/queries/objects")).status).toBe(502);
  expect((await server.api("DELETE", "/connections/crm")).status).toBe(204);
  expect((await server.api("GET", "/connections/crm")).status).toBe(404);
});

test("secrets are in no reply, export, log or file", async ({ server, sink }) => {
  const [typed, received] = ["typed-into-a-zap-91c2e0", "sent-by-the-caller-5d1b"];
  sink.answer((request) => ({ body: { echo: request.headers.authorization } }));
  const step = {
    use: "http.request",
    with: { url: sink.url, headers: { Authorization: `Bearer ${typed}` } },
  };
  const shown = [
    await server.connect("inbox", "imap", mailbox),
    await server.publish("relay", zap("Relay", [step])),
  ];
  // What the API shows can be saved again without losing the secret.
  const { webhook_url } = await server.publish("relay", shown[1].yaml.replace("Relay", "Renamed"));
  const { runs } = (await send("POST", webhook_url, {}, { authorization: `Bearer ${received}` })).body;
  shown.push(await server.waitForRun(runs[0]));
  expect(sink.requests[0].headers.authorization).toBe(`Bearer ${typed}`);

  const paths = [
    "/connections",
    "/zaps",
    "/zaps/relay",
    "/zaps/relay/versions",
    "/zaps/relay/samples",
    "/runs",
  ];
  for (const path of paths) shown.push(await server.ok("GET", path));
  const exported = await server.cli(["export", "relay"]);
  expect(exported.stdout).toContain("Renamed");
  await server.kill();
  const stored = await server.stored();
  expect(stored.includes("Renamed")).toBe(true);
  for (const [place, text] of Object.entries({
    api: JSON.stringify(shown),
    export: exported.stdout,
    stored,
    log: server.log,
  })) {
    expect(
      [typed, received, mailbox.password].filter((secret) => text.includes(secret)),
      place,
    ).toEqual([]);
  }
});

test("health and metrics need no token and name no zap", async ({ server }) => {
  const { webhook_url } = await server.publish("confidential", zap());
  await send("POST", webhook_url, [{ email: "ann@example.com" }, { email: "bob@example.com" }, {}]);
  for (const path of ["/healthz", "/readyz"]) expect((await send("GET", server.url + path)).status).toBe(200);
  const metrics = async () => (await send("GET", `${server.url}/metrics`)).text.split("\n");
  const counts = [
    'leadwire_runs{status="succeeded"} 2',
    'leadwire_runs{status="filtered"} 1',
    "leadwire_unindexed_runs 0",
  ];
  await expect.poll(metrics).toEqual(expect.arrayContaining(counts));
  expect((await metrics()).join()).not.toContain("confidential");
});

test("the dashboard is served at each of its pages, packed, cached and locked down", async ({ server }) => {
  const page = await send("GET", `${server.url}/runs/123`);
  expect(Object.fromEntries(page.headers)).toMatchObject({
    "content-type": "text/html",
    "cache-control": "no-cache",
    "content-security-policy": expect.stringMatching(/script-src 'self';.*frame-ancestors 'none'/),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
  });
  const script = server.url + /src="(\/assets\/[^"]+\.js)"/.exec(page.text)![1];
  const packed = await send("GET", script);
  const plain = await send("GET", script, undefined, { "accept-encoding": "identity" });
  expect([packed.headers.get("content-encoding"), plain.headers.get("content-encoding")]).toEqual([
    "gzip",
    null,
  ]);
  expect(packed.text === plain.text).toBe(true);
  expect(packed.headers.get("content-type")).toBe("text/javascript");
  expect(packed.headers.get("cache-control")).toContain("immutable");

  expect((await server.api("GET", "/zaps")).headers.get("cache-control")).toBe("no-store");
  for (const path of [
    "/assets/gone.js",
    "/assets/..%2findex.html",
    "/favicon.ico",
    "/api/v2/zaps",
    "/hooks",
  ]) {
    expect((await send("GET", server.url + path)).status, path).toBe(404);
  }
  expect((await send("POST", `${server.url}/hook/mistyped`, {})).status).toBe(404);
});
