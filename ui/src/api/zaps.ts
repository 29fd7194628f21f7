import { queryOptions } from "@tanstack/react-query";

import { api, read } from "./client";
import type { ZapDocument } from "./document";
import type { Move } from "./types";

const at = (slug: string) => ({ params: { path: { slug } } });

export const zapsQuery = queryOptions({
  queryKey: ["zaps"],
  queryFn: async () => (await read(api.GET("/zaps"))).items,
  refetchInterval: 5000,
});

export const getZap = (slug: string) => read(api.GET("/zaps/{slug}", at(slug)));

export const zapQuery = (slug: string) =>
  queryOptions({
    queryKey: ["zaps", slug],
    queryFn: () => getZap(slug),
    refetchInterval: 5000,
    gcTime: Infinity,
  });

/** `live` is the newest version that is known of, so that someone else's publishing fetches them again. */
export const versionsQuery = (slug: string, live?: number | null) =>
  queryOptions({
    queryKey: ["zaps", slug, "versions", live],
    queryFn: async () => (await read(api.GET("/zaps/{slug}/versions", at(slug)))).items,
  });

const over = (revision?: number): Record<string, string> =>
  revision === undefined ? { "If-None-Match": "*" } : { "If-Match": `"${revision}"` };

/** Saves a document, or its YAML, over `revision` and no other. Without one, the zap must not exist yet. */
export const saveDraft = (slug: string, draft: ZapDocument | string, revision?: number) =>
  read(
    api.PUT("/zaps/{slug}", {
      ...at(slug),
      body: typeof draft === "string" ? draft : JSON.stringify(draft),
      bodySerializer: (text) => text,
      headers: { "Content-Type": "application/yaml", ...over(revision) },
    }),
  );

/** Publishes `revision`, and never a draft that someone has saved since. */
export const publishZap = (slug: string, revision: number) =>
  read(api.POST("/zaps/{slug}/publish", { ...at(slug), headers: over(revision) }));

export const pauseZap = (slug: string) => read(api.POST("/zaps/{slug}/pause", at(slug)));

export const resumeZap = (slug: string, discard: boolean) =>
  read(api.POST("/zaps/{slug}/resume", { ...at(slug), body: { discard } }));

export const deleteZap = (slug: string) => read(api.DELETE("/zaps/{slug}", at(slug)));

/** Runs the given event; without one, polls or ticks now. */
export const runZap = (slug: string, trigger?: unknown) =>
  read(api.POST("/zaps/{slug}/run", { ...at(slug), body: { trigger } }));

/** Checks the zap against its connections now; or with `moved`, its draft against another. */
export const checkZap = (slug: string, moved?: Move) =>
  read(api.POST("/zaps/{slug}/check", { ...at(slug), body: { moved } }));

export const copyZap = (slug: string, body: { slug: string; name: string; moved: Move }) =>
  read(api.POST("/zaps/{slug}/copy", { ...at(slug), body }));

export const dismissRefusals = (slug: string) => read(api.DELETE("/zaps/{slug}/refusals", at(slug)));
