import { expect, send, test } from "../support/fixtures";
import { inbox, runJob } from "../support/jobs";
import { STORES } from "../support/postgres";
import { hookZap, people, person, post } from "../support/zaps";

const trigger = (settings: object) => ({ trigger: { use: "webhook.received", with: settings } });
const auth = { type: "header", value: "the-key" };
const KEY = { authorization: "Bearer the-key" };

for (const [database, args] of STORES) {
  test(`events past the ceiling are held through a crash, on ${database}`, async ({ startServer, sink }) => {
    const server = await startServer({ args: args() });
    const settings = { hourly_ceiling: 5, dedup_key: "{{ trigger.body.email }}", form: { honeypot: "url" } };
    const deliver = await hookZap(server, [post(sink.url)], trigger(settings));
    // Neither a duplicate nor spam takes a place.
    await deliver([person(0), person(0), person(1)]);
    await deliver({ url: "spam" });
    await Promise.all(people(8, 2).map(deliver));
    await server.waitForRuns({ status: "succeeded" }, 5);
    await server.kill();
    await server.start();
    await server.ok("POST", "/zaps/zap/pause");
    await deliver(person(10));
    await server.ok("POST", "/zaps/zap/resume");
    await server.waitForRun((await server.ok("POST", "/zaps/zap/run", { trigger: { body: {} } })).runs[0]);

    const groups = await inbox(server);
    expect(groups).toMatchObject([{ hold: "ceiling", count: 6, title: "The hourly ceiling was reached" }]);
    expect(sink.requests).toHaveLength(6);
    await runJob(server, "approve", { cause: groups[0].cause });
    await server.waitForRuns({ status: "succeeded" }, 12);
    expect(sink.requests).toHaveLength(12);
  });

  test(`refusals are counted by reason until they are dismissed, on ${database}`, async ({
    startServer,
    sink,
  }) => {
    const server = await startServer({ args: args() });
    const { url } = await hookZap(server, [post(sink.url)], trigger({ auth, rate_limit: 2 }));
    const counts = async () => {
      const { refusals } = await server.ok("GET", "/zaps/zap");
      return Object.fromEntries(refusals.map(({ status, count }) => [status, count]));
    };
    await Promise.all(people(20).map((body) => send("POST", url, body)));
    await expect.poll(counts).toEqual({ 401: 20 });
    await send("POST", url, {});
    await send("POST", url, "{", { ...KEY, "content-type": "application/json" });
    await send("POST", url, Buffer.alloc(11 << 20), KEY);
    const replies = await Promise.all(people(3).map((body) => send("POST", url, body, KEY)));
    const limited = replies.filter(({ status }) => status !== 200);
    expect(limited).toMatchObject([{ status: 429 }]);
    expect(Number(limited[0].headers.get("retry-after"))).toBeGreaterThan(50);

    await server.stop();
    await server.start();
    expect(await counts()).toEqual({ 400: 1, 401: 21, 413: 1, 429: 1 });
    await server.ok("DELETE", "/zaps/zap/refusals");
    expect(await counts()).toEqual({});
  });
}

test("mail past the ceiling is held", async ({ server, dovecot, sink }) => {
  await server.connect("mailbox", "imap", dovecot.settings("sales"));
  const mail = { use: "email.received", connection: "mailbox", with: { hourly_ceiling: 2 } };
  await server.publish("mail", { name: "Mail", trigger: mail, steps: [post(sink.url, { json: {} })] });
  for (const n of [1, 2, 3])
    await dovecot.deliver("sales", `From: a@example.com\r\nSubject: ${n}\r\n\r\nHello\r\n`);
  await server.waitForRuns({ status: "succeeded" }, 2);
  const [held] = await server.waitForRuns({ status: "held" }, 1);
  await server.ok("POST", `/runs/${held.id}/resolve`, { action: "approve" });
  await server.waitForRun(held.id);
});
