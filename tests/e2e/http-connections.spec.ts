import { createHash } from "node:crypto";
import { expect, test } from "../support/fixtures";
import { visit } from "../support/sign-in";
import { Sink } from "../support/sink";
import { oneStep, serveOAuth } from "../support/web";
import { people, post } from "../support/zaps";

const KEY = "key/0123456789+abcdef";
const request = (server, settings) => oneStep(server, "http.request", settings, "api");
const app = (sink) => ({
  base_url: sink.url,
  token_url: `${sink.url}/token`,
  client_id: "app",
  client_secret: "app-secret",
  test_path: "/me",
});

async function signIn(server) {
  const { url } = await server.ok("POST", "/connections/api/sign-in");
  await visit((await fetch(url, { redirect: "manual" })).headers.get("location"));
  return { page: new URL(url), ...(await server.ok("GET", "/connections/api/sign-in")).result };
}

test.describe("with private addresses closed to steps", () => {
  test.use({ serverOptions: { allowNetwork: [] } });

  test("each kind of credential is sent, and is in no history though it is echoed", async ({
    server,
    sink,
  }) => {
    const basic = (pair) => ({ headers: { authorization: `Basic ${btoa(pair)}` } });
    sink.answer(({ url, headers }) => ({ body: { url, headers } }));
    for (const [settings, sent] of [
      [{ token: ` Bearer ${KEY}\n` }, { headers: { authorization: `Bearer ${KEY}` } }],
      [{ auth: "basic", username: "ann", password: KEY }, basic(`ann:${KEY}`)],
      [{ auth: "basic", password: KEY }, basic(`${KEY}:`)],
      [{ auth: "header", key_name: "X-Api", key: KEY }, { headers: { "x-api": KEY } }],
      [
        { auth: "query", key_name: "k", key: KEY },
        { url: `/v2/people/a%2Fb?x=1&k=${encodeURIComponent(KEY)}` },
      ],
    ]) {
      await server.connect("api", "http", { base_url: `${sink.url}/v2/`, ...settings });
      const run = await (await request(server, { url: "/people/{{ trigger.body.id }}?x=1" }))({ id: "a/b" });
      expect(sink.requests.at(-1)).toMatchObject({ url: "/v2/people/a%2Fb?x=1", ...sent });
      expect(JSON.stringify(run.steps[0].output)).toContain("********");
    }
    expect(await server.stored()).not.toContain("0123456789abcdef");
    expect(await server.stored()).not.toMatch(/0123456789(\+|%2B)abcdef/);
  });

  test("a redirect away from the connection's server is guarded", async ({ server, sink }) => {
    const other = new Sink();
    await other.start();
    await server.connect("api", "http", { base_url: sink.url, token: KEY });
    sink.script({ status: 307, headers: { location: other.url } });
    const { steps } = await (await request(server, { url: "/" }))({ n: 1 }, "failed");
    await other.stop();
    expect(steps[0].error.code).toBe("ADDRESS_BLOCKED");
    expect(other.requests).toEqual([]);
  });
});

test("credentials go to no other server by URL, redirect, next page or edit", async ({ server, sink }) => {
  const other = new Sink();
  await other.start();
  await server.connect("api", "http", { base_url: sink.url, token: KEY });
  const call = await request(server, { url: "{{ trigger.body.url }}" });
  expect((await call({ url: other.url }, "failed")).steps[0].error.code).toBe("OTHER_SERVER");
  sink.script({ body: { items: [1], next: other.url } });
  const read = await request(server, { url: "/", paging: { by: "next_url", field: "next" } });
  expect((await read({ n: 1 }, "failed")).steps[0].error.code).toBe("NEXT_PAGE_REFUSED");
  const edit = await server.api("PUT", "/connections/api", {
    type: "http",
    settings: { base_url: other.url },
  });
  expect(edit.body).toMatchObject({ status: 422, pointer: "/settings/token" });
  expect(other.requests).toEqual([]);

  sink.script(
    { status: 307, headers: { location: "/moved" } },
    { status: 307, headers: { location: other.url } },
  );
  other.script({ status: 307, headers: { location: `${sink.url}/back` } });
  await call({ url: sink.url });
  await other.stop();
  expect(other.requests[0].headers.authorization).toBeUndefined();
  expect(sink.requests.slice(-2).map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ["/moved", `Bearer ${KEY}`],
    ["/back", undefined],
  ]);
});

test("refused credentials hold runs until the connection is mended", async ({ server, sink }) => {
  sink.answer(({ headers }) =>
    headers.authorization === "Bearer good" ? {} : { status: 401, body: { message: "No such token: stale" } },
  );
  const settings = { base_url: sink.url, test_path: "me" };
  await server.connect("api", "http", { ...settings, token: "stale" });
  expect(await server.ok("POST", "/connections/api/test")).toMatchObject({ ok: false });
  const call = await request(server, { url: "/leads", json: { a: 1 }, delivery: "at_most_once" });
  const held = await call({ n: 1 }, "held");
  expect(held.reason).toContain("refused the credentials (No such token: ********).");
  await server.connect("api", "http", { ...settings, token: "good" });
  await server.waitForRun(held.id);
  expect(await server.ok("POST", "/connections/api/test")).toMatchObject({ ok: true });
});

test("settings that cannot work are refused by name", async ({ server, sink }) => {
  for (const [settings, setting] of [
    [{ base_url: "api.example.com", token: "t" }, "base_url"],
    [{ base_url: `${sink.url}?key=1`, token: "t" }, "base_url"],
    [{}, "token"],
    [{ token: "a\nb" }, "token"],
    [{ auth: "header", key_name: "X Key", key: "k" }, "key_name"],
    [{ auth: "oauth2", client_id: "app", token_url: sink.url }, "authorize_url"],
  ]) {
    const body = { type: "http", settings: { base_url: sink.url, ...settings } };
    expect((await server.api("PUT", "/connections/api", body)).body.pointer).toBe(`/settings/${setting}`);
  }
  const draft = { name: "Path", trigger: { use: "http.new_item", with: { url: "/a" } }, steps: [post("/b")] };
  expect((await server.ok("PUT", "/zaps/path", draft)).problems).toMatchObject([
    { pointer: "/trigger/with/url" },
    { pointer: "/steps/0/with/url", message: expect.stringContaining("choose a connection") },
  ]);
});

test("with client credentials, a burst shares one token and one renewal", async ({ server, sink }) => {
  const service = serveOAuth(sink);
  const settings = { ...app(sink), auth: "client_credentials", scope: "read write" };
  await server.connect("api", "http", settings);
  const { deliver } = await request(server, { url: "/leads", json: "{{ trigger.body }}" });
  await deliver(people(20));
  await server.waitForRuns({ status: "succeeded" }, 20);
  service.access = "revoked";
  await deliver(people(20));
  await server.waitForRuns({ status: "succeeded" }, 40);
  expect(service.grants.map((grant) => grant.get("scope"))).toEqual(["read write", "read write"]);

  await server.connect("api", "http", { ...settings, client_secret: "wrong" });
  expect(await server.ok("POST", "/connections/api/test")).toMatchObject({
    pointer: "/settings/client_secret",
  });
  await server.connect("api", "http", { ...settings, client_secret: "a:b", secret_in_header: true });
  await server.ok("POST", "/connections/api/test");
  expect(sink.requests.at(-2).headers.authorization).toBe(`Basic ${btoa("app:a%3Ab")}`);
});

test("a browser sign-in survives a kill and rotation, and stays with its server", async ({
  server,
  sink,
}) => {
  const service = serveOAuth(sink);
  const settings = { ...app(sink), auth: "oauth2", authorize_url: `${sink.url}/authorize?tenant=7` };
  expect(await server.connect("api", "http", settings)).toMatchObject({ signed_in: false });
  const call = await request(server, { url: "/leads", json: { a: 1 } });
  const early = await call({ n: 1 }, "held");
  const { page, ok } = await signIn(server);
  expect(ok).toBe(true);
  await server.waitForRun(early.id);
  expect(Object.fromEntries(page.searchParams)).toMatchObject({
    tenant: "7",
    code_challenge: createHash("sha256").update(service.grants[0].get("code_verifier")).digest("base64url"),
  });

  service.access = "expired";
  await call();
  await server.kill();
  await server.start();
  service.access = "expired";
  await call();
  expect(service.grants).toHaveLength(3);
  expect(await server.stored()).not.toContain("-0123456789-");

  service.access = service.refresh = "revoked";
  expect((await call({ n: 1 }, "held")).reason).toContain("(It was revoked). Reconnect");
  const moved = { ...settings, base_url: sink.url.replace("127.0.0.1", "localhost") };
  expect(await server.connect("api", "http", moved)).toMatchObject({ signed_in: false });
});

test("a secret that is typed into a step does not follow its URL to another server", async ({
  server,
  sink,
}) => {
  const { slug } = await oneStep(server, "http.request", {
    url: `${sink.url}/a?api_key=in-the-query`,
    headers: { Authorization: "in-the-header" },
  });
  const { draft } = await server.ok("GET", `/zaps/${slug}`);
  const written = draft.steps[0].with.url;
  const problemsWith = async (start) => {
    draft.steps[0].with.url = written.replace(`${sink.url}/a`, start);
    return (await server.ok("PUT", `/zaps/${slug}`, draft)).problems.map(({ pointer }) => pointer).toSorted();
  };
  const both = ["/steps/0/with/headers/Authorization", "/steps/0/with/url"];
  expect(await problemsWith(`${sink.url}/b/{{ trigger.body.id }}`)).toEqual([]);
  expect(await problemsWith("{{ trigger.body.base | raw }}/a")).toEqual(both);
  expect(await problemsWith(sink.url.replace("127.0.0.1", "localhost"))).toEqual(both);
  await server.api("PUT", `/zaps/${slug}/sample`, { origin: "typed", label: "A", trigger: { body: {} } });
  await server.api("POST", `/zaps/${slug}/test`, {});
  expect((await server.api("POST", `/zaps/${slug}/publish`)).status).toBe(422);
  expect(sink.requests).toEqual([]);
  expect(await problemsWith(sink.url)).toEqual([]);
});
