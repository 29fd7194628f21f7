import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Repeat } from "lucide-react";
import { type ReactNode, useState } from "react";

import { roundsQuery } from "../../api/runs";
import type { Run, Step } from "../../api/types";
import { Button } from "../../components/Button";
import { Checkbox } from "../../components/fields";
import { ErrorNotice } from "../../components/Notice";
import { count } from "../../lib/text";
import { isTroubled, Round } from "./Round";
import { flattened, grouped, type Reached, treeOf } from "./tree";

/** As many as come with the run itself. */
const PAGE = 20;

interface Props {
  run: Run;
  loop: Step;
  /** The rounds that came with the run: the first ones, and some that met trouble. */
  reached: Reached[];
}

/** A loop's rounds, a page at a time. */
export function Rounds({ run, loop, reached }: Props): ReactNode {
  const total = loop.round_count ?? 0;
  // Where each page that was visited starts, the current one last.
  const [starts, setStarts] = useState([1]);
  const [troubled, setTroubled] = useState(false);
  const from = starts.at(-1)!;
  const isFirst = from === 1 && !troubled;
  const page = useQuery({
    ...roundsQuery(run.id, run.status, { loop: loop.place, from, limit: PAGE, troubled }),
    enabled: !isFirst,
  });
  const shown = isFirst || !page.data ? reached : treeOf(page.data.steps);
  const rounds = grouped(shown, (step) => step.rounds?.at(-1) ?? 0).toSorted(([a], [b]) => a - b);
  const last = rounds.at(-1)?.[0] ?? from - 1;
  const next = isFirst ? total > PAGE && last >= PAGE && PAGE + 1 : page.data?.next;
  const cutShort = !troubled && !next && last < total && loop.status !== "succeeded";
  const opened =
    rounds.length === 1 ? rounds[0] : rounds.find(([, steps]) => flattened(steps).some(isTroubled));

  function jump(form: FormData): void {
    setTroubled(false);
    setStarts([Number(form.get("round"))]);
  }

  return (
    <div className="lane" data-kind="loop" role="group" aria-label="Rounds">
      <div className="lane-head">
        <Repeat />
        <strong>{total > 0 ? count(total, "round") : "No rounds"}</strong>
        {total > PAGE && (
          <div className="actions">
            <Checkbox
              label="Only those with trouble"
              checked={troubled}
              onChange={(checked) => {
                setTroubled(checked);
                setStarts([1]);
              }}
            />
            <form action={jump}>
              <input
                name="round"
                type="number"
                required
                min={1}
                max={total}
                aria-label="Go to round"
                placeholder="Go to round"
              />
            </form>
            <Button
              look="quiet"
              icon={ChevronLeft}
              label="Earlier rounds"
              disabled={from === 1}
              onClick={() => setStarts(starts.length > 1 ? starts.slice(0, -1) : [Math.max(from - PAGE, 1)])}
            />
            <Button
              look="quiet"
              icon={ChevronRight}
              label="Later rounds"
              disabled={!next}
              onClick={() => next && next !== from && setStarts([...starts, next])}
            />
          </div>
        )}
      </div>
      {!isFirst && <ErrorNotice error={page.error} />}
      {rounds.length > 0 && (
        <ol className="rounds">
          {rounds.map(([number, steps], index) => (
            <Round
              key={number}
              run={run}
              loop={loop}
              number={number}
              reached={steps}
              afterGap={index > 0 && rounds[index - 1]![0] < number - 1}
              open={number === opened?.[0]}
            />
          ))}
        </ol>
      )}
      {troubled && rounds.length === 0 && <p className="list-note">No round met trouble.</p>}
      {cutShort && <p className="list-note">The run has not reached round {(last + 1).toLocaleString()}.</p>}
    </div>
  );
}
