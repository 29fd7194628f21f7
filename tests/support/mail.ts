import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Dovecot, freePort } from "./dovecot";
import { test as base } from "./fixtures";
import { Relay } from "./relay";
import { TokenServer } from "./token-server";

/** A whole mail provider on loopback: Dovecot for IMAP and for SMTP submission, with passwords and with OAuth. */
export class MailProvider {
  private constructor(
    readonly dovecot: Dovecot,
    readonly relay: Relay,
    readonly tokens: TokenServer,
    readonly smtpPort: number,
  ) {}

  static async start(config = "") {
    const [relay, tokens] = [new Relay(), new TokenServer()];
    await Promise.all([relay.start(), tokens.start()]);
    const port = await freePort();
    const dovecot = await Dovecot.start(async (folder) => {
      const check = `introspection_mode = post\nintrospection_url = ${tokens.url}/introspect
        username_attribute = email\nactive_attribute = active\nactive_value = true\n`;
      await writeFile(join(folder, "oauth2.conf"), check);
      return `protocols = imap submission
        hostname = mail.example.com
        auth_mechanisms = plain login xoauth2
        passdb {
          driver = oauth2
          mechanisms = xoauth2
          args = ${folder}/oauth2.conf
        }
        submission_relay_host = 127.0.0.1
        submission_relay_port = ${relay.port}
        service submission-login {
          chroot =
          inet_listener submission {
            port = ${port}
          }
        }
        ${config}\n`;
    });
    return new MailProvider(dovecot, relay, tokens, port);
  }

  /** The settings of an `smtp` connection. */
  smtp(username = "sales@example.com") {
    const { certificate: ca_certificate } = this.dovecot;
    return { host: "127.0.0.1", port: this.smtpPort, username, password: "secret", ca_certificate };
  }

  async stop() {
    await Promise.all([this.relay.stop(), this.tokens.stop(), this.dovecot.stop()]);
  }
}

export const mailFixtures = {
  /** For `test.use`: more lines for Dovecot's configuration. */
  mailConfig: ["", { option: true }] as [string, { option: true }],
  mail: async ({ mailConfig }: { mailConfig: string }, use: (mail: MailProvider) => Promise<void>) => {
    const mail = await MailProvider.start(mailConfig);
    await use(mail);
    await mail.stop();
  },
};

export const test = base.extend<{ mail: MailProvider; mailConfig: string }>(mailFixtures);
