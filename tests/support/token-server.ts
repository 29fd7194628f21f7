import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** A mail provider's OAuth side: a sign-in page that allows at once, tokens that rotate, and Dovecot's check of them. */
export class TokenServer {
  /** Whose tokens it gives out. */
  user = "sales@example.com";
  isDown = false;
  readonly grants: Record<string, string>[] = [];
  readonly accessTokens = new Map<string, string>();
  readonly refreshTokens = new Set<string>();
  readonly #challenges = new Set<string>();
  readonly #server = createServer(async (request, response) => {
    const url = new URL(request.url!, this.url);
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    if (url.pathname === "/authorize") {
      this.#challenges.add(url.searchParams.get("code_challenge")!);
      const back = new URL(url.searchParams.get("redirect_uri")!.replace("localhost", "127.0.0.1"));
      back.search = `code=granted&state=${url.searchParams.get("state")}`;
      response.writeHead(303, { location: back.href }).end();
      return;
    }
    const email = this.accessTokens.get(form.token!);
    const [status, body] = url.pathname === "/token" ? this.#grant(form) : [200, { active: !!email, email }];
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });

  get url() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
  }

  async stop() {
    this.#server.closeAllConnections();
    await once(this.#server.close(), "close");
  }

  /** The settings that point a preset here. */
  settings(auth: "google" | "microsoft" | "microsoft_app") {
    const page = auth === "microsoft_app" ? {} : { authorize_url: `${this.url}/authorize` };
    return { auth, client_id: "app", client_secret: "app-secret", token_url: `${this.url}/token`, ...page };
  }

  #grant(form: Record<string, string>): [number, object] {
    if (this.isDown) return [503, {}];
    this.grants.push(form);
    if (form.client_secret !== "app-secret") return [401, { error: "invalid_client" }];
    const challenge = createHash("sha256")
      .update(form.code_verifier ?? "")
      .digest("base64url");
    const isApp = form.grant_type === "client_credentials";
    if (!isApp && !this.#challenges.delete(challenge) && !this.refreshTokens.delete(form.refresh_token!))
      return [400, { error: "invalid_grant", error_description: "Token has been expired or revoked." }];
    // Microsoft's are as long.
    const [access_token, refresh_token] = [randomUUID().padEnd(2000, "x"), randomUUID()];
    this.accessTokens.set(access_token, this.user);
    this.refreshTokens.add(refresh_token);
    return [200, { access_token, expires_in: 3600, ...(!isApp && { refresh_token }) }];
  }
}
