import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";

export const DATABASES = ["postgres", "mysql", "sqlite"] as const;

/** Values as the database's own client prints them, by their columns' names in lower case. */
type Row = Record<string, string | null>;
export type SqlDatabase = { url: string; execute(sql: string): void; rows(sql: string): Row[] };

const run = (program: string, args: string[], input: string) =>
  execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });

const [FIELD, RECORD, NULL] = ["\x1f", "\x1e", "\x1d"];

function separated(printed: string): Row[] {
  const [names, ...rows] = printed
    .slice(0, -1)
    .split(RECORD)
    .map((line) => line.split(FIELD));
  return rows.map((cells) =>
    Object.fromEntries(cells.map((cell, at) => [names[at].toLowerCase(), cell === NULL ? null : cell])),
  );
}

function postgres(url: URL, sql: string) {
  const layout = ["-XqA", "-F", FIELD, "-R", RECORD, "-P", `null=${NULL}`, "-P", "footer=off"];
  return separated(
    run("psql", [url.href, ...layout, "-v", "ON_ERROR_STOP=1"], `SET timezone = 'UTC'; ${sql}`),
  );
}

function sqlite(url: URL, sql: string) {
  const layout = ["-header", "-separator", FIELD, "-newline", RECORD, "-nullvalue", NULL];
  return separated(run("sqlite3", ["-bail", "-cmd", ".timeout 10000", ...layout, url.pathname], `${sql};`));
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

/** An empty database for a `sql` connection. A SQLite file is made in `folder`. */
export function sqlDatabase(kind: (typeof DATABASES)[number], folder: string): SqlDatabase {
  const name = `sql_${randomBytes(6).toString("hex")}`;
  const client = { postgres, mysql, sqlite }[kind];
  const file = `sqlite://${join(folder, name)}.db`;
  const url = new URL(kind === "sqlite" ? file : process.env[`LEADWIRE_TEST_${kind.toUpperCase()}`]!);
  if (kind !== "sqlite") {
    client(url, `CREATE DATABASE ${name}`);
    url.pathname = name;
  }
  const rows = (sql: string) => client(url, sql);
  return { url: url.href, execute: rows, rows };
}
