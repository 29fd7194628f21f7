import { execFileSync } from "node:child_process";

function psql(url: URL, command: string) {
  execFileSync("psql", [url.href, "--command", command]);
}

/** An empty database, with the arguments that have a server use it. */
export function newDatabase() {
  const url = new URL(process.env.LEADWIRE_TEST_POSTGRES!);
  const name = `e2e_${process.pid}_${Date.now()}`;
  psql(url, `CREATE DATABASE ${name}`);
  url.pathname = name;
  return { args: ["--database", url.href], execute: (sql: string) => psql(url, sql) };
}

/** Each database that a server can keep its runs in, with what gives the arguments for an empty one. */
export const STORES = Object.entries({ SQLite: () => [], PostgreSQL: () => newDatabase().args });
