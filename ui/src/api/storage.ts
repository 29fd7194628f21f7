import { keepPreviousData, queryOptions } from "@tanstack/react-query";

import type { components } from "../../generated/api";
import { api, read } from "./client";

export type StoredValue = components["schemas"]["StoredValue"];

export const storageQuery = (slug: string, shared: boolean, q: string) =>
  queryOptions({
    queryKey: ["storage", slug, shared, q],
    queryFn: () =>
      read(api.GET("/zaps/{slug}/storage", { params: { path: { slug }, query: { shared, q } } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

/** Null deletes it. */
export const storeValue = (slug: string, shared: boolean, key: string, value: unknown) =>
  read(api.POST("/zaps/{slug}/storage", { params: { path: { slug } }, body: { key, value, shared } }));
