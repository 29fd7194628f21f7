import type { ReactNode } from "react";
import { Link } from "wouter";

import type { Step } from "../../api/types";
import { count } from "../../lib/text";
import { runsLink } from "./search";

export function EachRowView({ step }: { step: Step }): ReactNode {
  const { zap } = (step.input ?? {}) as { zap?: string };
  const { row_count } = (step.output ?? {}) as { row_count?: number };
  return (
    <p>
      {row_count !== undefined && `It started ${count(row_count, "run")}. `}
      {zap && <Link href={runsLink({ zap })}>See the runs of that zap</Link>}
    </p>
  );
}
