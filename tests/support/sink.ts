import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";

export type Received = { method: string; url: string; headers: IncomingHttpHeaders; text: string; body: any };
export type Answer = {
  status?: number;
  headers?: Record<string, string>;
  /** Text is sent as it is, and anything else as JSON. */
  body?: unknown;
  delayMs?: number;
  /** Closes the connection with no answer. */
  cut?: boolean;
};
type Responder = Answer | ((request: Received) => Answer | Promise<Answer>);

/** An HTTP server that records what it is sent. It answers 200 and `{"ok":true}` until told otherwise. */
export class Sink {
  url = "";
  readonly requests: Received[] = [];
  readonly #script: Responder[] = [];
  #usual: Responder = {};
  readonly #server = createServer((request, response) => {
    // A sender that is killed leaves half a request, and a responder's own upstream may have been stopped.
    readText(request)
      .then((text) => this.#respond(request, text, response))
      .catch(() => response.destroy());
  });

  /** Listens, on the same port as before. */
  async start() {
    await once(this.#server.listen(this.url ? Number(new URL(this.url).port) : 0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Stops listening, so that connections are refused. */
  async stop() {
    const closed = new Promise((done) => this.#server.close(done));
    this.#server.closeAllConnections();
    await closed;
  }

  /** Answers the next requests with these, one each. */
  script(...answers: Responder[]) {
    this.#script.push(...answers);
  }

  /** Sets the answer to every request that no script covers. */
  answer(usual: Responder) {
    this.#usual = usual;
  }

  /** Waits for at least `count` requests. */
  async waitFor(count: number, timeout?: number) {
    const options = { message: "requests at the sink", timeout, intervals: [20, 50] };
    await expect.poll(() => this.requests.length, options).toBeGreaterThanOrEqual(count);
    return this.requests;
  }

  async #respond(
    { method = "", url = "", headers }: IncomingMessage,
    text: string,
    response: ServerResponse,
  ) {
    const isJson = text !== "" && /(?<!nd)json/.test(headers["content-type"] ?? "");
    const received = { method, url, headers, text, body: isJson ? JSON.parse(text) : text };
    this.requests.push(received);
    const responder = this.#script.shift() ?? this.#usual;
    const answer = typeof responder === "function" ? await responder(received) : responder;
    const { status = 200, body = { ok: true }, delayMs, cut } = answer;
    if (delayMs) await sleep(delayMs, undefined, { ref: false });
    if (cut) return void response.destroy();
    const isText = typeof body === "string";
    response.writeHead(status, {
      "content-type": isText ? "text/plain" : "application/json",
      ...answer.headers,
    });
    response.end(isText ? body : JSON.stringify(body));
  }
}
