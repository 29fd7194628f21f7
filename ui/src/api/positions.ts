import { queryOptions } from "@tanstack/react-query";

import type { components } from "../../generated/api";
import { api, read } from "./client";

export type Position = components["schemas"]["Position"];

export const positionsQuery = (slug: string) =>
  queryOptions({
    queryKey: ["positions", slug],
    queryFn: () => read(api.GET("/zaps/{slug}/positions", { params: { path: { slug } } })),
    refetchInterval: 5000,
  });

export const resetPosition = (slug: string, id: string) =>
  read(api.DELETE("/zaps/{slug}/positions/{id}", { params: { path: { slug, id } } }));
