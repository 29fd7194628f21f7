import { setTimeout as sleep } from "node:timers/promises";
import { expect, send, test } from "../support/fixtures";
import { ANN, stepOfBody } from "../support/people";
import { STORES } from "../support/postgres";
import { createLead, hookZap, person } from "../support/zaps";

// Set LEADWIRE_TEST_KILLS for a longer trial.
const KILLS = Number(process.env.LEADWIRE_TEST_KILLS ?? 6);
const SENDERS = 4;

test.describe.configure({ retries: 0 });

/** Sends numbered events while the server is killed and replies are lost, and gives the acknowledged ones. */
async function batter(server, practiceOrg, step, event) {
  test.setTimeout(90_000 + KILLS * 10_000);
  await server.connectOrg(practiceOrg);
  await practiceOrg.switch({ lose_reply_every: 3, slow_ms: 40 });
  const { url } = await hookZap(server, [step]);

  const acknowledged: any[] = [];
  const killing = new AbortController();
  let sent = 0;
  const senders = Array.from({ length: SENDERS }, async () => {
    while (!killing.signal.aborted) {
      const body = event(sent++);
      const reply = await send("POST", url, body).catch(() => undefined);
      if (reply?.status === 200) acknowledged.push(body);
      await sleep(15);
    }
  });
  for (let kill = 0; kill < KILLS; kill++) {
    // Each life ends at another point of the lane's 250 ms rhythm.
    await sleep(500 + ((kill * 137) % 700));
    await server.kill();
    await server.start();
  }
  killing.abort();
  await Promise.all(senders);

  const statuses = async () => [...new Set((await server.runs()).map((run) => run.status))];
  await expect.poll(statuses, { timeout: 60_000 }).toEqual(["succeeded"]);
  const { lost_replies } = await practiceOrg.stats();
  console.log(`${acknowledged.length} acknowledged, ${KILLS} kills, ${lost_replies} replies lost`);
  expect(lost_replies).toBeGreaterThan(0);
  expect(acknowledged.length).toBeGreaterThan(KILLS);
  return acknowledged;
}

/** Three events in a row share an address, and each has a title of its own. */
const enquiry = (n: number) => ({ ...ANN, Email: person(Math.floor(n / 3)).email, Title: `Enquiry ${n}` });

for (const [database, args] of STORES) {
  test(`on ${database}, kills and lost replies leave one lead for each acknowledged event`, async ({
    startServer,
    practiceOrg,
  }) => {
    const server = await startServer({ args: args() });
    const acknowledged = await batter(server, practiceOrg, createLead(), person);

    const leads = (await practiceOrg.records("Lead")).map((lead) => lead.Email);
    const created = new Set(leads);
    expect(acknowledged.filter(({ email }) => !created.has(email))).toEqual([]);
    expect(leads).toHaveLength(created.size);
    expect(leads).toHaveLength((await server.runs()).length);
  });

  test(`on ${database}, they leave one person for each address and one task for each enquiry`, async ({
    startServer,
    practiceOrg,
  }) => {
    const server = await startServer({ args: args() });
    const acknowledged = await batter(server, practiceOrg, stepOfBody("upsert_person"), enquiry);

    const [leads, tasks] = [await practiceOrg.records("Lead"), await practiceOrg.records("Task")];
    const idOf = new Map(leads.map((lead) => [lead.Email, lead.Id]));
    const loggedOn = new Map(tasks.map((task) => [/Enquiry \d+/.exec(task.Description)![0], task.WhoId]));
    expect(
      acknowledged.filter(({ Email, Title }) => !idOf.has(Email) || loggedOn.get(Title) !== idOf.get(Email)),
    ).toEqual([]);
    expect(leads).toHaveLength(idOf.size);
    expect(tasks).toHaveLength(loggedOn.size);
    expect(tasks).toHaveLength((await server.runs()).length);
  });
}
