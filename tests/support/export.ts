import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test as base, type PracticeOrg, type Server } from "./fixtures";
import { tell } from "./flow";
import { signIn } from "./jsforce";
import { hookZap } from "./zaps";

export { expect } from "./fixtures";

export const lead = (LastName: string, more = {}) => ({ LastName, Company: "Acme", ...more });

export function exportStep(settings: object, id = "export", connection = "crm") {
  return { id, use: "salesforce.export", connection, with: settings };
}

export async function insertLeads(org: PracticeOrg, count: number) {
  const leads = Array.from({ length: count }, (_, n) => lead(`L${n}`));
  await (await signIn(org.url)).sobject("Lead").create(leads, { allowRecursive: true });
}

/** A table's cells exactly as they are stored, by their columns' names. */
export async function cellsOf(server: Server, table: any): Promise<Record<string, string | null>[]> {
  let csv = table.inline ?? "";
  const files = table.parts ? await readdir(server.dataDir, { recursive: true }) : [];
  for (const part of (table.parts ?? []).keys()) {
    const file = files.find((name) => name.endsWith(`table-${table.table_id}-${part}`))!;
    csv += await readFile(join(server.dataDir, file), "utf8");
  }
  const rows: Record<string, string | null>[] = [{}];
  let column = 0;
  for (const [, quoted, bare, end] of csv.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/g)) {
    rows.at(-1)![table.columns[column++].name] = (quoted?.replaceAll('""', '"') ?? bare) || null;
    if (end === ",") continue;
    rows.push({});
    column = 0;
  }
  return rows.slice(0, -1);
}

type Exporter = {
  /** Starts a run, and gives its id. */
  start(): Promise<string>;
  /** Waits for a run, and gives the export's step with its `rows` and their last `names`. */
  result(id: string, status?: string): Promise<any>;
  run(status?: string): Promise<any>;
  /** Publishes other settings for the same step. */
  change(settings: object): Promise<unknown>;
};

/** `exporter` publishes a zap of an export and a load, for which the sink stands. */
export const test = base.extend<{ exporter: (settings: object) => Promise<Exporter> }>({
  exporter: async ({ server, practiceOrg, sink }, use) => {
    await server.connectOrg(practiceOrg);
    let count = 0;
    await use(async (settings) => {
      const slug = `zap-${++count}`;
      const load = tell(sink.url, "load", { rows: "{{ steps.export.row_count }}" });
      const change = (changed: object) => hookZap(server, [exportStep(changed), load], { slug });
      const hook = await change(settings);
      const start = async () => (await hook({}))[0]!;
      async function result(id: string, status = "succeeded") {
        const [step] = (await server.waitForRun(id, status, 15_000)).steps;
        const rows = step.output ? await cellsOf(server, step.output.table) : [];
        return { ...step, run: id, rows, names: rows.map((row) => row.LastName) };
      }
      return { start, result, change, run: async (status) => result(await start(), status) };
    });
  },
});
