import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { type Position, positionsQuery, resetPosition } from "../../api/positions";
import { Button } from "../../components/Button";
import { ConfirmDialog } from "../../components/Dialog";
import { Time } from "../../components/Time";
import "./positions.css";

/** Where a step left off, with a way to make it start again. A step that keeps nothing shows nothing. */
export function Positions({ slug, step }: { slug: string; step: string }): ReactNode {
  const query = useQuery(positionsQuery(slug));
  const [chosen, setChosen] = useState<Position[]>();
  const positions = query.data?.items.filter((position) => position.step === step) ?? [];

  async function reset(some: Position[]): Promise<void> {
    try {
      await Promise.all(some.map(({ id }) => resetPosition(slug, id)));
    } finally {
      await query.refetch();
    }
  }

  if (positions.length === 0) return null;
  return (
    <section className="positions" aria-label="Where it left off">
      <header>
        <strong>Where it left off</strong>
        {positions.length > 1 && (
          <Button look="quiet" onClick={() => setChosen(positions)}>
            Start all again
          </Button>
        )}
      </header>
      <ul>
        {positions.map((position) => (
          <li key={position.id}>
            <div>
              {position.label}
              <p className="muted">
                {position.summary.replace(/\.$/, "")}. Saved <Time at={position.changed_at} />.
              </p>
            </div>
            <Button label={`Start again: ${position.label}`} onClick={() => setChosen([position])}>
              Start again
            </Button>
          </li>
        ))}
      </ul>
      {chosen && (
        <ConfirmDialog
          title={
            chosen.length > 1 ? `Start all ${chosen.length} again?` : `Start “${chosen[0]?.label}” again?`
          }
          verb="Start again"
          action={() => reset(chosen)}
          onClose={() => setChosen(undefined)}
        >
          The next run reads everything, as the first did, and later steps get those rows again. This takes
          effect at once, without publishing.
        </ConfirmDialog>
      )}
    </section>
  );
}
