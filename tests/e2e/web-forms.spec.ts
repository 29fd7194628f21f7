import { expect, send, test } from "../support/fixtures";
import { hookZap, post } from "../support/zaps";

const THANKS = "https://www.example.com/thanks";
const BROWSER = { origin: "https://www.example.com", accept: "text/html,*/*" };

const trigger = (settings: object) => ({ trigger: { use: "webhook.received", with: settings } });
const respond = (settings: object) => ({ id: "answer", use: "webhook.respond", with: settings });

async function submit(
  url: string,
  fields: Record<string, string>,
  headers: Record<string, string> = BROWSER,
) {
  const reply = await fetch(url, {
    method: "POST",
    body: new URLSearchParams(fields),
    headers,
    redirect: "manual",
  });
  return { status: reply.status, location: reply.headers.get("location"), text: await reply.text() };
}

test("a visitor goes to the thank-you page, and so does spam, which is kept and not run", async ({
  server,
  sink,
}) => {
  const form = { redirect_to: THANKS, honeypot: "lead[website]" };
  const { url } = await hookZap(
    server,
    [post(sink.url)],
    trigger({ form, dedup_key: "{{ trigger.body.id }}" }),
  );
  for (const website of ["https://spam.example", "", ""])
    expect(await submit(url, { id: "1", "lead[website]": website })).toMatchObject({
      status: 303,
      location: THANKS,
    });
  expect((await submit(url, { id: "1" }, {})).status).toBe(303);
  expect((await submit(url, { id: "1" }, { origin: BROWSER.origin })).status).toBe(200);
  expect((await send("POST", url, { id: "1", lead: { website: false } })).body).toEqual({
    runs: [],
    duplicates: 1,
  });

  await server.waitForRuns({ status: "succeeded" }, 1);
  const [spam] = await server.waitForRuns({ status: "filtered" }, 1);
  expect(spam.reason).toContain("lead[website]");
  await server.waitForRun((await server.ok("POST", `/runs/${spam.id}/rerun`, {})).id);
  expect(sink.requests).toHaveLength(2);
});

test("only the allowed sites may post, and a visitor is told in a page", async ({ server, sink }) => {
  const allowed_origins = ["*.example.com", "https://shop.example/contact"];
  const { url } = await hookZap(server, [post(sink.url)], trigger({ form: { allowed_origins } }));
  for (const [origin, status] of Object.entries({
    "https://www.example.com": 200,
    "http://example.com": 200,
    "https://shop.example": 200,
    "http://shop.example": 403,
    "https://a.shop.example": 403,
    "https://notexample.com": 403,
    "https://example.com.other.example": 403,
    "https://example.com:8443": 403,
    null: 403,
  })) {
    const text = expect.stringContaining(status === 200 ? "<h1>Thank you" : "<h1>Your form was not sent");
    expect(await submit(url, { a: "1" }, { ...BROWSER, origin }), origin).toMatchObject({ status, text });
  }
  expect((await send("GET", `${url}?a=1`, undefined, { referer: "https://example.com/a" })).status).toBe(200);
  expect((await send("POST", url, {})).status).toBe(403);
});

test("a zap answers with what its steps found, and goes on afterwards", async ({ server, sink }) => {
  const json = { status: "{{ steps.post.status }}", id: "{{ trigger.body.id }}" };
  const steps = [post(sink.url), respond({ status: 201, json }), post(sink.url, {}, "after")];
  const { url } = await hookZap(server, steps);
  const ids = Array.from({ length: 20 }, (_, n) => `900719925474099${n + 10}`);
  const replies = await Promise.all(ids.map((id) => send("POST", url, `{"id":${id}}`)));
  expect(replies.map(({ status, text }) => [status, text])).toEqual(
    ids.map((id) => [201, `{"status":200,"id":${id}}`]),
  );
  await sink.waitFor(40);

  expect((await send("POST", url, [{}, {}])).body.runs).toHaveLength(2);
  const manual = await server.waitForRun(
    (await server.ok("POST", "/zaps/zap/run", { trigger: { body: {} } })).runs[0],
  );
  expect(manual.steps[1]).toMatchObject({
    output: { sent: false },
    note: expect.stringContaining("no sender"),
  });
});

test("a visitor's text stays text in a page and in an address", async ({ server }) => {
  const name = "<script>&\r\nSet-Cookie: a";
  const page = await hookZap(server, [respond({ html: "<p>{{ trigger.body.name }}</p>" })]);
  const shown = await send("POST", page.url, { name });
  expect(shown.text).toBe("<p>&lt;script&gt;&amp;<br>Set-Cookie: a</p>");
  expect(shown.headers.get("content-security-policy")).toBe("sandbox");

  const onward = await hookZap(server, [respond({ redirect_to: `${THANKS}?name={{ trigger.body.name }}` })]);
  const { status, location } = await submit(onward.url, { name });
  expect([status, new URL(location!).searchParams.get("name")]).toEqual([303, name]);
});

test("a run that gives no answer leaves its sender with 200, since the event is stored", async ({
  server,
  sink,
}) => {
  const noted = async (url: string, words: string) =>
    expect((await send("POST", url, {})).body).toEqual({
      runs: [expect.any(String)],
      duplicates: 0,
      note: expect.stringContaining(words),
    });
  const answer = respond({ text: "Done" });
  const never = { use: "filter", with: { all: [{ left: "{{ trigger.body.a }}", op: "exists" }] } };
  await noted((await hookZap(server, [never, answer])).url, "did not come to");
  await noted((await hookZap(server, [post("{{ trigger.body.url }}"), answer])).url, "did not come to");
  const delayed = await hookZap(server, [{ use: "delay", with: { for: "1h" } }, answer]);
  await noted(delayed.url, "no answer yet");

  sink.answer(() => new Promise(() => {}));
  const slow = await hookZap(server, [post(sink.url), answer], trigger({ answer_within: "100ms" }));
  await noted(slow.url, "no answer yet");
  await server.ok("POST", "/zaps/zap/pause");
  await noted(slow.url, "no answer yet");
});

test("an answer that cannot be sent is a problem of the draft", async ({ server }) => {
  const steps = [
    respond({ json: {}, text: "Both" }),
    { use: "webhook.respond", with: { status: 99 } },
    { use: "webhook.respond", with: { redirect_to: "thanks.html" } },
  ];
  const { problems } = await server.ok("PUT", "/zaps/zap", { name: "Zap", ...trigger({}), steps });
  expect(problems.map(({ pointer }) => pointer)).toEqual([
    "/steps/0/with/text",
    "/steps/1/with/status",
    "/steps/2/with/redirect_to",
  ]);
});
