import { expect } from "@playwright/test";
import type { Server } from "./server";
import { hookZap } from "./zaps";

/** A `table.*` step whose id is its verb. It reads the webhook's `rows`, or the table of the step `after`. */
export function tableStep(verb: string, settings: object = {}, after?: string, id = verb) {
  const table = after ? `{{ steps.${after}.table }}` : "{{ trigger.body.rows }}";
  return { id, use: `table.${verb}`, with: { table, ...settings } };
}

export async function download(server: Server, path: string): Promise<string> {
  const headers = { authorization: `Bearer ${server.token}` };
  const reply = await fetch(`${server.url}/api/v1${path}`, { headers });
  expect(reply.status).toBe(200);
  return Buffer.from(await reply.arrayBuffer()).toString();
}

/** All rows of a run's table, each cell as text or null. */
export async function rowsOf(server: Server, run: string, table: any): Promise<(string | null)[][]> {
  const rows = [];
  for (let from = 1; from;) {
    const page = await server.ok("GET", `/runs/${run}/tables/${table.table_id}?from=${from}&limit=1000`);
    rows.push(...page.rows);
    from = page.next;
  }
  return rows;
}

/** Runs these steps once on a webhook's body. */
export async function runTables(server: Server, steps: object[], body: unknown, status = "succeeded") {
  const [id] = await (await hookZap(server, steps))(body);
  const run = await server.waitForRun(id!, status, 30_000);
  const step = (name: string) => run.steps.find((one: any) => one.id === name);
  return {
    run,
    step,
    rows: (name: string, key = "table") => rowsOf(server, run.id, step(name).output[key]),
    columns: (name: string) =>
      step(name).output.table.columns.map(({ name, type }: any) => `${name}:${type}`),
    file: (name: string) => download(server, `/runs/${run.id}/files/${step(name).output.file.file}`),
  };
}
