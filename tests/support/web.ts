import type { Server } from "./server";
import type { Received, Sink } from "./sink";
import { hookZap } from "./zaps";

let zaps = 0;

/** Publishes a webhook zap of one step, and gives a function that runs it until it has a status. */
export async function oneStep(server: Server, use: string, settings: object, connection?: string) {
  const steps = [{ id: "step", use, connection, with: settings }];
  const deliver = await hookZap(server, steps, { slug: `zap-${++zaps}` });
  const run = async (body: unknown = { n: 1 }, status = "succeeded") =>
    server.waitForRun((await deliver(body))[0]!, status);
  return Object.assign(run, { deliver, slug: `zap-${zaps}` });
}

export const queryOf = ({ url }: Received) => new URL(url, "http://sink").searchParams;

/** Makes the sink an API that takes only the latest token from its `/token`, which rotates refresh tokens. */
export function serveOAuth(sink: Sink, life = 3600) {
  const service = { access: "", refresh: "", grants: [] as URLSearchParams[] };
  sink.answer((request) => {
    if (request.url.startsWith("/authorize")) {
      const query = queryOf(request);
      const location = `${query.get("redirect_uri")}?code=the-code&state=${query.get("state")}`;
      return { status: 302, headers: { location } };
    }
    if (request.url !== "/token")
      return request.headers.authorization === `Bearer ${service.access}` ? {} : { status: 401 };
    const form = new URLSearchParams(request.text);
    const count = service.grants.push(form);
    if (form.get("client_secret") !== "app-secret" && !request.headers.authorization)
      return { status: 401, body: { error: "invalid_client" } };
    if (form.has("refresh_token") && form.get("refresh_token") !== service.refresh)
      return { status: 400, body: { error: "invalid_grant", error_description: "It was revoked." } };
    [service.access, service.refresh] = [`access-0123456789-${count}`, `refresh-0123456789-${count}`];
    return { body: { access_token: service.access, refresh_token: service.refresh, expires_in: life } };
  });
  return service;
}
