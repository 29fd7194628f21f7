import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

import { allSteps } from "../../api/tree";
import { Prose } from "../../components/Prose";
import { AppIcon } from "../../integrations/AppIcon";
import { cardsOf } from "../catalog";
import { keyOf } from "../draft/stepKeys";
import { isSameCard, TRIGGER, useEditing } from "../editing";
import type { PlacedProblem } from "../problems";

/** Things to look at, each of which leads to its card and field. */
export function Findings({
  findings,
  onLeave,
}: {
  findings: PlacedProblem[];
  onLeave: () => void;
}): ReactNode {
  const { catalog, draft, goTo } = useEditing();
  const [{ trigger }, steps] = [draft.document, allSteps(draft.document)];
  const cards = cardsOf(catalog, draft.document);

  function visit({ place, pointer }: PlacedProblem): void {
    onLeave();
    goTo(place);
    const control = pointer === "/name" ? "h1 input" : "#add-step";
    if (!place) requestAnimationFrame(() => document.querySelector<HTMLElement>(control)?.focus());
  }

  return (
    <div className="connection-types">
      {findings.map((finding, index) => {
        const card = finding.place?.card;
        const step = card === TRIGGER ? trigger : steps.find((one) => keyOf(one) === card);
        return (
          <button key={index} type="button" onClick={() => visit(finding)}>
            <AppIcon use={step?.use ?? ""} />
            <span className="row-main">
              <strong>
                {cards.find(({ place }) => isSameCard(place, finding.place))?.title ?? "The zap"}
              </strong>
              <span className="muted">
                <Prose text={finding.message} />
              </span>
            </span>
            <ChevronRight className="muted" />
          </button>
        );
      })}
    </div>
  );
}
