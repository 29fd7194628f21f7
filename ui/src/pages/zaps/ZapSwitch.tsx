import { Switch } from "@base-ui/react/switch";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";

import type { ZapSummary } from "../../api/types";
import { getZap, pauseZap, resumeZap, zapQuery, zapsQuery } from "../../api/zaps";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { ErrorNotice } from "../../components/Notice";
import { count } from "../../lib/text";

export function ZapSwitch({ zap }: { zap: ZapSummary }): ReactNode {
  const cache = useQueryClient();
  const [held, setHeld] = useState(0);
  const flip = useMutation({
    async mutationFn(on: boolean) {
      if (!on) return pauseZap(zap.slug);
      // Events may have been held since this page was last refreshed.
      const current = await getZap(zap.slug);
      setHeld(current.held_by_pause);
      return current.held_by_pause > 0 ? current : resumeZap(zap.slug, false);
    },
    onSuccess(current) {
      cache.setQueryData(zapQuery(zap.slug).queryKey, current);
      cache.setQueryData(zapsQuery.queryKey, (all) =>
        all?.map((one) => (one.slug === zap.slug ? current : one)),
      );
    },
  });
  return (
    <>
      <Switch.Root
        className="switch"
        aria-label={`${zap.name} is on`}
        title={zap.state === "draft" ? "Publish it to turn it on" : undefined}
        checked={flip.isPending ? flip.variables : zap.state === "on"}
        disabled={zap.state === "draft"}
        readOnly={flip.isPending}
        onCheckedChange={(on) => flip.mutate(on)}
      >
        <Switch.Thumb className="thumb" />
      </Switch.Root>
      {held > 0 && <ResumeDialog zap={zap} held={held} onClose={() => setHeld(0)} />}
      {flip.error && (
        <Dialog title={`“${zap.name}” was not switched`} closeLabel="OK" actions={null} onClose={flip.reset}>
          <ErrorNotice error={flip.error} />
        </Dialog>
      )}
    </>
  );
}

function ResumeDialog({
  zap,
  held,
  onClose,
}: {
  zap: ZapSummary;
  held: number;
  onClose: () => void;
}): ReactNode {
  const resume = useMutation({
    mutationFn: (discard: boolean) => resumeZap(zap.slug, discard),
    onSuccess: onClose,
  });
  const events = count(zap.held_by_pause || held, "event");
  return (
    <Dialog
      title={`Turn on “${zap.name}”`}
      description={`${events} arrived, or finished waiting, during the pause. Discarded events stay in history as cancelled runs.`}
      onClose={onClose}
      status={<ErrorNotice error={resume.error} />}
      onSubmit={() => resume.mutate(false)}
      actions={
        <>
          <Button disabled={resume.isPending} onClick={() => resume.mutate(true)}>
            Discard {events}
          </Button>
          <Button type="submit" look="primary" busy={resume.isPending}>
            Run {events}
          </Button>
        </>
      }
    >
      <p>
        <Link href={`/runs?zap=${zap.slug}&status=held`}>Review what is held</Link>
      </p>
    </Dialog>
  );
}
