import type { Server } from "./server";

export const storage = (id: string, action: string, key: string, more = {}) => ({
  id,
  use: "storage",
  with: { action, key, ...more },
});

export const roundRobin = (owners: unknown, more = {}, connection?: string) => ({
  id: "turn",
  use: "round_robin",
  connection,
  with: { owners, visitor: "{{ trigger.body.email }}", ...more },
});

/** What a zap has stored, by key. */
export async function stored(server: Server, slug = "zap", query = "") {
  const { items } = await server.ok("GET", `/zaps/${slug}/storage?${query}`);
  return Object.fromEntries(items.map(({ key, value }) => [key, value]));
}

/** Each step's output by its id. */
export const outputs = (run: any) => Object.fromEntries(run.steps.map(({ id, output }) => [id, output]));
