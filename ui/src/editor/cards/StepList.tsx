import { Plus } from "lucide-react";
import { type DragEvent, memo, type ReactNode, Suspense } from "react";

import type { StepDocument } from "../../api/document";
import { lanesOf, placeSteps } from "../../api/tree";
import { Button } from "../../components/Button";
import { Prose } from "../../components/Prose";
import { isWithin } from "../../form/values";
import { lazyPage } from "../../lib/lazyPage";
import { keyOf } from "../draft/stepKeys";
import { useEditing } from "../editing";
import { adderOf, type Arranging, useArranging } from "./arranging";
import { StepCard } from "./StepCard";
import { isSameSpot, type Spot } from "./steps";

const Lanes = lazyPage(() => import("../tree/Lanes"), "Lanes");

interface Props {
  /** The list's pointer. */
  list: string;
  steps: StepDocument[];
  /** What it is called, unless it is the zap's own. */
  title?: string;
  /** The text of the button at its end. */
  adder?: string;
  /** What heads it. */
  children: ReactNode;
}

/** Steps that follow each other, each with the lists inside it. */
export function StepList({ list, steps, title, adder, children }: Props): ReactNode {
  const { draft } = useEditing();
  const { drag, setDrag, addAt, move } = useArranging();
  const all = placeSteps(draft.document);
  const own = title ? draft.problems.filter(({ pointer }) => pointer === list) : [];
  const dropsAt = (position: number): true | undefined =>
    isSameSpot({ list, position }, drag?.to) || undefined;

  // A list inside the dragged step leaves the drop to the one around it.
  const dropTarget = (gapAt: (lowerHalf: boolean) => number) =>
    drag &&
    !isWithin(list, drag.from.pointer) && {
      onDragOver(event: DragEvent): void {
        event.preventDefault();
        event.stopPropagation();
        const { top, height } = event.currentTarget.getBoundingClientRect();
        const position = gapAt(event.clientY > top + height / 2);
        if (!dropsAt(position)) setDrag({ ...drag, to: { list, position } });
      },
      onDrop(event: DragEvent): void {
        event.preventDefault();
        event.stopPropagation();
        move(drag.from, drag.to);
      },
    };

  return (
    <ol className="column" aria-label={title ?? "Trigger and steps"} onDragEnd={() => setDrag(undefined)}>
      <li {...dropTarget(() => 0)}>{children}</li>
      {steps.map((step, position) => {
        const placed = all.find(({ pointer }) => pointer === `${list}/${position}`)!;
        return (
          <li
            key={keyOf(step)}
            data-dragged={drag?.from.pointer === placed.pointer || undefined}
            {...dropTarget((lower) => position + Number(lower))}
          >
            <div className="link-line" data-drop={dropsAt(position)}>
              <Inserter list={list} position={position} number={placed.index + 1} addAt={addAt} />
            </div>
            <StepCard placed={placed} />
            {(step.use === "paths" || lanesOf(step).length > 0) && (
              <Suspense>
                <Lanes owner={placed} />
              </Suspense>
            )}
          </li>
        );
      })}
      <li className="column-end" {...dropTarget(() => steps.length)}>
        <div className="link-line" data-drop={dropsAt(steps.length)} />
        <Button
          id={adderOf(list)}
          look={title ? "quiet" : "plain"}
          icon={Plus}
          onClick={() => addAt({ list, position: steps.length })}
        >
          {adder ?? "Add a step"}
        </Button>
        {own.map(({ message }) => (
          <span key={message} className="bad-text">
            <Prose text={message} />
          </span>
        ))}
      </li>
    </ol>
  );
}

const Inserter = memo(function Inserter(
  props: Spot & Pick<Arranging, "addAt"> & { number: number },
): ReactNode {
  const { number, addAt, ...spot } = props;
  return (
    <Button look="quiet" icon={Plus} label={`Add a step before step ${number}`} onClick={() => addAt(spot)} />
  );
});
