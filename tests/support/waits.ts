import { send } from "./http";
import type { Server } from "./server";

export const delay = (settings: object, id = "wait") => ({ id, use: "delay", with: settings });

export const digest = (settings: object) => ({
  id: "gather",
  use: "digest",
  with: { entry: "{{ trigger.body.name }}", ...settings },
});

/** An approval that posts its link to `url`. */
export const approval = (url: string, settings = {}) => ({
  id: "ok",
  use: "approval",
  with: { question: "Accept {{ trigger.body.name }}?", ...settings },
  steps: [
    { id: "ask", use: "http.request", with: { method: "POST", url, json: { link: "{{ steps.ok.url }}" } } },
  ],
});

/** What the page behind a link sends, with no account. */
export function byLink(link: string, call: "show" | "answer", body = {}) {
  const { origin, hash } = new URL(link);
  return send("POST", `${origin}/api/v1/approvals/${call}`, { token: hash.slice(1), ...body });
}

export const resolve = (server: Server, id: string, action: string, more = {}) =>
  server.api("POST", `/runs/${id}/resolve`, { action, ...more });

export const stopWaiting = (server: Server, id: string) =>
  server.ok("POST", `/runs/${id}/resolve`, { action: "stop_waiting" });
