import { draftWithSample } from "../support/drafts";
import { expect, test } from "../support/fixtures";
import { outputs, roundRobin } from "../support/state";
import { createLead, hookZap, people } from "../support/zaps";

async function turns(server, deliver, ...emails: unknown[]) {
  const given = [];
  for (const email of emails)
    given.push(outputs(await server.waitForRun((await deliver({ email }))[0])).turn);
  return given;
}

const owners = (given) => given.map(({ owner }) => owner).join("");

test("owners take turns by weight, and a repeat visitor keeps theirs while they are active", async ({
  server,
}) => {
  const team = [{ owner: "a", weight: 2 }, "b", { owner: "c", active: false }, { owner: "d", weight: 0 }];
  let deliver = await hookZap(server, [roundRobin(team)]);
  const given = await turns(server, deliver, "1@x.org", "2@x.org", " 2@X.org", "", "", null);
  expect(owners(given)).toBe("abbaab");
  expect(given.map(({ returning }) => returning)).toEqual([false, false, true, false, false, false]);

  deliver = await hookZap(server, [roundRobin(["a", { owner: "b", active: false }])]);
  expect(await turns(server, deliver, "2@x.org")).toMatchObject([{ owner: "a", returning: false }]);
  deliver = await hookZap(server, [roundRobin(team)]);
  expect(await turns(server, deliver, "2@x.org")).toMatchObject([{ owner: "a", returning: true }]);
});

test("zaps of one team share its turns and its visitors", async ({ server }) => {
  const one = await hookZap(server, [roundRobin(["a", "b"], { team: "EMEA" })], { slug: "one" });
  const two = await hookZap(server, [roundRobin(["a", "b"], { team: "emea" })], { slug: "two" });
  await turns(server, one, "1@x.org");
  expect(await turns(server, two, "2@x.org", "1@x.org")).toMatchObject([
    { owner: "b" },
    { owner: "a", returning: true },
  ]);
});

test("with nobody active it takes the fallback, or else fails until someone is", async ({ server }) => {
  const away = [{ owner: "a", active: false }];
  const [failed] = await (await hookZap(server, [roundRobin(away)]))({});
  await server.waitForRun(failed, "failed");
  expect(JSON.stringify(await server.ok("GET", "/inbox"))).toContain("No owner is active");
  await hookZap(server, [roundRobin(away, { fallback: "desk" })]);
  const { id } = await server.ok("POST", `/runs/${failed}/rerun`, {});
  expect(outputs(await server.waitForRun(id)).turn.owner).toBe("desk");
});

test("those who are inactive in Salesforce are skipped, and a burst asks once", async ({
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  const users = await practiceOrg.records("User");
  const [sales, former] = ["Sales User", "Former User"].map((name) =>
    users.find(({ Name }) => Name === name),
  );
  const queue = (await practiceOrg.records("Group")).find(({ Type }) => Type === "Queue");
  const team = [former.Id, sales.Username.toUpperCase(), "nobody' OR x@example.org", queue.Id.slice(0, 15)];
  const steps = [roundRobin(team, {}, "crm"), createLead({ OwnerId: "{{ steps.turn.owner }}" })];
  const [first] = await (await hookZap(server, steps))(people(40));
  await server.waitForRuns({ status: "succeeded" }, 40);

  const leads = await practiceOrg.records("Lead");
  expect([sales, queue].map(({ Id }) => leads.filter(({ OwnerId }) => OwnerId === Id).length)).toEqual([
    20, 20,
  ]);
  expect((await server.waitForRun(first)).steps[0].note).toMatch(
    /Former User is inactive in Salesforce\. No user or queue/,
  );
  expect((await server.ok("GET", "/inbox")).items).toMatchObject([
    { title: "A round robin lists an unknown owner", step: "turn", count: 40 },
  ]);
  // One for the users and one for the queue.
  expect((await practiceOrg.stats()).by_kind.query).toBe(2);
});

test("while Salesforce is down a run waits, and takes its turn afterwards", async ({
  server,
  practiceOrg,
}) => {
  await server.connectOrg(practiceOrg);
  const [user] = await practiceOrg.records("User");
  const deliver = await hookZap(server, [roundRobin([user.Id], { fallback: user.Id }, "crm")]);
  await practiceOrg.switch({ down: "html" });
  const [run] = await deliver({});
  await server.waitForRun(run, "waiting");
  await practiceOrg.switch({ down: null });
  expect(outputs(await server.waitForRun(run)).turn).toMatchObject({ owner: user.Id, name: user.Name });
});

test("a dry test says whose turn it is and uses none up", async ({ server }) => {
  await draftWithSample(server, [roundRobin(["a", "b"])]);
  for (const _ of [1, 2]) {
    expect((await server.ok("POST", "/zaps/zap/test", {})).steps).toMatchObject([
      { output: { owner: "a", returning: false } },
    ]);
  }
});
