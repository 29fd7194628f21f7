import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";

export type Relayed = { from: string; to: string[]; raw: string };

/** The next hop behind the real submission server. It keeps what it is given, and can be told to misbehave. */
export class Relay {
  readonly messages: Relayed[] = [];
  /** Replies that replace an acceptance, by recipient. */
  readonly refusals = new Map<string, string>();
  /** What follows the end of a message. After `silence` and `hang up` it is kept all the same. */
  verdict: "take" | "silence" | "hang up" | `${4 | 5}${string}` = "take";
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer((socket) => void this.#serve(socket).catch(() => socket.destroy()));

  get port() {
    return (this.#server.address() as AddressInfo).port;
  }

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
  }

  async stop() {
    for (const socket of this.#sockets) socket.destroy();
    await once(this.#server.close(), "close");
  }

  async #serve(socket: Socket) {
    this.#sockets.add(socket.on("error", () => socket.destroy()));
    const say = (reply: string) => socket.write(`${reply}\r\n`);
    let message: Relayed = { from: "", to: [], raw: "" };
    let inData = false;
    say("220 relay");
    for await (const line of createInterface({ input: socket, crlfDelay: Infinity })) {
      const address = /<(.*)>/.exec(line)?.[1] ?? "";
      if (inData && line !== ".") {
        message.raw += `${line.replace(/^\./, "")}\r\n`;
      } else if (inData) {
        inData = false;
        if (!/^\d/.test(this.verdict)) this.messages.push(message);
        if (this.verdict === "hang up") socket.destroy();
        else if (this.verdict !== "silence") say(this.verdict === "take" ? "250 2.0.0 Taken" : this.verdict);
      } else if (line.startsWith("DATA")) {
        inData = true;
        say("354 Go on");
      } else if (line.startsWith("QUIT")) {
        socket.end("221 Bye\r\n");
      } else {
        if (line.startsWith("MAIL")) message = { from: address, to: [], raw: "" };
        if (line.startsWith("RCPT")) message.to.push(address);
        say(this.refusals.get(address) ?? "250 OK");
      }
    }
  }
}
