import { draftWithSample } from "../support/drafts";
import { expect, send } from "../support/fixtures";
import { test } from "../support/mail";
import { approval, byLink, resolve } from "../support/waits";
import { hookZap, post } from "../support/zaps";

/** Starts a run that asks, sends its link to the sink, and afterwards posts the answer there. */
async function ask(server, sink, settings = {}) {
  const steps = [approval(`${sink.url}/ask`, settings), post(`${sink.url}/done`, { json: "{{ steps.ok }}" })];
  const [id] = await (await hookZap(server, steps))({ name: "Ann", salary: "private" });
  return { id, link: (await sink.waitFor(1))[0].body.link };
}

const paths = (sink) => sink.requests.map(({ url }) => url);

test("opening the link decides nothing, and the first answer counts", async ({ server, sink }) => {
  const { id, link } = await ask(server, sink, { details: { Name: "{{ trigger.body.name }}", Seats: 12 } });
  await server.waitForRun(id, "held");
  for (const method of ["GET", "HEAD"]) await send(method, link);
  const { body } = await byLink(link, "show");
  expect(body).toMatchObject({ question: "Accept Ann?", status: "open" });
  expect(body.details).toEqual([
    { label: "Name", value: "Ann" },
    { label: "Seats", value: "12" },
  ]);
  expect(JSON.stringify(body)).not.toContain("private");
  expect((await byLink(link, "answer")).status).toBe(422);
  expect((await byLink(link.slice(0, -1), "answer", { approved: true })).status).toBe(404);
  expect((await server.ok("GET", "/inbox")).items).toMatchObject([
    { hold: "approval", step: "ok", count: 1 },
  ]);

  const answers = await Promise.all(
    ["Bo", "Cy", "Di"].map((by) => byLink(link, "answer", { approved: true, by, comment: "Fine" })),
  );
  expect(answers.map(({ status }) => status).toSorted()).toEqual([200, 409, 409]);
  const { by } = answers.find(({ status }) => status === 200)!.body.answer;
  const run = await server.waitForRun(id);
  expect(run.steps.map((step) => step.id)).toEqual(["ok", "ask", "post"]);
  expect(sink.requests.slice(1)).toMatchObject([{ body: { approved: true, by, comment: "Fine" } }]);
  expect(server.log).not.toContain(new URL(link).hash.slice(1));
});

test("an answer that comes while the link is still being sent is not lost", async ({ server, sink }) => {
  sink.script(async ({ body }) => ({
    status: (await byLink(body.link, "answer", { approved: true })).status,
  }));
  await server.waitForRun((await ask(server, sink)).id);
  expect(paths(sink)).toEqual(["/ask", "/done"]);
});

test("a rejection stops the run, and a re-run asks again under the same link", async ({ server, sink }) => {
  const { id, link } = await ask(server, sink);
  await server.waitForRun(id, "held");
  await resolve(server, id, "reject", { by: "Bo" });
  expect((await server.waitForRun(id, "filtered")).reason).toBe("Bo rejected it.");
  expect((await byLink(link, "answer", { approved: true })).status).toBe(409);

  const rerun = await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`)).id, "held");
  expect(rerun.approval).toMatchObject({ url: link, status: "open" });
  await byLink(link, "answer", { approved: true });
  await server.waitForRun(rerun.id);
  await server.waitForRun((await server.ok("POST", `/runs/${rerun.id}/rerun`, { from: "start" })).id);
  expect(paths(sink)).toEqual(["/ask", "/done"]);
});

test("a link that a re-run sends works at once", async ({ server, sink }) => {
  sink.script({ status: 400 }, async ({ body }) => ({
    status: (await byLink(body.link, "answer", { approved: true })).status,
  }));
  const { id } = await ask(server, sink);
  await server.waitForRun(id, "failed");
  await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`)).id);
  expect(paths(sink)).toEqual(["/ask", "/ask", "/done"]);
});

test("the zap may go on after a rejection", async ({ server, sink }) => {
  const { id, link } = await ask(server, sink, { on_reject: "continue" });
  await byLink(link, "answer", { approved: false });
  await server.waitForRun(id);
  expect(sink.requests[1].body).toMatchObject({ approved: false, timed_out: false });
});

for (const [on_timeout, status] of [
  [undefined, "failed"],
  ["reject", "filtered"],
  ["approve", "succeeded"],
]) {
  test(`with on_timeout ${on_timeout ?? "unset"}, an unanswered run has ${status}`, async ({
    server,
    sink,
  }) => {
    const { id, link } = await ask(server, sink, { timeout: "400ms", on_timeout });
    await server.waitForRun(id, status);
    expect((await byLink(link, "answer", { approved: true })).body.detail).toBe("The time to answer is up.");
    const titles = (await server.ok("GET", "/inbox")).items.map(({ title }) => title);
    expect(titles).toEqual(status === "failed" ? ["Nobody answered in time"] : []);
  });
}

test("cancelling withdraws the request, and a pause holds an approved run", async ({ server, sink }) => {
  const { id, link } = await ask(server, sink);
  await server.waitForRun(id, "held");
  expect((await resolve(server, id, "stop_waiting")).status).toBe(409);
  await server.ok("POST", `/runs/${id}/cancel`);
  expect((await byLink(link, "show")).body.status).toBe("withdrawn");
  expect((await byLink(link, "answer", { approved: true })).status).toBe(409);

  const rerun = await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`)).id, "held");
  await server.ok("POST", "/zaps/zap/pause");
  await byLink(link, "answer", { approved: true });
  await expect.poll(async () => (await server.ok("GET", `/runs/${rerun.id}`)).hold).toBe("paused");
  await server.ok("POST", "/zaps/zap/resume");
  await server.waitForRun(rerun.id);
  expect(paths(sink)).toEqual(["/ask", "/done"]);
});

test("rounds are answered one by one, and a repeated answer does not reach the next", async ({ server }) => {
  const step = {
    id: "ok",
    use: "approval",
    with: { question: "{{ steps.each.item }}?", on_reject: "continue" },
  };
  const settings = { over: "{{ trigger.body.names }}", parallel: 2, collect: "{{ steps.ok.approved }}" };
  const deliver = await hookZap(server, [{ id: "each", use: "loop", with: settings, steps: [step] }]);
  const [id] = await deliver({ names: ["Ann", "Bo"] });
  for (let round = 0; round < 2; round++) {
    const { approval: asked } = await server.waitForRun(id, "held");
    const answer = () =>
      resolve(server, id, asked.question === "Ann?" ? "approve" : "reject", { approval: asked.id });
    expect([(await answer()).status, (await answer()).status]).toEqual([200, 409]);
  }
  expect((await server.waitForRun(id)).steps[0].output.results).toEqual([true, false]);
});

test("the link goes by mail, and a timeout can take an error path", async ({ server, sink, mail }) => {
  await server.connect("outbox", "smtp", mail.smtp("sales@example.com"));
  const message = { to: "boss@example.com", subject: "{{ steps.ok.question }}", body: "{{ steps.ok.url }}" };
  const step = {
    ...approval("", { timeout: "{{ trigger.body.time }}" }),
    steps: [{ use: "email.send", connection: "outbox", with: message }],
    on_error: { steps: [post(sink.url, { json: "{{ steps.ok.error }}" })] },
  };
  const deliver = await hookZap(server, [step]);
  const run = await server.waitForRun((await deliver({ name: "Ann", time: "1d" }))[0], "held");
  expect(mail.relay.messages[0].raw).toContain(run.approval.url);

  await server.waitForRun((await deliver({ name: "Bo", time: "1ms" }))[0]);
  expect(sink.requests).toMatchObject([{ body: { code: "APPROVAL_TIMED_OUT" } }]);
});

test("a dry test asks nobody", async ({ server, sink }) => {
  await draftWithSample(server, [approval(sink.url), post(sink.url)]);
  expect((await server.ok("POST", "/zaps/zap/test")).steps).toMatchObject([
    { id: "ok", status: "succeeded", output: { approved: true } },
    { id: "ask", status: "would_write", input: { json: { link: `${server.url}/approve#example` } } },
    { id: "post", status: "would_write" },
  ]);
  expect(sink.requests).toEqual([]);
});
