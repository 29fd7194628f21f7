import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { previewZap } from "../api/forms";
import type { Sources } from "./data/origins";
import { stepAt } from "./schema";
import { isGroup } from "./values";

/** `text` once it has stopped changing for a moment. */
export function useSettled(text: string, ms = 120): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), ms);
    return () => clearTimeout(timer);
  }, [text, ms]);
  return settled;
}

const sampleHashes = new WeakMap<object, number>();

/** Stands for a sample in a query's key, where a megabyte would be slow to compare. */
export function sampleKey(sample: unknown): number {
  if (!isGroup(sample)) return 0;
  if (!sampleHashes.has(sample)) {
    const bytes = new TextEncoder().encode(JSON.stringify(sample));
    sampleHashes.set(
      sample,
      bytes.reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 1),
    );
  }
  return sampleHashes.get(sample)!;
}

export function usePreview(slug: string, { zap, at, path, sample, outputs }: Sources, run?: string) {
  const body = { zap, step: at === "trigger" ? undefined : at, run, outputs };
  const step = stepAt(zap, at);
  const settings = path === undefined ? step?.with : step?.branches?.[path]?.when;
  return useQuery({
    queryKey: ["preview", slug, sampleKey(sample), useSettled(JSON.stringify(body))],
    queryFn: async () => ({ ...(await previewZap(slug, body)), settings }),
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
  });
}
