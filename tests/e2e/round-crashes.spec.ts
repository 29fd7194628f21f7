import { expect, test } from "../support/fixtures";
import { each, itemToLead, tell } from "../support/flow";
import { STORES } from "../support/postgres";
import { hookZap, people } from "../support/zaps";

const ROUNDS = 60;

test.describe.configure({ retries: 0 });

for (const [name, args] of STORES) {
  test(`kills and lost replies lose no round and repeat none, on ${name}`, async ({
    startServer,
    practiceOrg,
    sink,
  }) => {
    const server = await startServer({ args: args() });
    await server.connectOrg(practiceOrg);
    await practiceOrg.switch({ lose_reply_every: 4, slow_ms: 20 });
    const notify = tell(sink.url, "notify", { id: "{{ steps.lead.id }}" });
    const deliver = await hookZap(server, [
      each([itemToLead(), notify], { parallel: 15, collect: "{{ steps.lead.id }}" }),
    ]);
    const [id] = await deliver({ items: people(ROUNDS) });
    for (const requests of [1, 16, 40]) {
      await sink.waitFor(requests, 30_000);
      await server.kill();
      await server.start();
    }
    const run = await server.waitForRun(id, "succeeded", 30_000);

    const leads = await practiceOrg.records("Lead");
    const idOf = ({ email }) => leads.find((lead) => lead.Email === email).Id;
    expect(leads).toHaveLength(ROUNDS);
    expect(run.steps[0].output.results).toEqual(people(ROUNDS).map(idOf));
    const keyed = new Set(
      sink.requests.map(({ headers, body }) => `${headers["idempotency-key"]} ${body.id}`),
    );
    expect(keyed.size).toBe(ROUNDS);
    expect((await practiceOrg.stats()).lost_replies).toBeGreaterThan(0);
  });
}
