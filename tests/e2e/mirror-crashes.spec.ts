import { callOrg, saveAll, streamSwitches } from "../support/events";
import { expect, type PracticeOrg, type Server, test } from "../support/fixtures";
import { differences, expectMirrored, publishMirror } from "../support/mirror";
import { DATABASES, sqlDatabase } from "../support/sql";

test.describe.configure({ retries: 0 });

const SEED = Number(process.env.LEADWIRE_TEST_SEED ?? 1);
const KILLS = Number(process.env.LEADWIRE_TEST_KILLS ?? 2);
const TEXTS = [
  "NA",
  "NULL",
  "\\N",
  'a "b", c',
  "two\nlines",
  "back\\slash\ttab",
  "Åsa 山田 🙂",
  "'; --",
  "02134",
];

/** People at work in an org. The same seed gives the same deeds. */
class Crowd {
  #state = SEED;
  readonly #live: string[] = [];
  readonly #binned: string[] = [];

  constructor(readonly org: PracticeOrg) {}

  below(limit: number) {
    this.#state = (this.#state * 48271) % 2147483647;
    return this.#state % limit;
  }

  #values() {
    const often = (value: unknown) => (this.below(4) ? value : null);
    const day = `20${10 + this.below(30)}-0${1 + this.below(9)}-1${this.below(10)}`;
    return {
      LastName: `L${this.below(1e6)}`,
      Company: TEXTS[this.below(4)],
      Description: often(TEXTS[this.below(TEXTS.length)]),
      Rating: often(["Hot", "Warm", "Cold"][this.below(3)]),
      Seats__c: often(this.below(2000) - 1000),
      AnnualRevenue: often(this.below(1e9) * 1000),
      Newsletter__c: this.below(2) === 1,
      Demo_Date__c: often(day),
      Signed_Up_At__c: often(`${day}T23:59:0${this.below(10)}Z`),
    };
  }

  #take(ids: string[], count: number) {
    return Array.from(
      { length: Math.min(count, ids.length) },
      () => ids.splice(this.below(ids.length), 1)[0],
    );
  }

  async insert(count: number) {
    const rows = Array.from({ length: count }, () => this.#values());
    this.#live.push(...(await saveAll(this.org, "POST", "Lead", rows)));
  }

  async work() {
    await this.insert(1 + this.below(60));
    const edited = this.#take(this.#live, 200);
    await saveAll(
      this.org,
      "PATCH",
      "Lead",
      edited.map((id) => ({ id, ...this.#values() })),
    );
    this.#live.push(...edited);
    const deleted = this.#take(this.#live, 1 + this.below(40));
    await callOrg(this.org, "DELETE", `composite/sobjects?ids=${deleted.join()}`);
    this.#binned.push(...deleted);
    for (const id of this.#take(this.#binned, this.below(4))) {
      await this.org.control("POST", `/events/undelete/${id}`);
      this.#live.push(id);
    }
    await this.org.insert("Account", { Name: `A${this.below(1e6)}`, NumberOfEmployees: this.below(500) });
  }
}

/** Waits until the latest run for leads has begun its load. It may have ended it too. */
async function untilLoading(server: Server, after: string) {
  let id = after;
  async function isLoading() {
    const { items } = await server.ok("GET", "/runs?zap=mirror&limit=10");
    id = items.find((run) => run.subject.startsWith("Lead") && run.id > after)?.id;
    const steps = id ? (await server.ok("GET", `/runs/${id}`)).steps : [];
    return steps.some((step) => step.id === "export" && step.output);
  }
  await expect.poll(isLoading, { intervals: [5], timeout: 40_000 }).toBe(true);
  return id;
}

for (const kind of DATABASES) {
  test(`after random changes and kills in mid-load, ${kind} equals the org`, async ({
    server,
    practiceOrg,
    folder,
  }) => {
    const [db, crowd] = [sqlDatabase(kind, folder), new Crowd(practiceOrg)];
    await practiceOrg.switch({ clock_skew_seconds: -3600 });
    for (let batch = 0; batch < 5; batch++) await crowd.insert(200);
    await practiceOrg.switch({ clock_skew_seconds: 0 });
    // Leads have change events, and accounts are polled.
    await streamSwitches(practiceOrg);
    await server.connectOrg(practiceOrg);
    await server.connect("db", "sql", { url: db.url });
    await publishMirror(server, { objects: ["Lead", "Account"], every: "1s" });

    // A kill counts if it leaves the table unfinished. The first is aimed at the first load.
    let [kills, run] = [0, "0"];
    while (kills < KILLS) {
      run = await untilLoading(server, run);
      await new Promise((resume) => setTimeout(resume, crowd.below(40)));
      await server.kill();
      if ((await differences(practiceOrg, db, "Lead")).length > 0) kills++;
      await crowd.work();
      await Promise.all([server.start(), crowd.work()]);
    }
    await crowd.work();

    await expectMirrored(practiceOrg, db, "Lead");
    await expectMirrored(practiceOrg, db, "Account");
    expect(await server.runs({ status: "failed" })).toEqual([]);
  });
}
