import { draftWithSample } from "../support/drafts";
import { expect, test } from "../support/fixtures";
import { DATABASES } from "../support/sql";
import { connectDatabase, sqlStep, sqlZap } from "../support/sql-zaps";
import { hookZap } from "../support/zaps";

const ROWS = "{{ trigger.body.rows }}";
const NOON = Date.parse("2020-01-02T12:00:00Z");
const at = (seconds: number) => new Date(NOON + seconds * 1000).toISOString();

/** As an export gives it. Each row is an id, a name, its stamp in seconds, and whether it is deleted. */
function exported(rows: [string, string, number, boolean?][], more = {}) {
  const types = { Id: "choice", Name: "text", SystemModstamp: "date_time", IsDeleted: "boolean" };
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  const inline = rows
    .map(([id, name, stamp, gone]) => `${id},${name},${at(stamp)},${gone ?? false}\n`)
    .join("");
  const roles = {
    key: ["Id"],
    stamp: "SystemModstamp",
    deleted: "IsDeleted",
    source: "Account",
    origin: "org",
  };
  return { rows: { table_id: "t", row_count: rows.length, columns, inline, ...roles, ...more } };
}

for (const kind of DATABASES) {
  test.describe(kind, () => {
    test("makes a typed table, updates by key and adds columns", async ({ server, folder }) => {
      const db = await connectDatabase(server, kind, folder);
      const load = await sqlZap(server, "load", { table: ROWS, into: "deals", key: ["Id"] });
      const odd = `O'Neil "\\." ,\nNULL 😀 ; -- \\`;
      const first = {
        Id: "a",
        Name: odd,
        Amount: 5,
        Won: true,
        Due: "2027-01-02",
        At: "2027-01-02T14:05:00+01:00",
      };
      const rows = [
        { ...first, Account: { Name: "Acme" }, Later: null },
        { Id: "A", Name: "02134" },
      ];
      expect((await load({ rows })).output).toMatchObject({ into: "deals", row_count: 2, inserted_count: 2 });
      expect((await load({ rows })).output).toMatchObject({ inserted_count: 0, updated_count: 0 });
      const changed = await load({ rows: { Id: "a", Amount: "1234567890123456.78", Later: 0.125 } });
      expect(changed.output).toMatchObject({
        updated_count: 1,
        added_columns: [expect.stringMatching(/later/i)],
      });

      expect(db.rows("SELECT Name, Amount, Account_Name, Later FROM deals WHERE Id = 'a'")).toEqual([
        { name: odd, amount: "1234567890123456.78", account_name: "Acme", later: "0.125" },
      ]);
      const sql = "SELECT Won AS won, Due AS due, At AS at, Name AS name FROM deals ORDER BY Id";
      expect((await server.ok("POST", "/connections/db/queries/select", { sql })).rows).toEqual([
        [null, null, null, "02134"],
        [true, "2027-01-02", "2027-01-02T13:05:00.000Z", odd],
      ]);
    });

    test("never puts an older row over a newer one, or brings a deleted one back", async ({
      server,
      folder,
    }) => {
      const db = await connectDatabase(server, kind, folder);
      const load = await sqlZap(server, "load", { table: ROWS });
      const names = () => db.rows("SELECT Name FROM account ORDER BY Id").map(({ name }) => name);
      await load(
        exported([
          ["a", "a2", 2],
          ["a", "a1", 1],
          ["b", "b1", 1],
          ["c", "c5", 5],
          ["d", "", 3, true],
        ]),
      );
      const second = await load(
        exported([
          ["a", "stale", 1],
          ["b", "", 2, true],
          ["c", "", 4, true],
        ]),
      );
      expect(second.output).toMatchObject({ updated_count: 0, deleted_count: 1 });
      await load(
        exported([
          ["a", "formula", 2],
          ["b", "b1", 1],
          ["d", "d1", 1],
        ]),
      );
      expect(names()).toEqual(["formula", "c5"]);
      await load(
        exported([
          ["b", "restored", 2],
          ["d", "", 4, true],
        ]),
      );
      expect(names()).toEqual(["formula", "restored", "c5"]);
    });

    test("removes what a whole table lacks, but not what may be newer or another's", async ({
      server,
      folder,
    }) => {
      const db = await connectDatabase(server, kind, folder);
      const load = await sqlZap(server, "load", { table: ROWS });
      const names = () => db.rows("SELECT Name FROM account ORDER BY Id").map(({ name }) => name);
      const whole = (seconds: number, more = {}) => ({ whole_as_of: at(seconds), ...more });
      await load(
        exported(
          [
            ["a", "a", 1],
            ["b", "purged", 1],
            ["c", "purged later", 1],
          ],
          whole(10),
        ),
      );
      await load(
        exported(
          [
            ["a", "a", 1],
            ["c", "purged later", 1],
          ],
          whole(20),
        ),
      );
      await load(exported([["b", "purged", 1]], whole(15)));
      expect(names()).toEqual(["a", "purged later"]);

      await load(
        exported([
          ["a", "second edit", 5000],
          ["d", "committed late", 4990],
        ]),
      );
      await load(exported([["a", "first edit", 5000]], whole(5000)));
      expect(names()).toEqual(["second edit", "committed late"]);

      const other = await load(exported([["e", "other org", 1]], whole(9000, { origin: "other" })));
      expect(other.note).toContain("rows from elsewhere");
      expect(names()).toEqual(["second edit", "committed late", "other org"]);
      const replace = await sqlZap(server, "load", { table: ROWS, remove_missing: true }, "replace");
      await replace(exported([], whole(9001)));
      expect(names()).toEqual([]);

      db.execute("DROP TABLE account");
      expect(JSON.stringify(await load(exported([["a", "a", 1]])))).toContain("made again");
    });

    test("a later whole table that did not all go in holds no earlier one back", async ({
      server,
      folder,
    }) => {
      const db = await connectDatabase(server, kind, folder);
      const load = await sqlZap(server, "load", { table: ROWS });
      const both: [string, string, number][] = [
        ["a", "a", 1],
        ["b", "b", 1],
      ];
      await load(exported(both.slice(0, 1)));
      const cut = exported(both, { whole_as_of: at(9000) });
      await load({ rows: { ...cut.rows, inline: undefined, parts: [2] } }, "failed");
      await load(exported(both, { whole_as_of: at(5000) }));
      expect(db.rows("SELECT Id FROM account")).toHaveLength(2);
    });

    test("a whole table without stamps removes no row that came after it", async ({ server, folder }) => {
      const db = await connectDatabase(server, kind, folder);
      const load = await sqlZap(server, "load", { table: ROWS });
      await load(exported([["a", "a", 1]], { stamp: undefined, whole_as_of: at(10) }));
      await load(exported([["b", "new", 30]], { stamp: undefined }));
      await load(exported([["a", "a", 1]], { stamp: undefined, whole_as_of: at(20) }));
      expect(db.rows("SELECT Id FROM account")).toHaveLength(2);
    });

    test("reports each bad row by its number, and loads the others", async ({ server, folder }) => {
      const db = await connectDatabase(server, kind, folder);
      db.execute(`CREATE TABLE people (id INTEGER PRIMARY KEY, email VARCHAR(50) UNIQUE, seats INTEGER CHECK (seats < 99),
        team VARCHAR(9) NOT NULL DEFAULT 'none'); INSERT INTO people VALUES (9, 'taken', 1, 'sales')`);
      const load = await sqlZap(server, "load", { table: ROWS, into: "People", key: ["ID"] });
      const cells = [
        [1, "a", " 120"],
        [2, "b", "3"],
        [null, "c", "3"],
        [4, "taken", "3"],
        [5, "e", "many"],
        [9, "i", "7"],
      ];
      const { output } = await load({
        rows: cells.map(([ID, Email, Seats]) => ({ ID, Email, Seats })).slice(0, 5),
      });
      expect(output).toMatchObject({ row_count: 1, inserted_count: 1, failed_count: 4 });
      expect(output.failed_rows.inline).toMatch(
        /^1,.*(check|constraint).*\n3,.*id is empty.*\n4,.*(unique|duplicate).*\n5,.*many/is,
      );
      await load({ rows: { ID: 9, Seats: 7 } });
      expect(db.rows("SELECT * FROM people ORDER BY id")).toEqual([
        { id: "2", email: "b", seats: "3", team: "none" },
        { id: "9", email: "taken", seats: "7", team: "sales" },
      ]);
    });

    test("takes a record of 700 fields, few of them filled", async ({ server, folder }) => {
      const db = await connectDatabase(server, kind, folder);
      const load = await sqlZap(server, "load", { table: ROWS, into: "wide", key: ["f0"] });
      const columns = Array.from({ length: 700 }, (_, n) => ({ name: `f${n}`, type: "text" }));
      const inline = `a${",".repeat(699)}z\n`;
      await load({ rows: { table_id: "t", row_count: 1, columns, inline } });
      expect(db.rows("SELECT f0, f699 FROM wide")).toEqual([{ f0: "a", f699: "z" }]);
    });

    test("matches on several columns, and keeps names as names", async ({ server, folder }) => {
      await connectDatabase(server, kind, folder);
      const into = "order`\"'; drop table x";
      const settings = { table: ROWS, into, key: ["group", "Day"], stamp: "version", deleted: "gone" };
      const load = await sqlZap(server, "load", settings);
      const row = (group, version, gone = "no") => ({
        group,
        Day: "2027-01-02",
        version,
        gone,
        'a") --': "x",
      });
      await load({ rows: [row("a", 10), row("a", 9), row("b", 1)] });
      await load({ rows: [row("b", 2, "yes")] });
      await load({ rows: [row("b", 1)] });
      expect((await load({ rows: [] })).output.row_count).toBe(0);
      const { tables } = await server.ok("POST", "/connections/db/queries/tables", {});
      expect(tables.map(({ name }) => name)).toEqual([into]);
      const sql = `SELECT ${tables[0].columns[0].sql}, version, a FROM ${tables[0].sql}`;
      expect((await server.ok("POST", "/connections/db/queries/select", { sql })).rows).toEqual([
        ["a", 10, "x"],
      ]);
    });
  });
}

test("a test shows the table that a load would make, and makes nothing", async ({ server, folder }) => {
  const db = await connectDatabase(server, "postgres", folder);
  await draftWithSample(
    server,
    [sqlStep("load", { table: ROWS })],
    exported([
      ["a", "a", 1],
      ["", "b", 1],
    ]),
  );
  const tried = JSON.stringify(await server.ok("POST", "/zaps/zap/test", {}));
  expect(tried).toContain("Make the table account and add or update rows by id");
  expect(tried).toContain("Row 2 would fail");
  expect(db.rows("SELECT * FROM pg_tables WHERE schemaname = 'public'")).toEqual([]);
});

test("a load that cannot be right fails before it writes", async ({ server, folder }) => {
  const db = await connectDatabase(server, "postgres", folder);
  db.execute("CREATE TABLE notes (body text)");
  const load = await sqlZap(server, "load", { table: ROWS, into: "{{ trigger.body.into }}", key: ["id"] });
  const refusal = async (into, rows) => (await load({ into, rows }, "failed")).error.message;
  expect(await refusal("notes", { id: 1 })).toContain("no column “id” to match rows on");
  expect(await refusal("new", { ids: 1 })).toContain("Did you mean");
  expect(await refusal("new", { id: 1, "a b": 1, A_B: 2 })).toContain("would both be the column a_b");
  expect(await refusal("leadwire_tables", { id: 1 })).toContain("kept for");
  expect(await refusal("", { id: 1 })).toContain("Name the table");
  expect(await refusal("nowhere.new", { id: 1 })).toContain('schema "nowhere" does not exist');
});

test("a large pass over PostgreSQL repairs exactly what has drifted", async ({
  server,
  practiceOrg,
  folder,
}) => {
  const db = await connectDatabase(server, "postgres", folder);
  await server.connectOrg(practiceOrg);
  const fields = ["Id", "Name", "Amount", "SystemModstamp"];
  await practiceOrg.control("POST", "/ready-made", {
    query: `SELECT ${fields} FROM Opportunity`,
    rows: 3000,
  });
  const settings = { object: "Opportunity", fields, method: "bulk" };
  const exporting = { id: "all", use: "salesforce.export", connection: "crm", with: settings };
  const deliver = await hookZap(server, [exporting, sqlStep("load", { table: "{{ steps.all.table }}" })]);
  const pass = async () => {
    const { output } = (await server.waitForRun((await deliver({}))[0])).steps[1];
    return [output.inserted_count, output.updated_count, output.deleted_count];
  };
  expect(await pass()).toEqual([3000, 0, 0]);
  const all = () => db.rows("SELECT * FROM opportunity ORDER BY id");
  const before = all();
  expect(await pass()).toEqual([0, 0, 0]);
  db.execute(`UPDATE opportunity SET amount = NULL, name = 'Drifted' WHERE id = '${before[7].id}';
    UPDATE opportunity SET id = 'stray' WHERE id = '${before[2999].id}'`);
  expect(await pass()).toEqual([1, 1, 1]);
  expect(all()).toEqual(before);
});
