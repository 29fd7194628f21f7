import { expect, type Server } from "../support/fixtures";
import { type MailProvider, test } from "../support/mail";
import { hookZap } from "../support/zaps";

const USER = "sales@example.com";
const WATCH = {
  name: "Watch",
  trigger: { use: "email.received", connection: "inbox" },
  steps: [{ use: "filter", with: { all: [{ left: "{{ trigger.subject }}", op: "is_not_empty" }] } }],
};

const lead = (n: number) => `From: ann@example.org\r\nSubject: Lead ${n}\r\n\r\nName: Ann Lee\r\n`;

function inbox(mail: MailProvider, auth: "google" | "microsoft" | "microsoft_app" = "google") {
  return { ...mail.dovecot.settings(USER), password: undefined, ...mail.tokens.settings(auth) };
}

async function signIn(server: Server, name = "inbox") {
  const { url } = await server.ok("POST", `/connections/${name}/sign-in`);
  const back = (await fetch(url, { redirect: "manual" })).headers.get("location")!;
  await fetch(back, { redirect: "manual" });
  return (await server.ok("GET", `/connections/${name}/sign-in`)).result;
}

const check = (server: Server, name = "inbox") => server.ok("POST", `/connections/${name}/test`);

test("the presets lead to the providers' sign-in pages, with their scopes", async ({ server }) => {
  // Only the page's address is asked for. Nothing is dialled.
  async function page(type: string, settings: object) {
    await server.connect("mail", type, { username: USER, client_id: "app", client_secret: "s", ...settings });
    const url = new URL((await server.ok("POST", "/connections/mail/sign-in")).url);
    await server.ok("DELETE", "/connections/mail");
    return { at: url.origin + url.pathname, ...Object.fromEntries(url.searchParams) };
  }
  expect(await page("imap", { auth: "google" })).toMatchObject({
    at: "https://accounts.google.com/o/oauth2/v2/auth",
    scope: "https://mail.google.com/",
    access_type: "offline",
    prompt: "consent",
    login_hint: USER,
  });
  const microsoft = { auth: "microsoft", tenant: " acme.onmicrosoft.com " };
  expect(await page("imap", microsoft)).toMatchObject({
    at: "https://login.microsoftonline.com/acme.onmicrosoft.com/oauth2/v2.0/authorize",
    scope: "https://outlook.office.com/IMAP.AccessAsUser.All offline_access",
  });
  expect(await page("smtp", microsoft)).toMatchObject({
    scope: "https://outlook.office.com/SMTP.Send offline_access",
  });
});

test("a setting that is missing or wrong is named", async ({ server }) => {
  const app = { auth: "microsoft", tenant: "acme", username: USER, client_id: "app", client_secret: "s" };
  for (const [type, settings, setting] of [
    ["imap", { ...app, tenant: undefined }, "tenant"],
    ["imap", { ...app, tenant: "acme/v2" }, "tenant"],
    ["imap", { ...app, client_secret: undefined }, "client_secret"],
    ["imap", { ...app, username: " " }, "username"],
    ["imap", { ...app, token_url: "login" }, "token_url"],
    ["imap", { ...app, auth: "gmail" }, "auth"],
    ["imap", { ...app, tenant_id: "acme" }, "tenant_id"],
    ["imap", { username: USER, password: "secret" }, "host"],
    ["smtp", { host: "127.0.0.1", username: "apikey", password: "secret" }, "from"],
    ["smtp", { host: "127.0.0.1", username: USER }, "password"],
  ] as const) {
    const { status, body } = await server.api("PUT", "/connections/mail", { type, settings });
    expect([status, JSON.stringify(body)]).toEqual([422, expect.stringContaining(`"/settings/${setting}"`)]);
  }
});

test("a mailbox is watched through expired tokens and a restart", async ({ server, mail }) => {
  const { dovecot, tokens } = mail;
  expect(await server.connect("inbox", "imap", inbox(mail))).toMatchObject({ signed_in: false });
  expect((await check(server)).message).toContain("Nobody has signed in");
  expect(await signIn(server)).toMatchObject({ ok: true, message: expect.stringContaining(`as ${USER}`) });
  await server.publish("watch", WATCH);

  tokens.accessTokens.clear();
  await dovecot.kick(USER);
  await dovecot.deliver(USER, lead(1));
  await server.waitForRuns({ status: "succeeded" }, 1);

  await server.kill();
  tokens.accessTokens.clear();
  await dovecot.deliver(USER, lead(2));
  await server.start();
  await server.waitForRuns({ status: "succeeded" }, 2);
  expect(tokens.grants.map((grant) => grant.grant_type)).toEqual([
    "authorization_code",
    "refresh_token",
    "refresh_token",
  ]);
  const written = (await server.stored()) + server.log;
  for (const secret of [...tokens.refreshTokens, ...tokens.accessTokens.keys(), "app-secret"])
    expect(written.includes(secret)).toBe(false);
});

test("a revoked sign-in shows on the zap, and signing in again catches up", async ({ server, mail }) => {
  await server.connect("inbox", "imap", inbox(mail, "microsoft"));
  await signIn(server);
  await server.publish("watch", WATCH);
  mail.tokens.accessTokens.clear();
  mail.tokens.refreshTokens.clear();
  await mail.dovecot.kick(USER);
  await mail.dovecot.deliver(USER, lead(1));
  await expect.poll(async () => JSON.stringify(await server.ok("GET", "/zaps/watch"))).toContain("revoked");

  expect((await signIn(server)).ok).toBe(true);
  await server.waitForRuns({ status: "succeeded" }, 1);
});

test("signing in as someone else says so", async ({ server, mail }) => {
  await server.connect("inbox", "imap", inbox(mail));
  mail.tokens.user = "ann@example.com";
  expect(await signIn(server)).toMatchObject({
    ok: false,
    message: expect.stringContaining("the Google account that has this address"),
  });
});

test("tokens do not follow the connection to another server", async ({ server, mail }) => {
  await server.connect("inbox", "imap", inbox(mail));
  await signIn(server);
  const moved = await server.connect("inbox", "imap", { ...inbox(mail), port: mail.smtpPort });
  expect(moved.signed_in).toBe(false);
});

test("an app signs in as itself", async ({ server, mail }) => {
  await server.connect("inbox", "imap", inbox(mail, "microsoft_app"));
  expect((await check(server)).ok).toBe(true);
  expect(mail.tokens.grants).toMatchObject([
    { grant_type: "client_credentials", scope: "https://outlook.office365.com/.default" },
  ]);
  await server.connect("inbox", "imap", { ...inbox(mail, "microsoft_app"), client_secret: "expired" });
  expect(await check(server)).toMatchObject({ ok: false, pointer: expect.stringContaining("client_secret") });
});

test("sending renews a refused token, and waits while none can be had", async ({ server, mail }) => {
  const settings = { ...mail.smtp(), password: undefined, ...mail.tokens.settings("microsoft") };
  await server.connect("outbox", "smtp", settings);
  expect((await signIn(server, "outbox")).ok).toBe(true);
  const deliver = await hookZap(server, [
    { use: "email.send", connection: "outbox", with: { to: "ann@example.org", subject: "Hello" } },
  ]);
  mail.tokens.accessTokens.clear();
  mail.tokens.isDown = true;
  const [id] = await deliver({ n: 1 });
  await server.waitForRun(id!, "waiting");
  mail.tokens.isDown = false;
  await server.waitForRun(id!);
  expect(mail.relay.messages).toHaveLength(1);
});
