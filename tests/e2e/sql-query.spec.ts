import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures";
import { newDatabase } from "../support/postgres";
import { DATABASES } from "../support/sql";
import { connectDatabase, sqlStep, sqlZap } from "../support/sql-zaps";

const CUSTOMERS = `CREATE TABLE customers (id BIGINT PRIMARY KEY, email VARCHAR(99), spent DECIMAL(10, 2));
  INSERT INTO customers VALUES (1, 'a@example.org', 10.5), (9007199254740993, '02134', NULL)`;

for (const kind of DATABASES) {
  test.describe(kind, () => {
    test("binds values, which stay values", async ({ server, folder }) => {
      const db = await connectDatabase(server, kind, folder);
      db.execute(CUSTOMERS);
      const sql = `SELECT c.*, ':email' AS mark, d.id FROM customers c JOIN customers d ON d.id = c.id -- :unused
        WHERE c.email = :email AND :email IS NOT NULL OR c.id IN (:ids) ORDER BY c.id;`;
      const values = { email: "{{ trigger.body.email }}", ids: "{{ trigger.body.ids }}" };
      const find = await sqlZap(server, "query", { sql, values });
      const row = { id: 1, email: "a@example.org", spent: 10.5, mark: ":email", id_2: 1 };
      expect((await find({ email: row.email, ids: [5] })).output).toMatchObject({
        found: true,
        row,
        rows: [row],
      });
      const both = (await find({ ids: [1, "9007199254740993"] })).output;
      expect(both.table.inline).toContain("\n9007199254740993,02134,,");
      const none = (await find({ email: "x' OR '1'='1", ids: [5] })).output;
      expect(none).toMatchObject({ found: false, rows: [], row_count: 0 });
      expect(none.table.columns).toHaveLength(5);

      const update = "UPDATE customers SET email = :email WHERE id = :id";
      const write = await sqlZap(
        server,
        "query",
        { sql: update, values: { email: values.email, id: 1 } },
        "write",
      );
      const email = "\\'); DROP TABLE customers; -- é";
      expect((await write({ email })).output.changed_count).toBe(1);
      expect(db.rows("SELECT email FROM customers WHERE id = 1")).toEqual([{ email }]);
    });

    test("the explorer's queries only read", async ({ server, folder }) => {
      const db = await connectDatabase(server, kind, folder);
      db.execute(CUSTOMERS);
      const select = (sql: string, more = {}) =>
        server.api("POST", "/connections/db/queries/select", { sql, ...more });
      expect((await select("SELECT count(*) AS n, sum(spent) AS total FROM customers")).body.rows).toEqual([
        [2, 10.5],
      ]);
      expect((await select("SELECT id FROM customers ORDER BY id", { limit: 1 })).body).toEqual({
        columns: [{ name: "id", kind: "integer" }],
        rows: [[1]],
        truncated: true,
      });
      const copy = join(folder, "copy");
      for (const [sql, why] of [
        ["DELETE FROM customers", "Only reading"],
        ["SELECT 1; DELETE FROM customers", "more than one statement"],
        ["WITH gone AS (DELETE FROM customers RETURNING id) SELECT * FROM gone", "Only reading"],
        [`SELECT 1 INTO OUTFILE '${copy}'`, "OUTFILE is not allowed"],
        // MySQL skips a comment that is for a later version, and the quote in it.
        ...(kind === "mysql"
          ? [[`SELECT 1 /*!999999 ' */ INTO OUTFILE '${copy}' -- '`, "OUTFILE is not"]]
          : []),
        [`VACUUM INTO '${copy}'`, "cannot begin with VACUUM"],
        [`ATTACH '${copy}' AS other`, "cannot begin with ATTACH"],
        ["SELECT nothing_here FROM customers", "nothing_here"],
        [`SELECT ${kind === "postgres" ? "$1" : "?"}`, "Write a name such as :email"],
        [" -- ", "no SQL"],
      ]) {
        const refused = { status: 422, body: { detail: expect.stringContaining(why) } };
        expect(await select(sql), sql).toMatchObject(refused);
      }
      expect(db.rows("SELECT id FROM customers")).toHaveLength(2);
      expect(existsSync(copy)).toBe(false);
    });

    test("a statement is stopped at its time limit", async ({ server, folder }) => {
      await connectDatabase(server, kind, folder);
      const sql = `WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 900)
        SELECT sum(a.n + b.n + c.n + d.n) FROM n a, n b, n c, n d`;
      const run = await sqlZap(server, "query", { sql, timeout: "1s" });
      expect((await run({}, "failed")).error.code).toBe("SQL_TIMEOUT");
    });

    test("a new row starts one run, though it is committed late or the server restarts", async ({
      server,
      folder,
    }) => {
      const db = await connectDatabase(server, kind, folder);
      const time = kind === "mysql" ? "DATETIME(6)" : "TIMESTAMP";
      db.execute(`CREATE TABLE signups (id INTEGER PRIMARY KEY, email TEXT, changed ${time})`);
      const add = (id: number) =>
        db.execute(`INSERT INTO signups VALUES (${id}, 'p${id}', '2020-01-02 10:00:00')`);
      add(1);
      const steps = [{ use: "set", with: { values: { email: "{{ trigger.row.email }}" } } }];
      for (const column of ["id", "changed"]) {
        const trigger = {
          use: "sql.new_row",
          connection: "db",
          with: { table: "signups", column: column === "id" ? "" : column },
        };
        await server.publish(column, { name: column, trigger, steps });
      }
      const look = async (zap: string) => {
        await server.ok("POST", `/zaps/${zap}/run`, {});
        return (await server.runs({ zap })).map(({ subject }) => subject).toSorted();
      };
      add(3);
      expect([await look("id"), await look("changed")]).toEqual([["p3"], ["p3"]]);
      await server.kill();
      add(2);
      db.execute("UPDATE signups SET changed = '2020-01-02 10:00:00.000001' WHERE id = 1");
      await server.start();
      expect([await look("id"), await look("changed")]).toEqual([
        ["p2", "p3"],
        ["p1", "p2", "p3"],
      ]);
    });
  });
}

test("more new rows than a page, all with one time, each start a run", async ({ server, folder }) => {
  const db = await connectDatabase(server, "postgres", folder);
  db.execute("CREATE TABLE signups (id text PRIMARY KEY, at timestamptz)");
  const trigger = {
    use: "sql.new_row",
    connection: "db",
    with: { table: "signups", column: "at", mirror: true },
  };
  await server.publish("zap", { name: "zap", trigger, steps: [{ use: "set", with: { values: { a: 1 } } }] });
  db.execute("INSERT INTO signups SELECT n, now() FROM generate_series(1, 1005) AS n");
  await server.ok("POST", "/zaps/zap/run", {});
  expect(new Set((await server.runs()).map(({ subject }) => subject)).size).toBe(1005);
  db.execute("INSERT INTO signups VALUES ('typo', '2207-01-02')");
  expect((await server.api("POST", "/zaps/zap/run", {})).text).toContain("still to come");
});

test("a function that writes is refused in a read", async ({ server, folder }) => {
  (await connectDatabase(server, "postgres", folder)).execute("CREATE SEQUENCE numbers");
  const sql = "SELECT nextval('numbers') AS n";
  const read = await sqlZap(server, "query", { sql });
  expect((await read({}, "failed")).error.message).toContain("It changes data");
  const write = await sqlZap(server, "query", { sql, changes_data: true }, "write");
  expect((await write({})).output.row).toEqual({ n: 1 });
});

test("data in the SQL itself is a problem on saving", async ({ server, folder }) => {
  await connectDatabase(server, "sqlite", folder);
  const steps = [sqlStep("query", { sql: "SELECT * FROM t WHERE a = '{{ trigger.body.a }}'" })];
  const { problems } = await server.ok("PUT", "/zaps/zap", {
    name: "Zap",
    trigger: { use: "webhook.received" },
    steps,
  });
  expect(problems).toMatchObject([{ message: expect.stringContaining("give it under Values") }]);
});

test("a connection names what is wrong, and never reaches Leadwire's own database", async ({
  server,
  startServer,
  folder,
}) => {
  const said = async (url: string) => {
    const saved = await server.api("PUT", "/connections/db", { type: "sql", settings: { url } });
    return saved.status >= 400
      ? saved.text
      : saved.text + (await server.api("POST", "/connections/db/test")).text;
  };
  const own = newDatabase();
  await startServer({ args: own.args });
  symlinkSync(join(server.dataDir, "leadwire.db"), join(folder, "link.db"));
  const mysql = new URL(process.env.LEADWIRE_TEST_MYSQL!).host;
  for (const [url, why] of [
    [`sqlite://${folder}/new.db`, "which has no tables yet"],
    [`sqlite://${folder}/link.db`, "own database"],
    [own.args[1], "own database"],
    [`${own.args[1]}_none`, "does not exist"],
    [`sqlite://${folder}/none/new.db`, "There is no folder"],
    ["sqlite://new.db", "whole path"],
    [`oracle://u:hunter2@${mysql}/x`, "Only PostgreSQL, MySQL and SQLite"],
    [`mysql://u:hunter2#@${mysql}/x`, "write # as %23"],
    [`mysql://u:hunter2@${mysql}/x`, "Access denied"],
  ]) {
    const text = await said(url);
    expect(text, url).toContain(why);
    expect(text).not.toContain("hunter2");
  }
  expect((await server.stored()) + server.log).not.toContain("hunter2");
});
