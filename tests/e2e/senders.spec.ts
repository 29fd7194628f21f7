import { createHmac } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, send, type Server, test } from "../support/fixtures";
import { hookZap, post } from "../support/zaps";

const SECRET = "example-key";
const FORM = { "content-type": "application/x-www-form-urlencoded" };
const pass = { use: "filter", with: { all: [{ left: "{{ trigger.headers }}", op: "exists" }] } };

const sign = (text: string | Buffer, encoding: "hex" | "base64" = "hex", algorithm = "sha256") =>
  createHmac(algorithm, SECRET).update(text).digest(encoding);
const now = () => Math.floor(Date.now() / 1000);

async function hook(server: Server, settings: object, slug = "zap") {
  return (await hookZap(server, [pass], { slug, trigger: { use: "webhook.received", with: settings } })).url;
}

const preset = (server: Server, scheme: string, more = {}) =>
  hook(server, { signature: { scheme, secret: SECRET, ...more } }, scheme);

/** Each sender's headers, as its own documentation builds them. */
const SIGNERS: Record<string, (body: string, url: string) => object> = {
  standard: (body, _, at = now()) => ({
    "webhook-id": sign(body),
    "webhook-timestamp": at,
    "webhook-signature": `v1,${sign(`${sign(body)}.${at}.${body}`, "base64")}`,
  }),
  github: (body) => ({ "x-hub-signature-256": `sha256=${sign(body)}`, "x-github-delivery": sign(body) }),
  meta: (body) => ({ "x-hub-signature-256": `sha256=${sign(body)}` }),
  stripe: (body, _, at = now()) => ({ "stripe-signature": `t=${at},v1=${sign(`${at}.${body}`)}` }),
  calendly: (body, url) => ({ "calendly-webhook-signature": SIGNERS.stripe(body, url)["stripe-signature"] }),
  slack: (body, _, at = now()) => ({
    "x-slack-request-timestamp": at,
    "x-slack-signature": `v0=${sign(`v0:${at}:${body}`)}`,
  }),
  zoom: (body) => ({ "x-zm-request-timestamp": 1, "x-zm-signature": `v0=${sign(`v0:1:${body}`)}` }),
  shopify: (body) => ({ "x-shopify-hmac-sha256": sign(body, "base64"), "x-shopify-webhook-id": sign(body) }),
  woocommerce: (body) => ({ "x-wc-webhook-signature": sign(body, "base64"), "x-wc-webhook-id": 7 }),
  typeform: (body) => ({ "typeform-signature": `sha256=${sign(body, "base64")}` }),
  hubspot: (body, url, at = Date.now()) => ({
    "x-hubspot-request-timestamp": at,
    "x-hubspot-signature-v3": sign(`POST${decodeURIComponent(url)}${body}${at}`, "base64"),
  }),
};

function signed(scheme: string, url: string, event: unknown, headers = {}) {
  const body = JSON.stringify(event);
  return send("POST", url, body, { ...SIGNERS[scheme](body, url), ...headers });
}

test("a sender's retry starts no second run, and its next event does", async ({ server }) => {
  const events = {
    standard: (n) => ({ n }),
    github: (n) => ({ n }),
    shopify: (n) => ({ n }),
    stripe: (n, attempt) => ({ id: `evt_${n}`, pending_webhooks: attempt }),
    slack: (n) => ({ event_id: `Ev${n}` }),
    typeform: (n) => ({ event_id: `${n}` }),
    calendly: (n) => ({ event: n === 1 ? "invitee.created" : "invitee.canceled", payload: { uri: "u" } }),
    hubspot: (n, attemptNumber) => [{ eventId: 1, objectId: n, attemptNumber }],
    meta: (n, time) => ({ entry: [{ time, changes: [{ value: { leadgen_id: `${n}` } }] }] }),
  };
  for (const [scheme, event] of Object.entries(events)) {
    const url = `${await preset(server, scheme)}?owner=ann%40example.com`;
    const runs = async (n, attempt) => (await signed(scheme, url, event(n, attempt))).body.runs?.length;
    expect([await runs(1, 0), await runs(1, 1), await runs(2, 0)], scheme).toEqual([1, 0, 1]);
    expect((await send("POST", url, event(3, 0))).status, scheme).toBe(401);
  }
  expect(await server.stored()).not.toContain(SECRET);
});

test("Meta's batch of leads starts a run for each, and an item's id is no key for Stripe", async ({
  server,
}) => {
  const change = (leadgen_id) => ({ field: "leadgen", value: { leadgen_id } });
  const meta = await preset(server, "meta");
  const entry = [{ changes: [change("1"), change("2")] }, { changes: [change("3")] }];
  const { runs } = (await signed("meta", meta, { entry })).body;
  expect((await server.waitForRun(runs[2])).trigger.body).toEqual(change("3"));
  const [whole] = (await signed("meta", meta, { entry: [{ messaging: [1] }] })).body.runs;
  expect((await server.waitForRun(whole)).trigger.body).toEqual({ entry: [{ messaging: [1] }] });

  const stripe = await hook(server, { signature: { scheme: "stripe", secret: SECRET }, split: "lines" });
  for (const id of ["evt_1", "evt_2"])
    expect((await signed("stripe", stripe, { id, lines: [{ id: "same" }] })).body.runs).toHaveLength(1);
});

test("handshakes are answered, and start no run", async ({ server }) => {
  const slack = await preset(server, "slack");
  const challenge = { type: "url_verification", challenge: "<b>42" };
  const echoed = await signed("slack", slack, challenge);
  expect([echoed.text, echoed.headers.get("content-type")]).toEqual(["<b>42", "text/plain; charset=utf-8"]);

  const zoom = await preset(server, "zoom");
  const validation = { event: "endpoint.url_validation", payload: { plainToken: "abc123" } };
  expect((await signed("zoom", zoom, validation)).body).toEqual({
    plainToken: "abc123",
    encryptedToken: "d9862d881fc225240239b626530f5e46f940736da18e144c7c7b9991b85d9827",
  });
  expect((await send("POST", zoom, validation)).status).toBe(401);

  const meta = `${await preset(server, "meta", { verify_token: "word" })}?hub.mode=subscribe&hub.challenge=42`;
  expect((await send("GET", `${meta}&hub.verify_token=word`)).text).toBe("42");
  expect((await send("GET", `${meta}&hub.verify_token=other`)).status).toBe(401);

  const graph = await preset(server, "microsoft_graph");
  expect((await send("POST", `${graph}?validationToken=a%3A+b`, "")).text).toBe("a: b");
  const woo = await preset(server, "woocommerce");
  expect((await send("POST", woo, "webhook_id=7", FORM)).status).toBe(200);
  expect((await send("POST", woo, "id=7", FORM)).status).toBe(401);
  const github = await preset(server, "github");
  expect((await signed("github", github, {}, { "x-github-event": "ping" })).status).toBe(200);
  expect(await server.runs()).toEqual([]);

  expect((await signed("woocommerce", woo, { webhook_id: 7 })).body.runs).toHaveLength(1);
  const value = [{ clientState: SECRET }, { clientState: SECRET }];
  expect((await send("POST", graph, { value })).body.runs).toHaveLength(2);
  expect((await send("POST", graph, { value: [...value, {}] })).status).toBe(401);
  expect(await server.stored()).not.toContain(SECRET);
});

test("Twilio signs the public URL, and gets the answer that it expects", async ({ startServer }) => {
  const server = await startServer({ args: ["--public-url", "https://leads.example"] });
  const url = await preset(server, "twilio");
  const headers = { ...FORM, "x-twilio-signature": sign(`${url}BodyHi thereFrom+1`, "base64", "sha1") };
  const reply = await send("POST", server.url + new URL(url).pathname, "From=%2B1&Body=Hi+there", headers);
  expect([reply.status, reply.text]).toEqual([200, "<Response/>"]);
  await server.waitForRuns({ status: "succeeded" }, 1);
});

test("the general scheme takes hex or base64, a packed body, and a signed time", async ({ server }) => {
  const [plain, body] = [await preset(server, "hmac"), '{"name":"Ann"}'];
  for (const signature of [sign(body), sign(body, "base64"), `sha256=${sign(body).toUpperCase()}`])
    expect((await send("POST", plain, body, { "x-signature": signature })).status, signature).toBe(200);
  const packed = gzipSync(body);
  for (const covered of [packed, body]) {
    const headers = { "x-signature": sign(covered), "content-encoding": "gzip" };
    expect((await send("POST", plain, packed, headers)).status).toBe(200);
  }

  const own = { header: "X-Proof", algorithm: "sha512", timestamp_header: "X-Time", tolerance: "1m" };
  const timed = await preset(server, "hmac", { ...own, signed_text: "{timestamp}|{body}" });
  const at = (time) =>
    send("POST", timed, body, { "x-time": time, "x-proof": sign(`${time}|${body}`, "hex", "sha512") });
  expect([(await at(new Date().toISOString())).status, (await at(now() - 90)).status]).toEqual([200, 401]);
});

test("a password or a key is checked, and is stored nowhere", async ({ server }) => {
  const basic = await hook(server, { auth: { type: "basic", username: "forms", password: "pä:ssword" } });
  const as = (pair: string) =>
    send("POST", basic, {}, { authorization: `Basic ${Buffer.from(pair).toString("base64")}` });
  expect([(await as("forms:pä:ssword")).status, (await as("forms:wrong")).status]).toEqual([200, 401]);
  expect((await send("POST", basic, {})).headers.get("www-authenticate")).toContain("Basic realm");

  const keyed = await hook(
    server,
    { auth: { type: "header", header: "X-Pass", value: "open-sesame" } },
    "key",
  );
  const statuses: number[] = [];
  for (const key of ["open-sesame", "Bearer open-sesame", "open-sesam", ""])
    statuses.push((await send("POST", keyed, {}, { "x-pass": key })).status);
  expect(statuses).toEqual([200, 200, 401, 401]);
  await server.waitForRuns({ status: "succeeded" }, 3);
  expect(await server.stored()).not.toMatch(/open-sesame|:ssword/);
});

test("the same lead gives the same result in every form", async ({ server, sink }) => {
  const of = (at: string) => ({ json: { name: `{{ ${at}.name }}`, zip: `{{ ${at}.address.zip }}` } });
  const { url } = await hookZap(server, [post(sink.url, of("trigger.body"))]);
  const lead = { name: "Zoë Ng", address: { zip: "02134" } };
  const json = JSON.stringify(lead);
  const xml = "<lead><name>Zoë Ng</name><address><zip>02134</zip></address></lead>";
  const typed = (type: string) => ({ "content-type": type });
  const forms: [string | Uint8Array, object][] = [
    [json, typed("application/cloudevents+json")],
    [json, FORM],
    [`[${json}]`, {}],
    [`\ufeff${json}`, {}],
    [Buffer.from(`\ufeff${json}`, "utf16le"), {}],
    [Buffer.from(json, "latin1"), typed("application/json; charset=iso-8859-1")],
    [gzipSync(xml), { "content-encoding": "gzip" }],
    ["name=Zo%C3%AB+Ng&address%5Bzip%5D=02134", FORM],
    [`name=Zo%C3%AB+Ng&address=${encodeURIComponent('{"zip":"02134"}')}`, FORM],
    [xml, typed("text/xml")],
    [xml, FORM],
    [Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${xml}`, "latin1"), typed("application/xml")],
  ];
  for (const [body, headers] of forms) expect((await send("POST", url, body, headers)).status).toBe(200);
  const multipart = new FormData();
  multipart.set("name", lead.name);
  multipart.set("address[zip]", lead.address.zip);
  multipart.set("brief", new File(["Ten seats"], "brief.txt"));
  await fetch(url, { method: "POST", body: multipart });

  const sent = await sink.waitFor(forms.length + 1);
  expect(sent.map(({ body }) => body)).toEqual(sent.map(() => ({ name: "Zoë Ng", zip: "02134" })));
});

test("JSON inside a field keeps its text, and serves a key and a split", async ({ server }) => {
  const text = '{ "id": 9007199254740993, "leads": [1, 2] }';
  const deliver = async (url) => (await send("POST", url, `payload=${encodeURIComponent(text)}`, FORM)).body;
  const keyed = await hook(server, { dedup_key: "{{ trigger.body.payload.id }}" });
  expect((await server.waitForRun((await deliver(keyed)).runs[0])).trigger.body).toEqual({ payload: text });
  expect((await deliver(keyed)).duplicates).toBe(1);
  expect((await deliver(await hook(server, { split: "payload.leads" }))).runs).toHaveLength(2);
});
