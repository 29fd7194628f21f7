import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { promisify } from "node:util";
import { test as base, expect, type Server } from "./fixtures";
import { bodyOf, send } from "./http";
import { Splunk } from "./splunk";

export { expect };

const freshName = () => `test-${randomBytes(6).toString("hex")}`;

/** The suite's one OpenSearch. A test keeps to indexes that have `index` in their names. */
export class Search {
  readonly index = freshName();

  constructor(readonly url: string) {}

  ok(method: string, path: string, body?: unknown) {
    return bodyOf(send(method, `${this.url}/${path.replace(/^\//, "")}`, body));
  }

  async count(index = this.index): Promise<number> {
    return (await this.ok("GET", `${index}/_count`)).count;
  }

  /** With their `_id`, in its order. */
  async documents(index = this.index): Promise<any[]> {
    const { hits } = await this.ok("POST", `${index}/_search`, { size: 10_000, sort: ["_id"] });
    return hits.hits.map(({ _id, _source }) => ({ _id, ..._source }));
  }

  async types(index = this.index) {
    const { properties } = (await this.ok("GET", `${index}/_mapping`))[index].mappings;
    return Object.fromEntries(Object.entries<any>(properties).map(([name, { type }]) => [name, type]));
  }
}

/** A new bucket in the suite's S3 server, read with curl's own signing. */
export class Bucket {
  readonly settings;

  constructor(url: URL) {
    const key = { access_key_id: url.username, secret_access_key: url.password };
    this.settings = { place: "s3", endpoint: url.origin, bucket: freshName(), ...key };
  }

  async request(method: string, path = ""): Promise<Buffer> {
    const { endpoint, bucket, access_key_id, secret_access_key } = this.settings;
    const signing = ["--aws-sigv4", "aws:amz:us-east-1:s3", "-u", `${access_key_id}:${secret_access_key}`];
    const args = ["-fsS", "--noproxy", "*", "-X", method, ...signing, `${endpoint}/${bucket}${path}`];
    return (await promisify(execFile)("curl", args, { encoding: "buffer", maxBuffer: 1 << 28 })).stdout;
  }

  async keys() {
    return [...String(await this.request("GET")).matchAll(/<Key>(.*?)<\/Key>/g)].map(([, key]) => key);
  }
}

function serverIn(variable: string) {
  base.skip(!process.env[variable], `It needs a server's URL in ${variable}.`);
  return process.env[variable]!;
}

export const test = base.extend<{ search: Search; splunk: Splunk; bucket: Bucket }>({
  search: async ({}, use) => {
    const search = new Search(serverIn("LEADWIRE_TEST_OPENSEARCH"));
    await use(search);
    await search.ok("DELETE", `*${search.index}*`);
  },

  splunk: async ({}, use) => {
    const splunk = new Splunk();
    await splunk.start();
    await use(splunk);
    splunk.stop();
  },

  bucket: async ({}, use) => {
    const bucket = new Bucket(new URL(serverIn("LEADWIRE_TEST_S3")));
    await bucket.request("PUT");
    await use(bucket);
  },
});

/** Publishes a zap whose one step takes its `table` from the event. Gives a function that runs it. */
export async function loader(server: Server, use: string, connection: string, settings: object = {}) {
  const slug = freshName();
  const step = { id: "load", use, connection, with: { table: "{{ trigger.body.table }}", ...settings } };
  await server.publish(slug, { name: "Load", trigger: { use: "webhook.received" }, steps: [step] });
  const start = async (table: unknown, more = {}): Promise<string> =>
    (await server.ok("POST", `/zaps/${slug}/run`, { trigger: { body: { table, ...more } } })).runs[0];
  const load = async (table: unknown, status = "succeeded", more = {}) => {
    const run = await server.waitForRun(await start(table, more), status);
    return { run, ...run.steps[0] };
  };
  return Object.assign(load, { start, slug });
}

/** A table as an export gives it. `columns` has each one's type. */
export function tableOf(columns: Record<string, string>, rows: unknown[][], shape: object = {}) {
  const cell = (value) => `"${String(value ?? "").replaceAll('"', '""')}"`;
  return {
    table_id: randomBytes(16).toString("hex"),
    row_count: rows.length,
    columns: Object.entries(columns).map(([name, type]) => ({ name, type })),
    inline: rows.map((row) => `${row.map(cell).join(",")}\n`).join(""),
    ...shape,
  };
}
