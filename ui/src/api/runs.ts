import { keepPreviousData, queryOptions } from "@tanstack/react-query";

import type { paths } from "../../generated/api";
import { api, read } from "./client";

import type { Rerun, Resolution, RunStatus } from "./types";

const at = (id: string) => ({ params: { path: { id } } });

export type RunSearch = NonNullable<paths["/runs/count"]["get"]["parameters"]["query"]>;

export function isFinished(status: RunStatus): boolean {
  return ["succeeded", "filtered", "failed", "cancelled"].includes(status);
}

/** One page of a search: the newest, or the one at `cursor`. */
export const runsQuery = (search: RunSearch & { cursor?: string; limit?: number }) =>
  queryOptions({
    queryKey: ["runs", search],
    queryFn: () => read(api.GET("/runs", { params: { query: search } })),
    placeholderData: keepPreviousData,
    refetchInterval: search.cursor ? 5000 : 2000,
  });

export const runCountQuery = (search: RunSearch) =>
  queryOptions({
    queryKey: ["run-count", search],
    queryFn: () => read(api.GET("/runs/count", { params: { query: search } })),
    gcTime: 0,
  });

/** Counts a search, and narrows it so that runs which arrive later are no part of it. */
export const selectionQuery = (search: RunSearch) =>
  queryOptions({
    queryKey: ["selection", search],
    async queryFn() {
      const [newest] = (await read(api.GET("/runs", { params: { query: { ...search, limit: 1 } } }))).items;
      // The count is of the search as it was given, since one by time is counted only so far.
      const total = await read(api.GET("/runs/count", { params: { query: search } }));
      const until = new Date(newest ? Date.parse(newest.created_at) + 1 : 0).toISOString();
      return { ...total, search: { ...search, until } };
    },
    staleTime: "static",
    gcTime: 0,
  });

export const runQuery = (id: string) =>
  queryOptions({
    queryKey: ["run", id],
    queryFn: () => read(api.GET("/runs/{id}", at(id))),
    refetchInterval: ({ state: { data } }) => {
      const status = data?.rerun_status ?? data?.status;
      if (!status || isFinished(status)) return false;
      return status === "queued" || status === "running" ? 400 : 2000;
    },
  });

export type RoundSearch = paths["/runs/{id}/rounds"]["get"]["parameters"]["query"];

/** Some of a loop's rounds. They are asked for again while the run goes on. */
export const roundsQuery = (id: string, status: RunStatus, query: RoundSearch) =>
  queryOptions({
    queryKey: ["run", id, "rounds", status, query],
    queryFn: () => read(api.GET("/runs/{id}/rounds", { params: { path: { id }, query } })),
    placeholderData: keepPreviousData,
    refetchInterval: isFinished(status) ? false : 2000,
  });

export const rerun = (id: string, how: Partial<Rerun>) =>
  read(api.POST("/runs/{id}/rerun", { ...at(id), body: how as Rerun }));

export const resolveRun = (id: string, body: Resolution) =>
  read(api.POST("/runs/{id}/resolve", { ...at(id), body }));

export const cancelRun = (id: string) => read(api.POST("/runs/{id}/cancel", at(id)));
