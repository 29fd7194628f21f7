import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type PracticeOrg, ROOT, type Server } from "./fixtures";
import type { SqlDatabase } from "./sql";

/** Publishes the gallery's mirror as `mirror`, from `crm` to `db`, with these settings for its trigger. */
export function publishMirror(server: Server, settings: object, slug = "mirror") {
  const example = readFileSync(join(ROOT, "examples/mirror-to-sql.yaml"), "utf8");
  return server.publish(slug, example.replace(/with: \{ objects: .*/, `with: ${JSON.stringify(settings)}`));
}

/** By id, each row as text. */
type Rows = Map<string, string>;

const asText = (value: unknown) => value ?? null;
const asNumber = (value: unknown) => (value === null || value === undefined ? null : Number(value));
const asFlag = (value: unknown) => [true, "t", "1"].includes(value as string);
const asTime = (value: any) => (value ? Date.parse(`${value.slice(0, 19).replace(" ", "T")}Z`) : null);

/** One field of each type, and how to compare what Salesforce and a database's client print. */
const COMPARED = {
  Lead: {
    LastName: asText,
    Company: asText,
    Description: asText,
    Rating: asText,
    OwnerId: asText,
    Seats__c: asNumber,
    AnnualRevenue: asNumber,
    Newsletter__c: asFlag,
    Demo_Date__c: asText,
    Signed_Up_At__c: asTime,
    SystemModstamp: asTime,
  },
  Account: { Name: asText, NumberOfEmployees: asNumber, SystemModstamp: asTime },
};

/** The rows in which the mirror of an object is not as the org has it. */
export async function differences(org: PracticeOrg, db: SqlDatabase, object: keyof typeof COMPARED) {
  const fields = Object.entries(COMPARED[object]);
  const read = (rows: any[], key: (name: string) => string): Rows =>
    new Map(
      rows.map((row) => [row[key("Id")], JSON.stringify(fields.map(([name, as]) => as(row[key(name)])))]),
    );
  const names = fields.map(([name]) => name).join();
  const inOrg = read(await org.control("GET", `/records/${object}?fields=${names}`), (name) => name);
  let rows;
  try {
    const table = db.url.startsWith("mysql") ? `\`${object}\`` : object;
    rows = db.rows(`SELECT Id, ${names} FROM ${table.toLowerCase()}`);
  } catch (error) {
    return [String(error)];
  }
  const mirrored = read(rows, (name) => name.toLowerCase());
  const ids = new Set([...inOrg.keys(), ...mirrored.keys()]);
  const unequal = [...ids].filter((id) => inOrg.get(id) !== mirrored.get(id));
  const twins = rows.length > mirrored.size ? ["some rows are there twice"] : [];
  return [...twins, ...unequal.slice(0, 5).map((id) => `${id}: ${mirrored.get(id)}, not ${inOrg.get(id)}`)];
}

export function expectMirrored(org: PracticeOrg, db: SqlDatabase, object: keyof typeof COMPARED = "Lead") {
  return expect
    .poll(() => differences(org, db, object), { intervals: [100, 200], timeout: 40_000 })
    .toEqual([]);
}
