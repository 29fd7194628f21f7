import type { ReactNode } from "react";

import { useTitles } from "../../api/catalog";
import { stepWithId } from "../../api/tree";
import type { Misfit } from "../../api/types";
import { Prose } from "../../components/Prose";
import { keyOf } from "../draft/stepKeys";
import { type Place, TRIGGER, useEditing } from "../editing";

export function MisfitList({
  misfits,
  onPick,
}: {
  misfits: Misfit[];
  onPick?: (place: Place) => void;
}): ReactNode {
  const { document } = useEditing().draft;
  const titleOf = useTitles();
  return (
    <ul className="misfits" aria-label="What does not fit">
      {misfits.map(({ step: id, pointer: field, message }, index) => {
        const step = stepWithId(document, id);
        const name = step ? (step.name ?? titleOf(step.use)) : id === "trigger" ? "Trigger" : id;
        const card = step ? keyOf(step) : id === "trigger" && TRIGGER;
        return (
          <li key={index}>
            {onPick && card ? (
              <button type="button" className="link" onClick={() => onPick({ card, field })}>
                {name}
              </button>
            ) : (
              <strong>{name}</strong>
            )}{" "}
            · <Prose text={message} />
          </li>
        );
      })}
    </ul>
  );
}
