import type { ReactNode } from "react";
import { Link } from "wouter";

import type { Run } from "../../api/types";
import { Notice } from "../../components/Notice";
import { editorLink, failedStep, zapOf } from "../runs/fault";

/** A group belongs to the calling zap, but the step at fault may be another's. */
export function InSubZap({ run }: { run: Run }): ReactNode {
  const step = failedStep(run);
  const slug = zapOf(run, step);
  if (slug === run.zap) return null;
  const link = (
    <Link className="button plain" href={editorLink(slug, step?.id, step?.error?.pointer)}>
      Edit that zap
    </Link>
  );
  return (
    <Notice tone="info" title={`It failed inside the zap “${slug}”`} actions={link}>
      Change what it is given below, or mend and publish that zap, and then re-run from here.
    </Notice>
  );
}
