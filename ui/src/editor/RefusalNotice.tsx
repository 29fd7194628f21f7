import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { dismissRefusals } from "../api/zaps";
import { Button } from "../components/Button";
import { ErrorNotice, Notice } from "../components/Notice";
import { Time } from "../components/Time";
import { refusedDeliveries } from "../pages/zaps/ZapFacts";
import { useEditing } from "./editing";

/** What the zap's URL has turned away, and why. */
export function RefusalNotice(): ReactNode {
  const { zap } = useEditing();
  const dismiss = useMutation({ mutationFn: () => dismissRefusals(zap.slug) });
  if (zap.refusals.length === 0) return null;
  const action = (
    <Button busy={dismiss.isPending} onClick={() => dismiss.mutate()}>
      Dismiss
    </Button>
  );
  return (
    <>
      <Notice tone="warn" title={`${refusedDeliveries(zap)}, and not kept`} actions={action}>
        <ul>
          {zap.refusals.map(({ reason, message, count, last_at }) => (
            <li key={reason}>
              <b>{reason}</b> ({count > 1 && `${count.toLocaleString()} times, most recently `}
              <Time at={last_at} />
              ). {message}
            </li>
          ))}
        </ul>
      </Notice>
      <ErrorNotice error={dismiss.error} />
    </>
  );
}
