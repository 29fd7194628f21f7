import type { Server } from "./server";
import { type DATABASES, sqlDatabase } from "./sql";
import { hookZap } from "./zaps";

/** An empty database, as the connection `db`. */
export async function connectDatabase(server: Server, kind: (typeof DATABASES)[number], folder: string) {
  const db = sqlDatabase(kind, folder);
  await server.connect("db", "sql", { url: db.url });
  return db;
}

export const sqlStep = (use: "load" | "query", settings: object, connection = "db") => ({
  id: use,
  use: `sql.${use}`,
  connection,
  with: settings,
});

/** Publishes a zap of one step, and gives a function that runs it on a body and gives the step's entry. */
export async function sqlZap(server: Server, use: "load" | "query", settings: object, slug: string = use) {
  const deliver = await hookZap(server, [sqlStep(use, settings)], { slug });
  return async (body: unknown, status = "succeeded") =>
    (await server.waitForRun((await deliver(body))[0], status)).steps[0];
}

/** A step that gives `count` rows of about 1 KB, so that 4,000 fill a part. `id` is SQL over their number `n`. */
export async function manyRows(server: Server, folder: string, count: number, id = "n") {
  await server.connect("source", "sql", { url: sqlDatabase("sqlite", folder).url });
  const numbers = `WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})`;
  const sql = `${numbers} SELECT 'k' || ${id} AS id, n, hex(zeroblob(500)) AS filler FROM numbers`;
  return sqlStep("query", { sql }, "source");
}
