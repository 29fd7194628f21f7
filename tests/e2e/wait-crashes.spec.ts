import { expect, send, test } from "../support/fixtures";
import { STORES } from "../support/postgres";
import { approval, byLink, delay, digest } from "../support/waits";
import { hookZap, people, post } from "../support/zaps";

const KILLS = Number(process.env.LEADWIRE_TEST_KILLS ?? 3);
const BURST = 12;

test.describe.configure({ retries: 0 });

/** A request that a kill cut short is sent again under its key, so each key counts once. */
const effects = (sink, path) =>
  [
    ...new Map(
      sink.requests.filter(({ url }) => url === path).map((r) => [r.headers["idempotency-key"], r.body]),
    ).values(),
  ] as any[];

async function restart(server) {
  await server.kill();
  await server.start();
}

for (const [database, args] of STORES) {
  test(`on ${database}, a delay keeps its time through a kill`, async ({ startServer, sink }) => {
    const server = await startServer({ args: args() });
    const deliver = await hookZap(server, [
      delay({ for: "{{ trigger.body.wait }}" }),
      post(`${sink.url}/done`),
    ]);
    const [long] = await deliver({ wait: "1d" });
    const { wake_at } = await server.waitForRun(long, "waiting");
    for (let kill = 0; kill < KILLS; kill++) {
      await deliver(people(BURST, kill * BURST).map((one, n) => ({ ...one, wait: `${1 + n * 40}ms` })));
      await sink.waitFor(kill * BURST + 1);
      await restart(server);
    }
    await server.waitForRuns({ status: "succeeded" }, KILLS * BURST);
    expect(effects(sink, "/done")).toHaveLength(KILLS * BURST);
    expect(await server.waitForRun(long, "waiting")).toMatchObject({ wake_at });
  });

  test(`on ${database}, each entry is in one digest through kills`, async ({ startServer, sink }) => {
    const server = await startServer({ args: args() });
    const report = post(`${sink.url}/done`, { json: "{{ steps.gather }}" });
    const deliver = await hookZap(server, [digest({ count: 5, every: "1s" }), report]);
    for (let kill = 0; kill < KILLS; kill++) {
      const before = sink.requests.length;
      await deliver(people(BURST, kill * BURST));
      // Every other kill comes as the entries are added, and the rest as a digest goes out.
      if (kill % 2) await sink.waitFor(before + 1);
      await restart(server);
    }
    await server.waitForRuns({ status: "succeeded" }, KILLS * BURST);
    const digests = effects(sink, "/done");
    expect(digests.flatMap(({ entries }) => entries).toSorted()).toEqual(
      people(KILLS * BURST)
        .map(({ name }) => name)
        .toSorted(),
    );
    expect(Math.max(...digests.map(({ count }) => count))).toBe(5);
  });

  test(`on ${database}, a link and its answer outlast kills`, async ({ startServer, sink }) => {
    const server = await startServer({ args: args() });
    const { url } = await hookZap(server, [approval(`${sink.url}/ask`), post(`${sink.url}/done`)]);
    await send("POST", url, people(BURST));
    await restart(server);
    await server.waitForRuns({ status: "held" }, BURST);
    const links = new Set<string>(sink.requests.map(({ body }) => body.link));
    expect(links.size).toBe(BURST);

    await restart(server);
    const answers = await Promise.all(
      [...links].map((link, n) => byLink(link, "answer", { approved: n % 2 === 0 })),
    );
    await restart(server);
    await server.waitForRuns({ status: "succeeded" }, BURST / 2);
    await server.waitForRuns({ status: "filtered" }, BURST / 2);
    const approved = answers
      .filter(({ body }) => body.status === "approved")
      .map(({ body }) => body.question);
    expect(
      effects(sink, "/done")
        .map(({ name }) => `Accept ${name}?`)
        .toSorted(),
    ).toEqual(approved.toSorted());
  });
}
