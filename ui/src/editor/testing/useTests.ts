import { useQueries } from "@tanstack/react-query";
import { useMemo, useRef, useState } from "react";

import { ApiError } from "../../api/client";
import type { StepDocument, ZapDocument } from "../../api/document";
import { runQuery } from "../../api/runs";
import { type TestedStep, testZap } from "../../api/samples";
import { allSteps } from "../../api/tree";
import { parseJson } from "../../lib/json";
import { keyOf } from "../draft/stepKeys";
import type { Sampling } from "../samples/useSample";
import type { Draft } from "../useDraft";
import { basisOf, type Kept, standing, type Trial } from "./results";

export interface Tests {
  /** What the tested steps gave, by id. */
  outputs: Record<string, unknown>;
  /** A step's last test, unless the step, the sample or an output that it reads has changed since. */
  resultOf: (step: StepDocument) => TestedStep | undefined;
  /** The run that really wrote what that test showed. */
  runOf: (step: StepDocument) => string | undefined;
  /** A test has written the sample with this step or, without one, with any. */
  hasWritten: (step?: StepDocument) => boolean;
  /** Tests one step or, without one, the whole zap. Nothing is written. */
  test: (step?: StepDocument) => Promise<Trial>;
  /** The same for real, if the draft and the sample are still those that were `seen`. It gives the run's id. */
  write: (what: { step: StepDocument } | { seen: Trial }) => Promise<string>;
}

const NO_ANSWER =
  "No answer came, so it may have been written. Look in the zap's history before you try again.";

export function useTests(draft: Draft, { chosen: sample, confirm }: Sampling): Tests {
  const [kept, setKept] = useState<Record<string, Kept>>({});
  const writing = useRef<Promise<string>>(undefined);
  const steps = allSteps(draft.document);

  const runIds = new Set(Object.values(kept).flatMap(({ run }) => run ?? []));
  const runs = useQueries({ queries: [...runIds].map(runQuery) }).flatMap(({ data }) => data ?? []);
  const { fresh, given } = standing(steps, kept, sample, runs);
  const givenText = JSON.stringify(given);
  const outputs = useMemo(() => parseJson(givenText) as Tests["outputs"], [givenText]);

  async function send(step: StepDocument | undefined, write: boolean, seen?: Trial) {
    const { slug, revision, draft: saved } = await draft.flush();
    if (seen && (seen.revision !== revision || seen.sample !== sample))
      throw new Error("The draft or its sample has changed since this test. Test it again.");
    await confirm();
    // A step that was just added has its id only in what was saved.
    const ids = allSteps(saved as ZapDocument).map(({ id }) => id);
    const options = step ? { step: step.id ?? ids[steps.indexOf(step)], outputs } : {};
    const reply = await testZap(slug, revision, { ...options, write }).catch((error: unknown) => {
      const isRefusal = error instanceof ApiError && error.status >= 400 && error.status < 500;
      if (!write || isRefusal) throw error;
      noteWrite(step, undefined);
      throw new Error(NO_ANSWER);
    });
    return { ids, revision, reply };
  }

  function noteWrite(only: StepDocument | undefined, run: string | undefined): void {
    const amend = ([key, last]: [string, Kept]): [string, Kept] =>
      (only ? keyOf(only) === key : ["would_write", "skipped"].includes(last.result.status))
        ? [key, { ...last, run, written: true }]
        : [key, last];
    setKept((now) => Object.fromEntries(Object.entries(now).map(amend)));
  }

  const hasWritten = (step: StepDocument): boolean => {
    const last = kept[keyOf(step)];
    return last?.sample === sample && Boolean(last?.written);
  };

  return {
    outputs,
    resultOf: (step) => fresh.get(step)?.result,
    runOf: (step) => fresh.get(step)?.run,
    hasWritten: (step) => (step ? [step] : steps).some(hasWritten),
    async test(only) {
      const { ids, revision, reply } = await send(only, false);
      const read = only ? outputs : Object.fromEntries(reply.steps.map(({ id, output }) => [id, output]));
      const tested = reply.steps.flatMap((result): [string, Kept][] => {
        const step = steps[ids.indexOf(result.id)];
        if (!step) return [];
        return [[keyOf(step), { result, sample, basis: basisOf(step, read), written: hasWritten(step) }]];
      });
      setKept((now) => ({ ...now, ...Object.fromEntries(tested) }));
      return { revision, sample, results: reply.steps };
    },
    write({ step, seen }: { step?: StepDocument; seen?: Trial }) {
      // Asking twice at once must not write twice.
      return (writing.current ??= send(step, true, seen)
        .then(({ reply }) => {
          noteWrite(step, reply.run!);
          return reply.run!;
        })
        .finally(() => (writing.current = undefined)));
    },
  };
}
