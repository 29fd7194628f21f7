import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT, type PracticeOrg, type Server } from "./fixtures";

type Event = Record<string, string>;

const TYPES = { USER_ID: "Id", RUN_TIME: "Number", ROWS: "Number", SUCCESS: "Boolean" };

/** The nth event of a day in January 2027. */
export function event(day: number, n: number, more: Event = {}): Event {
  const time = `202701${String(day).padStart(2, "0")}1200${String(n).padStart(2, "0")}.670`;
  return {
    TIMESTAMP: time,
    REQUEST_ID: `r${day}-${n}`,
    USER_ID: "005Lw0000000001",
    RUN_TIME: `${n}`,
    ...more,
  };
}

/** Publishes the API log of a day in January 2027, in place of any that is there. */
export function putLog(org: PracticeOrg, day: number, events: Event[], more: object = {}) {
  const names = [...new Set(events.flatMap((one) => Object.keys(one)))];
  const line = (cells: string[]) => `${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",")}\n`;
  return org.control("POST", "/event-logs", {
    event_type: "API",
    log_date: new Date(Date.UTC(2027, 0, day)).toISOString(),
    names: names.join(","),
    types: names.map((name) => TYPES[name] ?? "String").join(","),
    csv: [names, ...events.map((one) => names.map((name) => one[name] ?? ""))].map(line).join(""),
    ...more,
  });
}

/** Asks a zap's trigger to look, and gives the runs that it started, oldest first, once they have ended. */
export async function look(server: Server, slug: string, status = "succeeded") {
  const { runs } = await server.ok("POST", `/zaps/${slug}/run`, {});
  return Promise.all((runs as string[]).toSorted().map((id) => server.waitForRun(id, status, 30_000)));
}

/** A dataset of the practice org, with its rows by field name. Null if there is none. */
export async function datasetOf(org: PracticeOrg, name: string) {
  const dataset = await org.control("GET", `/datasets/${name}`);
  const named = (row: string[]) => Object.fromEntries(dataset.fields.map(({ name }, at) => [name, row[at]]));
  return dataset && { ...dataset, rows: dataset.rows.map(named) };
}

/** The requests of the events that `playTwoDays` leaves, sorted. */
export const TWO_DAYS = ["r1-1", "r1-2", "r1-2", "r1-2", "r1-3", "r2-1"];

/** Runs a gallery zap on two days, and on a replacement of the first in another order and with other columns. */
export async function playTwoDays(
  server: Server,
  org: PracticeOrg,
  slug: string,
  edit = (yaml: string) => yaml,
) {
  await server.publish("logs", edit(await readFile(join(ROOT, "examples", `${slug}.yaml`), "utf8")));
  await putLog(org, 1, [event(1, 1), event(1, 2), event(1, 2)]);
  await putLog(org, 2, [event(2, 1, { ROWS: "7" })]);
  await look(server, "logs");
  const late = [event(1, 2, { RUN_TIME: "99" }), event(1, 3)];
  const again = [event(1, 2), event(1, 2), event(1, 1, { API_TYPE: "E" })];
  await putLog(org, 1, [...late, ...again], { new_id: true });
  await look(server, "logs");
}
