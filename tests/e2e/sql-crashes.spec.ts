import { expect, test } from "../support/fixtures";
import { DATABASES } from "../support/sql";
import { connectDatabase, manyRows, sqlStep } from "../support/sql-zaps";
import { hookZap } from "../support/zaps";

test.describe.configure({ retries: 0 });

const COUNT = 13_000;
const table = "{{ steps.query.table }}";
const TALLY = "SELECT count(*) AS total, count(DISTINCT id) AS ids FROM big";

for (const kind of DATABASES) {
  for (const key of [[], ["id"]]) {
    test(`${kind}: a load ${key.length ? "by key" : "without a key"} that is killed has each row once`, async ({
      server,
      folder,
    }) => {
      const db = await connectDatabase(server, kind, folder);
      db.execute(
        `CREATE TABLE big (id VARCHAR(20) ${key.length ? "PRIMARY KEY" : ""}, n INTEGER CHECK (n <> 7))`,
      );
      const deliver = await hookZap(server, [
        await manyRows(server, folder, COUNT),
        sqlStep("load", { table, into: "big", key }),
      ]);
      const [id] = await deliver({});
      await expect.poll(() => db.rows(TALLY)[0].total, { intervals: [10] }).not.toBe("0");
      await server.kill();
      await server.start();

      const { output } = (await server.waitForRun(id, "succeeded", 60_000)).steps[1];
      expect(output).toMatchObject({
        row_count: COUNT - 1,
        failed_count: 1,
        first_failure: expect.stringMatching(/^Row 7/),
      });
      expect(db.rows(TALLY)).toEqual([{ total: `${COUNT - 1}`, ids: `${COUNT - 1}` }]);
    });
  }
}

for (const [what, id, failed, total] of [
  ["clean rows", "n", 0, 9000],
  ["a row without a key", "nullif(n, 5000)", 1, 8999],
  ["a key that comes twice", "(n % 8999)", 0, 8999],
] as const) {
  test(`a first load into PostgreSQL takes ${what}`, async ({ server, folder }) => {
    const db = await connectDatabase(server, "postgres", folder);
    const steps = [
      await manyRows(server, folder, 9000, id),
      sqlStep("load", { table, into: "big", key: ["id"] }),
    ];
    const run = await server.waitForRun((await (await hookZap(server, steps))({}))[0]);
    expect(run.steps[1].output).toMatchObject({ inserted_count: total, failed_count: failed });
    expect(db.rows(TALLY)).toEqual([{ total: `${total}`, ids: `${total}` }]);
    expect(db.rows("SELECT indexname FROM pg_indexes WHERE schemaname = 'public'")).toEqual([
      { indexname: "big_pkey" },
    ]);
  });
}

test("a write whose session is lost before its commit is made once, later", async ({ server, folder }) => {
  const db = await connectDatabase(server, "postgres", folder);
  db.execute("CREATE TABLE log (n bigint); CREATE SEQUENCE tries");
  const sql =
    "INSERT INTO log SELECT n FROM nextval('tries') AS n, pg_sleep(CASE n WHEN 1 THEN 30 ELSE 0 END)";
  const [id] = await (await hookZap(server, [sqlStep("query", { sql })]))({});
  const sleeper = "FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
  await expect.poll(() => db.rows(`SELECT pg_terminate_backend(pid) ${sleeper}`).length).toBe(1);
  await server.waitForRun(id);
  expect(db.rows("SELECT n FROM log")).toEqual([{ n: "2" }]);
});

test("a write whose commit gets no answer waits for a person", async ({ server, folder }) => {
  const db = await connectDatabase(server, "postgres", folder);
  db.execute(`CREATE TABLE log (n int);
    CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5); RETURN NULL; END';
    CREATE CONSTRAINT TRIGGER hang_up AFTER INSERT ON log INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hang_up()`);
  const [id] = await (await hookZap(server, [sqlStep("query", { sql: "INSERT INTO log VALUES (1)" })]))({});
  expect((await server.waitForRun(id, "held")).reason).toContain("may or may not");
});
