import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

type Answer = [status: number, body: object];
/** With `cut` the events are kept and no answer is sent; with `hang` the connection stays open too. */
type Fault = Answer | "cut" | "hang" | undefined;

const GUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** A stand-in for Splunk's HTTP Event Collector, written from its documentation. */
export class Splunk {
  url = "";
  readonly token = "0f3c9a52-7d41-4b6e-9a10-5c2e8d7b6f01";
  /** What it has indexed: `{time, index, sourcetype, source, host, event}`. */
  readonly events: any[] = [];
  readonly bodies: string[] = [];
  /** For the next requests with events, one each. */
  readonly faults: Fault[] = [];
  indexes = ["main", "salesforce"];
  maxBytes = 1_000_000;
  refuses = (_event: any) => false;
  /** Turns indexer acknowledgment on. So many batches are lost after they were taken. */
  acknowledgment?: { losses: number };
  readonly #receipts = new Map<string, boolean[]>();
  readonly #server = createServer(async (request, response) => {
    const answer = await readText(request).then(
      (body) => this.#answer(request, body),
      () => "cut" as const,
    );
    if (answer === "cut") response.destroy();
    else if (answer !== "hang") response.writeHead(answer[0]).end(JSON.stringify(answer[1]));
  });

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  #answer({ url, headers }: IncomingMessage, body: string): Answer | "cut" | "hang" {
    if (!url?.startsWith("/services/collector/")) return [404, { text: "Not found", code: 404 }];
    if (headers.authorization !== `Splunk ${this.token}`) return [403, { text: "Invalid token", code: 4 }];
    const channel = String(headers["x-splunk-request-channel"]);
    if (this.acknowledgment && !GUID.test(channel)) return [400, { text: "Invalid data channel", code: 11 }];
    const receipts = this.#receipts.get(channel) ?? [];
    this.#receipts.set(channel, receipts);
    if (url.endsWith("/ack")) {
      const acks = JSON.parse(body).acks.map((id) => [id, receipts[id] ?? false]);
      for (const [id] of acks) receipts[id] = false;
      return [200, { acks: Object.fromEntries(acks) }];
    }
    if (!body) return [400, { text: "No data", code: 5 }];
    if (Buffer.byteLength(body) > this.maxBytes) return [413, {}];
    const fault = this.faults.shift();
    if (Array.isArray(fault)) return fault;
    const isLost = this.acknowledgment && this.acknowledgment.losses-- > 0;
    const refusal = isLost ? undefined : this.#index(body);
    const ackId = this.acknowledgment && receipts.push(!isLost) - 1;
    return fault ?? refusal ?? [200, { text: "Success", code: 0, ackId }];
  }

  #index(body: string): Answer | undefined {
    this.bodies.push(body);
    for (const [at, line] of body.trimEnd().split("\n").entries()) {
      const event = JSON.parse(line);
      const refusal = (text, code): Answer => [400, { text, code, "invalid-event-number": at }];
      if (!this.indexes.includes(event.index ?? "main")) return refusal("Incorrect index", 7);
      if (!event.event || this.refuses(event)) return refusal("Invalid data format", 6);
      this.events.push(event);
    }
  }
}
