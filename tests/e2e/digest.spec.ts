import { draftWithSample, webhookDocument } from "../support/drafts";
import { expect, test } from "../support/fixtures";
import { digest, stopWaiting } from "../support/waits";
import { hookZap, people, post } from "../support/zaps";

const report = (sink) => post(sink.url, { json: "{{ steps.gather }}" });
const texts = (sink) => sink.requests.map(({ body }) => body.text);

/** Delivers each name once the one before it has reached the digest. */
async function add(server, deliver, ...names: string[]) {
  const ids: string[] = [];
  for (const name of names) {
    ids.push(...(await deliver({ name })));
    await server.waitForRun(ids.at(-1), "waiting");
  }
  return ids;
}

test("the run that fills a digest goes on with all of it, and the others point to it", async ({
  server,
  sink,
}) => {
  const deliver = await hookZap(server, [digest({ count: 3 }), report(sink)]);
  const [first] = await add(server, deliver, "Ann", "Bo");
  expect(await server.ok("GET", `/runs/${first}`)).toMatchObject({ wake_at: null });
  const [last] = await deliver({ name: "Cy" });
  await server.waitForRuns({ status: "succeeded" }, 3);
  expect(sink.requests).toMatchObject([
    { body: { text: "Ann\nBo\nCy", entries: ["Ann", "Bo", "Cy"], count: 3 } },
  ]);
  expect((await server.waitForRun(first)).steps).toMatchObject([{ output: { handed_to: last } }]);
});

test("a schedule releases one digest for each group", async ({ server, sink }) => {
  const starting = new Date(Date.now() + 1500).toISOString();
  const step = digest({ every: "1h", starting, group: "{{ trigger.body.owner }}" });
  const deliver = await hookZap(server, [step, report(sink)]);
  await deliver([
    { name: "Ann", owner: "East" },
    { name: "Bo", owner: "West" },
    { name: "Cy", owner: " east" },
  ]);
  await server.waitForRuns({ status: "succeeded" }, 3);
  expect(sink.requests.map(({ body }) => body.entries.toSorted()).toSorted()).toEqual([
    ["Ann", "Cy"],
    ["Bo"],
  ]);
});

test("a cancelled run's entry is left out, and its re-run adds it again", async ({ server, sink }) => {
  const deliver = await hookZap(server, [digest({ count: 3, cron: "0 0 1 1 *" }), report(sink)]);
  const [spam, ann] = await add(server, deliver, "Spam", "Ann");
  await server.ok("POST", `/runs/${spam}/cancel`);
  await add(server, deliver, "Bo");
  await stopWaiting(server, ann);
  await server.waitForRuns({ status: "succeeded" }, 2);

  const { id } = await server.ok("POST", `/runs/${spam}/rerun`, { set: { "/body/name": "Cy" } });
  await server.waitForRun(id, "waiting");
  await stopWaiting(server, id);
  await server.waitForRun(id);
  expect(texts(sink)).toEqual(["Ann\nBo", "Cy"]);
});

for (const from of ["failed_step", "start"]) {
  test(`a re-run from the ${from} sends the same digest, and adds no entry twice`, async ({
    server,
    sink,
  }) => {
    const deliver = await hookZap(server, [digest({ count: 2 }), report(sink)]);
    sink.script({ status: 400 });
    const [member] = await add(server, deliver, "Ann");
    const [carrier] = await deliver({ name: "Bo" });
    await server.waitForRun(carrier, "failed");
    await server.waitForRun(member);
    await add(server, deliver, "Cy");
    for (const id of [member, carrier]) {
      await server.waitForRun((await server.ok("POST", `/runs/${id}/rerun`, { from })).id);
    }
    expect(texts(sink)).toEqual(["Ann\nBo", "Ann\nBo"]);
    await server.waitForRuns({ status: "waiting" }, 1);
  });
}

test("correcting the group of the run that has a digest loses none of its entries", async ({
  server,
  sink,
}) => {
  const deliver = await hookZap(server, [
    digest({ count: 2, group: "{{ trigger.body.owner }}" }),
    report(sink),
  ]);
  sink.script({ status: 400 });
  await deliver(["Ann", "Bo"].map((name) => ({ name, owner: "Eats" })));
  const [{ id }] = await server.waitForRuns({ status: "failed" }, 1);
  await server.waitForRun(
    (await server.ok("POST", `/runs/${id}/rerun`, { set: { "/body/owner": "East" } })).id,
  );
  expect(sink.requests[1].body).toMatchObject({ entries: ["Ann", "Bo"], group: "East" });
});

test("in a path, a run that hands its entry over still takes the steps after the paths", async ({
  server,
  sink,
}) => {
  const branches = [
    {
      name: "Small",
      when: { all: [{ left: "{{ trigger.body.name }}", op: "is_not_empty" }] },
      steps: [digest({ count: 2 }), report(sink)],
    },
  ];
  const deliver = await hookZap(server, [{ use: "paths", branches }, post(`${sink.url}/after`, {}, "after")]);
  await deliver(people(2));
  await server.waitForRuns({ status: "succeeded" }, 2);
  expect(sink.requests.map(({ url }) => url).toSorted()).toEqual(["/", "/after", "/after"]);
});

for (const overlap of ["queue", "skip"]) {
  test(`with overlap: ${overlap}, a run in a digest does not keep the next ones out`, async ({
    server,
    sink,
  }) => {
    const deliver = await hookZap(server, [digest({ count: 3 }), report(sink)], { overlap });
    await add(server, deliver, "Ann", "Bo");
    await deliver({ name: "Cy" });
    await server.waitForRuns({ status: "succeeded" }, 3);
    expect(texts(sink)).toEqual(["Ann\nBo\nCy"]);
  });
}

test("more than a thousand entries go out as several digests", async ({ server, sink }) => {
  test.slow();
  const deliver = await hookZap(server, [digest({ cron: "0 0 1 1 *" }), report(sink)]);
  await deliver(people(1001));
  const count = async (status) => (await server.ok("GET", `/runs/count?status=${status}`)).count;
  await expect.poll(() => count("waiting"), { timeout: 30_000 }).toBe(1001);
  const [late] = await add(server, deliver, "Late");
  await stopWaiting(server, late);
  await expect.poll(() => count("succeeded"), { timeout: 30_000 }).toBe(1002);
  expect(sink.requests.map(({ body }) => body.count).toSorted()).toEqual([1000, 2]);
});

test("settings that cannot work are refused, and so is a huge entry", async ({ server, sink }) => {
  const inLoop = { use: "loop", with: { over: "{{ trigger.body.items }}" }, steps: [digest({ count: 2 })] };
  for (const [step, pointer] of [
    [digest({}), "/steps/0/with/count"],
    [digest({ count: 0 }), "/steps/0/with/count"],
    [digest({ count: 1001 }), "/steps/0/with/count"],
    [digest({ cron: "0 25 * * *" }), "/steps/0/with/cron"],
    [digest({ every: "1h", timezone: "Mars" }), "/steps/0/with/timezone"],
    [inLoop, expect.stringContaining("/steps/0/steps/0")],
  ]) {
    const { problems } = await server.ok("PUT", "/zaps/zap", webhookDocument([step]));
    expect(problems, JSON.stringify(step)).toMatchObject([{ pointer }]);
  }
  const deliver = await hookZap(server, [digest({ count: 2 }), report(sink)]);
  const run = await server.waitForRun((await deliver({ name: "x".repeat(20_000) }))[0], "failed");
  expect(run.reason).toContain("16 KB");
});

test("tests leave the real digest alone", async ({ server, sink }) => {
  const steps = [digest({ count: 2 }), report(sink)];
  const [waiting] = await add(server, await hookZap(server, steps), "Ann");
  await draftWithSample(server, steps, { name: "Trial" });
  expect((await server.ok("POST", "/zaps/zap/test")).steps[0].output).toMatchObject({ text: "Trial" });
  await server.waitForRun((await server.ok("POST", "/zaps/zap/test", { write: true })).run);
  expect(texts(sink)).toEqual(["Trial"]);
  await server.waitForRun(waiting, "waiting");
});
