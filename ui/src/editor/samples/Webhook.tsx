import { useMutation, useQuery } from "@tanstack/react-query";
import { Radio } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";

import { getListening, listen, stopListening } from "../../api/samples";
import { Button } from "../../components/Button";
import { CopyField } from "../../components/CopyField";
import { ErrorNotice, Notice } from "../../components/Notice";
import { exampleSampleFor } from "../../gallery/samples";
import { useEditing } from "../editing";
import { starterForm } from "./starterForm";

const THIS_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;
const PRIVATE_NETWORK = /^(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+$/;

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** The zap's one URL, and catching a delivery to it as the sample. */
export function Webhook({ url }: { url: string }): ReactNode {
  const { trigger } = useEditing().draft.document;
  const { hostname } = new URL(url);
  const reach = THIS_MACHINE.test(hostname)
    ? "Only the machine that runs Leadwire"
    : PRIVATE_NETWORK.test(hostname) && "Only your own network";
  const { body } = (exampleSampleFor(trigger.use)?.trigger ?? {}) as { body?: unknown };
  const open = !trigger.with?.signature && !trigger.with?.auth;
  return (
    <>
      <CopyField
        label="Webhook URL"
        value={url}
        help={`It stays the same when you publish.${open ? " Anyone who has it can send events." : ""}`}
      />
      {reach && (
        <Notice tone="warn" title={`${reach} can reach this URL`}>
          A form or an app on the internet cannot. Whoever hosts Leadwire can give it a public address with{" "}
          <code>--public-url</code>.
        </Notice>
      )}
      <Catch />
      {body !== undefined && open && (
        <CopyField
          label="Or try it from a terminal"
          value={`curl ${quoted(url)} -H 'Content-Type: application/json' -d ${quoted(JSON.stringify(body))}`}
        />
      )}
      {body !== undefined && open && (
        <CopyField label="Or paste a form into your site" value={starterForm(url, trigger.with)} />
      )}
    </>
  );
}

function Catch(): ReactNode {
  const { zap, draft, sampling } = useEditing();
  const [round, setRound] = useState<string>();
  const start = useMutation({
    mutationFn: async () => listen((await draft.flush()).slug),
    onSuccess: ({ until }) => setRound(until),
  });
  const stop = useMutation({
    mutationFn: () => stopListening(zap.slug),
    onSuccess: () => setRound(undefined),
  });
  const poll = useQuery({
    queryKey: ["listen", zap.slug, round],
    queryFn: () => getListening(zap.slug),
    enabled: ({ state: { data } }) => round !== undefined && (!data || (data.listening && !data.caught)),
    refetchInterval: 1000,
    // The delivery is usually sent from another tab.
    refetchIntervalInBackground: true,
    gcTime: 0,
  });
  const caught = poll.data?.caught;
  const listening = round !== undefined && !caught && poll.data?.listening !== false;

  const take = useEffectEvent(() => {
    if (caught)
      void sampling.choose(caught).then(
        () => sampling.recent.refetch(),
        () => undefined,
      );
  });
  useEffect(() => take(), [caught]);

  const published =
    zap.state !== "draft" &&
    zap.trigger === draft.document.trigger.use &&
    " The zap is published, so it will start a real run too.";
  const outcome = caught
    ? "Caught one. It is now the sample."
    : round
      ? "Nothing came in time."
      : "Then send one, as your form would.";
  return (
    <div className="catch">
      {listening ? (
        <Button busy={stop.isPending} onClick={() => stop.mutate()}>
          Stop listening
        </Button>
      ) : (
        <Button
          look={sampling.isReal ? "plain" : "primary"}
          icon={Radio}
          busy={start.isPending}
          onClick={() => start.mutate()}
        >
          Catch a webhook
        </Button>
      )}
      <output className="muted">
        {listening && <span className="dot pulse" />}
        {listening ? <>Listening. Send an event to the URL now.{published}</> : outcome}
      </output>
      <ErrorNotice error={start.error ?? stop.error ?? poll.error} />
      {listening && poll.data?.problem && (
        <Notice tone="bad" title="A delivery came, but was refused">
          {poll.data.problem}
        </Notice>
      )}
    </div>
  );
}
