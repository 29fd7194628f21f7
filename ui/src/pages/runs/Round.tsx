import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

import type { Run, Step } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Prose } from "../../components/Prose";
import { glimpse, isGroup, isNested, memberOf } from "../../form/values";
import { StatusBadge } from "./status";
import { Timeline } from "./Timeline";
import { flattened, type Reached } from "./tree";

export const isTroubled = ({ status }: Step): boolean => status === "failed" || status === "held";

/** What tells a round from the others: the start of its item, or else the record that it wrote. */
function labelOf(loop: Step, number: number, steps: Step[]): string {
  const item = memberOf(memberOf(loop.input, "over"), number - 1);
  const values = isGroup(item) ? Object.values(item).filter((value) => !isNested(value)) : [item];
  const words = values.map(glimpse).filter(Boolean).slice(0, 3).join(" · ");
  return words || (steps.find(({ record }) => record)?.record?.label ?? "");
}

interface Props {
  run: Run;
  loop: Step;
  number: number;
  reached: Reached[];
  /** The round before it is not listed. */
  afterGap: boolean;
  /** How it starts out. */
  open: boolean;
}

/** One round of a loop: a line, which unfolds into its steps. */
export function Round({ run, loop, number, reached, afterGap, open: atFirst }: Props): ReactNode {
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? atFirst;
  const steps = flattened(reached);
  const unfinished = steps.find(
    ({ status, handled }) => !handled && !["succeeded", "filtered"].includes(status),
  );
  const error = steps.findLast((step) => step.error)?.error;
  return (
    <li data-after-gap={afterGap || undefined}>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <strong>Round {number.toLocaleString()}</strong>
        <span className="muted clip">
          {labelOf(loop, number, steps)}{" "}
          {error && !open && (
            <span className="bad-text">
              <Prose text={error.message} />
            </span>
          )}
        </span>
        {!unfinished && error ? (
          <Badge tone="warn">Went on after a failure</Badge>
        ) : (
          <StatusBadge status={(unfinished ?? reached.at(-1)!.step).status} />
        )}
      </button>
      {open && (
        <ol className="timeline">
          <Timeline run={run} reached={reached} />
        </ol>
      )}
    </li>
  );
}
