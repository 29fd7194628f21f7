import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";

const run = promisify(execFile);

/** A real IMAP server on loopback. Any user name has a mailbox of its own. */
export class Dovecot {
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;

  private constructor(
    readonly folder: string,
    readonly port: number,
    readonly certificate: string,
  ) {
    this.#child = spawn("/usr/sbin/dovecot", ["-F", "-c", join(folder, "dovecot.conf")], {
      stdio: ["ignore", "ignore", "inherit"],
    });
    this.#exited = once(this.#child, "exit");
  }

  /** `more` gives further configuration, and may put files into the server's folder. */
  static async start(more = async (_folder: string) => "") {
    const folder = await mkdtemp(join(tmpdir(), "leadwire-dovecot-"));
    await chmod(folder, 0o755);
    const certificate = await makeCertificate(folder);
    const port = await freePort();
    await configure(folder, port, await more(folder));
    const dovecot = new Dovecot(folder, port, certificate);
    await expect.poll(() => greets(port), { message: "Dovecot greets", intervals: [20, 50] }).toBe(true);
    return dovecot;
  }

  /** The settings of an `imap` connection to a user's mailbox. */
  settings(user: string) {
    return { host: "127.0.0.1", port: this.port, security: "none", username: user, password: "secret" };
  }

  /** Puts a message into a user's INBOX. */
  async deliver(user: string, raw: string | Uint8Array) {
    const saving = this.#admin("save", "-u", user);
    saving.child.stdin!.end(raw);
    await saving;
  }

  /** How many messages a folder holds. */
  async count(user: string, folder = "INBOX") {
    const { stdout } = await this.#admin("mailbox", "status", "-u", user, "-t", "messages", folder);
    return Number(stdout.split("=")[1]);
  }

  /** Gives a user's INBOX a new UIDVALIDITY, as rebuilding it does. */
  async renumber(user: string) {
    await this.#admin("mailbox", "update", "-u", user, "--uid-validity", "12345", "INBOX");
  }

  /** Ends a user's connections, as a provider does when their token expires. */
  async kick(user: string) {
    await this.#admin("kick", user);
  }

  async stop() {
    this.#child.kill();
    await this.#exited;
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #admin(...args: string[]) {
    return run("doveadm", ["-c", join(this.folder, "dovecot.conf"), ...args]);
  }
}

async function configure(folder: string, port: number, more: string) {
  const me = userInfo();
  // Dovecot refuses to handle mail as root.
  const [USER, GROUP, LOGIN_USER] =
    me.uid === 0
      ? ["dovecot", "dovecot", "dovenull"]
      : [me.username, (await run("id", ["-gn"])).stdout.trim(), me.username];
  await mkdir(join(folder, "mail"));
  await run("chown", [USER, join(folder, "mail")]);
  // Port 0 turns the second listener off. The first offers STARTTLS.
  const values: Record<string, unknown> = { DIR: folder, PORT: port, TLS_PORT: 0, USER, GROUP, LOGIN_USER };
  const template = await readFile(join(import.meta.dirname, "dovecot.conf.in"), "utf8");
  const config = template.replaceAll(/@(\w+)@/g, (_, name) => String(values[name]));
  await writeFile(join(folder, "dovecot.conf"), config + more);
}

async function makeCertificate(folder: string) {
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=mail " +
    "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem";
  await run("openssl", request.split(" "), { cwd: folder });
  return readFile(join(folder, "cert.pem"), "utf8");
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function greets(port: number) {
  const socket = connect(port, "127.0.0.1");
  try {
    await once(socket, "data");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
