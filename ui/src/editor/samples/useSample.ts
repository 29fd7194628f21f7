import { useMutation, useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";

import type { ZapDocument } from "../../api/document";
import {
  chooseSample,
  chosenSampleQuery,
  getChosenSample,
  type Sample,
  samplesQuery,
} from "../../api/samples";
import { exampleSampleFor } from "../../gallery/samples";
import type { Draft } from "../useDraft";

export interface Sampling {
  chosen: Sample | undefined;
  /** It came from outside, and is neither typed nor an example. */
  isReal: boolean;
  /** It is not yet known which sample there will be. */
  looking: boolean;
  recent: UseQueryResult<{ items: Sample[]; problem?: string | null }>;
  /** The chosen one as it is among the recent ones, if it is. */
  listed: Sample | undefined;
  choose: (sample: Sample) => Promise<unknown>;
  /** Fails if the sample on show is no longer the zap's, and then shows the one that is. */
  confirm: () => Promise<void>;
  error: Error | null;
}

export const identity = ({ origin, label, at }: Sample): string => `${origin} ${at} ${label}`;

const sameEvent = (one?: Sample | null, other?: Sample | null): boolean =>
  JSON.stringify(one?.trigger) === JSON.stringify(other?.trigger);

/** The zap's sample. Without one, the newest real event is chosen, and failing that an example. */
export function useSample({ stored, document, flush }: Draft): Sampling {
  const cache = useQueryClient();
  const { slug } = stored;
  // The server answers for the saved draft's trigger.
  const { trigger } = stored.draft as ZapDocument;
  const saved = useQuery(chosenSampleQuery(slug, trigger.use));
  const settings = JSON.stringify(trigger);
  const [firstSettings] = useState(settings);
  const recent = useQuery(samplesQuery(slug, settings));
  const { mutate, mutateAsync, isPending, error } = useMutation({
    async mutationFn(sample: Sample) {
      const { use } = ((await flush()).draft as ZapDocument).trigger;
      await chooseSample(slug, sample);
      cache.setQueryData(chosenSampleQuery(slug, use).queryKey, sample);
    },
  });

  async function confirm(): Promise<void> {
    const theirs = await getChosenSample(slug);
    if (sameEvent(theirs, saved.data)) return;
    cache.setQueryData(chosenSampleQuery(slug, trigger.use).queryKey, theirs);
    throw new Error("Another sample was chosen just now. Look it over, and test again.");
  }

  // Two mails can share a subject and a second, and two schedules their next time.
  const listed = useMemo(
    () =>
      recent.data?.items.find(
        (one) => saved.data && identity(one) === identity(saved.data) && sameEvent(one, saved.data),
      ),
    [recent.data, saved.data],
  );
  const current = trigger.use === document.trigger.use;
  // An example gives way, unless it is all that the trigger itself has to offer.
  const unchosen = saved.data === null || (saved.data?.origin === "example" && !listed);
  // Mail that a new subject filter rules out, or what is no longer a schedule's next time.
  const ruledOut =
    (settings !== firstSettings || recent.data?.items[0]?.label === saved.data?.label) &&
    saved.data?.origin === "source" &&
    !listed;
  const fallback = saved.data === null ? exampleSampleFor(trigger.use) : undefined;
  // New settings may only have the same event read in another way.
  const reread = recent.data?.items.find((one) => saved.data && identity(one) === identity(saved.data));
  const better =
    current && (unchosen || ruledOut) && !recent.isPending
      ? (reread ?? recent.data?.items[0] ?? fallback)
      : undefined;
  useEffect(() => {
    if (better) mutate(better);
  }, [better, mutate]);

  const looking =
    !current || saved.isPending || (unchosen && recent.isPending) || (Boolean(better) && !error);
  const chosen = (current && saved.data) || undefined;
  return {
    chosen,
    isReal: chosen !== undefined && chosen.origin !== "example" && chosen.origin !== "typed",
    looking: looking || (isPending && !chosen),
    recent,
    listed: chosen && listed,
    choose: mutateAsync,
    confirm,
    error: error ?? saved.error,
  };
}
