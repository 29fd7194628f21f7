import { keepPreviousData, useQueries, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";

import type { Settings, StepDocument, ZapDocument } from "../api/document";
import { previewZap } from "../api/forms";
import { allSteps } from "../api/tree";
import { calleeOf, resultsOf } from "../form/callee";
import { sampleKey } from "../form/queries";
import { parseJson } from "../lib/json";
import type { Draft } from "./useDraft";

/** What is known of the saved draft's steps without a test. */
export interface Outlook {
  /** What they will give, by id: a loop's first item, values that are set, the names of a sub-zap's results. */
  expected: Settings;
  /** The names of the paths that the sample takes. */
  taken: (step: StepDocument) => string[];
}

/** The steps that a preview works out by itself. */
const FORESEEN = ["paths", "loop", "set", "lookup"];

export function useOutlook({ stored }: Draft, sample: unknown, outputs: Settings): Outlook {
  const zap = stored.draft as ZapDocument;
  const steps = allSteps(zap);
  const wanted = sample !== undefined && steps.some(({ use }) => FORESEEN.includes(use));
  const { data } = useQuery({
    queryKey: ["outlook", stored.slug, stored.revision, sampleKey(sample), sampleKey(outputs)],
    queryFn: () => previewZap(stored.slug, { zap, outputs }),
    enabled: wanted,
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
  });
  const previews = wanted ? data?.steps : undefined;

  const calls = steps.filter(({ use, with: settings }) => use === "sub_zap" && settings?.zap);
  const callees = useQueries({ queries: calls.map((call) => calleeOf(String(call.with!.zap))) });
  const results = JSON.stringify(calls.map(({ id }, index) => [id, resultsOf(callees[index]?.data)]));
  const expected = useMemo(
    () =>
      Object.fromEntries([
        ...(previews ?? []).flatMap(({ id, output }) => (output == null ? [] : [[id, output]])),
        ...(parseJson(results) as [string, Settings][]),
      ]) as Settings,
    [previews, results],
  );
  return {
    expected,
    taken: (step) =>
      previews
        ?.find(({ id }) => id === step.id)
        ?.branches?.flatMap(({ name, taken }) => (taken ? name : [])) ?? [],
  };
}
