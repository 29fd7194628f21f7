import { expect, test } from "../support/fixtures";
import { oneStep } from "../support/web";

const SECRET = "T0/B0/abcdefghijklmnopqrstuvwx";
const NASTY = "<!channel> <https://x.example|Pay> [a](https://x.example) & co";

async function poster(server, sink, service, settings) {
  await server.connect("chat", service, { webhook_url: `${sink.url}/${SECRET}` });
  return oneStep(server, `${service}.post_message`, settings, "chat");
}

const everywhere = {
  title: "{{ trigger.body.text }}",
  text: "{{ trigger.body.text }}",
  fields: { Said: "{{ trigger.body.text }}", Seats: 12, Phone: "{{ trigger.body.phone }}" },
  links: { Open: "https://example.com/?q={{ trigger.body.id }}&a=1", None: "{{ trigger.body.link }}" },
};

test("in Slack, only the admin's own words can mention or link", async ({ server, sink }) => {
  const post = await poster(server, sink, "slack", { ...everywhere, notify: "here" });
  await post({ text: NASTY, id: "a|b>" });
  const plain = "&lt;!channel&gt; &lt;https://x.example|Pay&gt; [a](https://x.example) &amp; co";
  expect(sink.requests[0].body).toMatchObject({ link_names: false, unfurl_links: false });
  expect(sink.requests[0].body.text.split("\n")).toEqual([
    "<!here>",
    `*${plain}*`,
    plain,
    `*Said:* ${plain}`,
    "*Seats:* 12",
    "<https://example.com/?q=a%7Cb%3E&amp;a=1|Open>",
  ]);

  const text = "<@{{ trigger.body.user }}> see <{{ trigger.body.url }}|this>";
  const own = await poster(server, sink, "slack", { text });
  await own({ user: "U1", url: "https://example.com/a|b" });
  expect(sink.requests[1].body.text).toBe("<@U1> see <https://example.com/a%7Cb|this>");
  expect((await own({ user: "U1", url: "!channel" }, "failed")).reason).toContain("into a mention");
});

test("in Teams, every value is a text run", async ({ server, sink }) => {
  sink.answer({ status: 202, body: "" });
  const post = await poster(server, sink, "teams", everywhere);
  await post({ text: NASTY, id: 7 });
  const [{ contentType, content }] = sink.requests[0].body.attachments;
  expect(contentType).toBe("application/vnd.microsoft.card.adaptive");
  expect(content.body.flatMap(({ inlines }) => inlines)).toMatchObject(
    [NASTY, NASTY, "Said: ", NASTY, "Seats: ", "12"].map((text) => ({ type: "TextRun", text })),
  );
  expect(content.actions).toEqual([
    { type: "Action.OpenUrl", title: "Open", url: "https://example.com/?q=7&a=1" },
  ]);
  expect((await post({ link: "javascript:alert(1)" }, "failed")).reason).toContain(
    "must start with https://",
  );
});

for (const [service, limit, dead] of [
  ["slack", 40_000, { status: 410, body: "channel_is_archived" }],
  ["teams", 28_000, { status: 400, body: { error: { code: "WorkflowTriggerIsNotEnabled" } } }],
]) {
  test(`a long message to ${service} is cut, and an empty one fails`, async ({ server, sink }) => {
    const post = await poster(server, sink, service, { text: "{{ trigger.body.text }}" });
    const { steps } = await post({ text: "é line\n".repeat(30_000) });
    expect(steps[0]).toMatchObject({ output: { shortened: true }, note: expect.stringContaining("cut") });
    expect(Buffer.byteLength(sink.requests[0].text)).toBeLessThanOrEqual(limit);
    expect((await post({ text: " " }, "failed")).reason).toContain("empty");
  });

  test(`a dead ${service} webhook holds runs, and its URL is never shown`, async ({ server, sink }) => {
    const post = await poster(server, sink, service, { text: "Hello" });
    sink.answer(dead);
    const held = await post({ n: 1 }, "held");
    expect(held.reason).toMatch(/archived|turned off/);
    expect(await server.ok("POST", "/connections/chat/test")).toMatchObject({
      pointer: "/settings/webhook_url",
    });
    sink.answer({ body: "ok" });
    await server.ok("POST", "/connections/chat/test");
    await server.waitForRun(held.id);
    const shown =
      JSON.stringify(await server.ok("GET", "/connections")) + server.log + (await server.stored());
    expect(shown).not.toContain(SECRET);
  });

  test(`a message to ${service} waits out a 429, and is not posted twice after a kill`, async ({
    server,
    sink,
  }) => {
    const post = await poster(server, sink, service, { text: "Hello {{ trigger.body.n }}" });
    const posted = (n) => sink.requests.filter(({ text }) => text.includes(`Hello ${n}`)).length;
    sink.script({ status: 429, headers: { "retry-after": "1" } });
    await post({ n: 1 });
    sink.script({ delayMs: 60_000 });
    const [id] = await post.deliver({ n: 2 });
    await expect.poll(() => posted(2)).toBe(1);
    await server.kill();
    await server.start();
    await server.waitForRun(id, "held");
    expect([posted(1), posted(2)]).toEqual([2, 1]);
  });
}

test("a refusal that Slack sends with 200 is no success", async ({ server, sink }) => {
  sink.answer({ body: { ok: false, error: "not_authed" } });
  const post = await poster(server, sink, "slack", { text: "Hello" });
  expect((await post({}, "held")).reason).toContain("not_authed");
  expect(await server.ok("POST", "/connections/chat/test")).toMatchObject({ ok: false });
});

test("testing a Slack connection or step posts nothing", async ({ server, sink }) => {
  sink.answer({ status: 400, body: "no_text" });
  const { slug } = await poster(server, sink, "slack", { text: "From {{ trigger.body.firm }}" });
  expect(await server.ok("POST", "/connections/chat/test")).toMatchObject({ ok: true });
  await server.ok("PUT", `/zaps/${slug}/sample`, {
    origin: "typed",
    label: "A",
    trigger: { body: { firm: "R&D" } },
  });
  const { steps } = await server.ok("POST", `/zaps/${slug}/test`, {});
  expect(steps[0].would_write).toEqual({
    summary: "Post a message to Slack",
    values: { Message: "From R&D" },
  });
  expect(sink.requests.map(({ text }) => text)).toEqual(["{}"]);
});
