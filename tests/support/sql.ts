import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

export const DATABASES = ["postgres", "mysql", "sqlite"] as const;

/** Values as the database's own client prints them, by their columns' names in lower case. */
type Row = Record<string, string | null>;
export type SqlDatabase = { url: string; execute(sql: string): void; rows(sql: string): Row[] };

const run = (program: string, args: string[], input: string) =>
  execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });

function postgres(url: URL, sql: string): Row[] {
  const [field, record, none] = ["\x1f", "\x1e", "\x1d"];
  const layout = ["-XqA", "-F", field, "-R", record, "-P", `null=${none}`, "-P", "footer=off"];
  const printed = run("psql", [url.href, ...layout, "-v", "ON_ERROR_STOP=1"], `SET timezone = 'UTC'; ${sql}`);
  const [names, ...rows] = printed
    .slice(0, -1)
    .split(record)
    .map((line) => line.split(field));
  return rows.map((cells) =>
    Object.fromEntries(cells.map((cell, at) => [names[at].toLowerCase(), cell === none ? null : cell])),
  );
}

// Only its XML tells null from the word NULL.
function mysql(url: URL, sql: string): Row[] {
  const server = ["-h", url.hostname, "-P", url.port, "-u", url.username, "--default-character-set=utf8mb4"];
  const printed = run(
    "mariadb",
    ["--no-defaults", ...server, "--xml", url.pathname.slice(1) || "mysql"],
    sql,
  );
  const entities = { lt: "<", gt: ">", amp: "&", quot: '"' };
  const text = (xml: string) => xml.replace(/&(lt|gt|amp|quot);/g, (_, name) => entities[name]);
  const fields = (row: string) => [...row.matchAll(/<field name="([^"]*)"(?:>([^<]*)<| xsi:nil)/g)];
  return printed
    .split("<row>")
    .slice(1)
    .map((row) =>
      fields(row).map(([, name, cell]) => [name.toLowerCase(), cell === undefined ? null : text(cell)]),
    )
    .map(Object.fromEntries);
}

function sqlite(path: string): SqlDatabase {
  function using<T>(work: (database: DatabaseSync) => T) {
    const database = new DatabaseSync(path);
    try {
      database.exec("PRAGMA busy_timeout = 10000");
      return work(database);
    } finally {
      database.close();
    }
  }
  const text = (value: unknown) =>
    (value instanceof Uint8Array ? Buffer.from(value) : value)?.toString() ?? null;
  const rows = (sql: string) =>
    using((database) => {
      const statement = database.prepare(sql);
      statement.setReadBigInts(true);
      return statement
        .all()
        .map((row) => Object.entries(row).map(([name, cell]) => [name.toLowerCase(), text(cell)]));
    }).map(Object.fromEntries);
  return { url: `sqlite://${path}`, execute: (sql) => using((database) => database.exec(sql)), rows };
}

/** An empty database for a `sql` connection. A SQLite file is made in `folder`. */
export function sqlDatabase(kind: (typeof DATABASES)[number], folder: string): SqlDatabase {
  const name = `sql_${randomBytes(6).toString("hex")}`;
  if (kind === "sqlite") return sqlite(join(folder, `${name}.db`));
  const client = { postgres, mysql }[kind];
  const url = new URL(process.env[`LEADWIRE_TEST_${kind.toUpperCase()}`]!);
  client(url, `CREATE DATABASE ${name}`);
  url.pathname = name;
  const rows = (sql: string) => client(url, sql);
  return { url: url.href, execute: rows, rows };
}
