import { ArrowDown, ArrowUp, Copy, GripVertical, Trash2 } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";

import { allSteps, type Placed } from "../../api/tree";
import { Badge } from "../../components/Badge";
import { Menu } from "../../components/Menu";
import { count } from "../../lib/text";
import { titleOf } from "../catalog";
import { keyOf } from "../draft/stepKeys";
import { useEditing } from "../editing";
import { TestBadge } from "../testing/StepResult";
import { TestStep } from "../testing/TestStep";
import { adderOf, useArranging } from "./arranging";
import { Card, NextButton } from "./Card";
import { CardForm } from "./CardForm";
import { copiesOf } from "./copies";
import { OnErrorField } from "./OnErrorField";
import { StepBody } from "./StepBody";
import { insertStep, nextSpot, removeStep, spotOf } from "./steps";

export function StepCard({ placed }: { placed: Placed }): ReactNode {
  const { catalog, draft, tests, goTo } = useEditing();
  const { move, setDrag } = useArranging();
  const { step, index } = placed;
  const card = keyOf(step);
  const result = tests.resultOf(step);
  const inside = allSteps({ steps: [step] }).length - 1;
  const shift = (way: -1 | 1): void => move(placed, nextSpot(draft.document, placed, way));

  function copy(): void {
    const [twin] = copiesOf([{ ...step, name: `${titleOf(catalog, step)} (copy)` }], draft.document);
    draft.change(insertStep(spotOf(placed, 1), twin!), "alone");
    goTo({ card: keyOf(twin!) });
  }

  function remove(): void {
    draft.change(removeStep(card), "alone");
    document.getElementById(adderOf(spotOf(placed).list))?.focus({ preventScroll: true });
  }

  function moveByKey(event: KeyboardEvent): void {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    shift(event.key === "ArrowUp" ? -1 : 1);
  }

  // Firefox starts no drag from a <button>.
  const handle = (
    <span
      id={`move${card}`}
      role="button"
      tabIndex={0}
      draggable
      className="step-handle"
      aria-label={`Move step ${index + 1}`}
      title="Drag, or press the up and down arrows"
      onKeyDown={moveByKey}
      onDragStart={({ dataTransfer, currentTarget }) => {
        dataTransfer.effectAllowed = "move";
        dataTransfer.setData("application/x-leadwire-step", card);
        dataTransfer.setDragImage(currentTarget.parentElement!, 16, 28);
        setDrag({ from: placed });
      }}
    >
      <GripVertical />
    </span>
  );
  const isLast = step === draft.document.steps.at(-1);
  const menu = (
    <Menu
      label={`More for step ${index + 1}`}
      items={[
        { label: "Move up", icon: ArrowUp, disabled: index === 0, onPick: () => shift(-1) },
        { label: "Move down", icon: ArrowDown, disabled: isLast, onPick: () => shift(1) },
        { label: "Copy", icon: Copy, onPick: copy },
        {
          label: inside ? `Remove, with its ${count(inside, "step")}` : "Remove",
          icon: Trash2,
          onPick: remove,
        },
      ]}
    />
  );
  const badges = (
    <>
      {step.on_error === "continue" && <Badge>Goes on if it fails</Badge>}
      {result && <TestBadge result={result} />}
    </>
  );
  return (
    <Card
      card={card}
      step={step}
      position={`Step ${index + 1}`}
      handle={handle}
      badges={badges}
      actions={menu}
    >
      <StepBody at={index}>
        <CardForm card={card} step={step} at={index} />
        <OnErrorField step={step} />
      </StepBody>
      <TestStep step={step} next={<NextButton after={{ card }} />} />
    </Card>
  );
}
