import { ChevronDown } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";

import { Badge } from "../../components/Badge";
import { Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { focusSetting } from "../../form/focus";
import { count } from "../../lib/text";
import { isSameCard, type Place, TRIGGER, useEditing } from "../editing";
import { InlineName } from "../InlineName";
import { type PlacedProblem, placeProblems } from "../problems";

interface Props {
  own: Place;
  title: string;
  /** Such as "Trigger", "Step 2" or "Path 1". */
  position: string;
  summary: string | undefined;
  /** The box that takes the title's place while it is open. */
  name?: Parameters<typeof InlineName>[0];
  /** What stands before the title. */
  lead: ReactNode;
  badges: ReactNode;
  actions: ReactNode;
  /** Which problems the form shows by itself. */
  inForm: (problem: PlacedProblem) => unknown;
  children: ReactNode;
}

/** The frame of the trigger, a step or a path: a line when it is folded, and its settings when it is open. */
export function Frame(props: Props): ReactNode {
  const { own, title, position, summary, name, lead, badges, actions, inForm, children } = props;
  const { draft, place, goTo } = useEditing();
  const toggle = useRef<HTMLButtonElement>(null);
  const open = isSameCard(own, place);
  const problems = placeProblems(draft).filter((problem) => isSameCard(own, problem.place));
  const general = problems.filter((problem) => !inForm(problem));

  useEffect(() => {
    if (!open || !place) return undefined;
    // A dialog that leads here first hands the focus back to its button.
    const frame = requestAnimationFrame(() => {
      const section = toggle.current!.closest("section")!;
      if (place.field) focusSetting(section, place.field);
      if (section.contains(document.activeElement) && place.field) return;
      if (!section.contains(document.activeElement)) toggle.current!.focus({ preventScroll: true });
      if (place.card === TRIGGER) return scrollTo(0, 0);
      // As much of the card as fits, and its header in any case.
      for (const part of [section, section.firstElementChild]) part?.scrollIntoView({ block: "nearest" });
    });
    return () => cancelAnimationFrame(frame);
  }, [open, place]);

  return (
    <section className="card step-card" aria-label={`${position}: ${title}`} data-open={open || undefined}>
      <header>
        {lead}
        <div className="step-title">
          <h2>{open && name ? <InlineName {...name} /> : title}</h2>
          <p className="muted clip">
            {position}
            {summary && ` · ${summary}`}
          </p>
        </div>
        <div className="step-badges">
          {problems.length > 0 && <Badge tone="bad">{count(problems.length, "problem")}</Badge>}
          {badges}
        </div>
        {actions}
        <button
          ref={toggle}
          type="button"
          className="step-toggle"
          aria-label={title}
          aria-expanded={open}
          onClick={() => goTo(open ? undefined : own)}
        >
          <ChevronDown />
        </button>
      </header>
      {open && general.length > 0 && (
        <div className="step-notices">
          {general.map(({ message }) => (
            <Notice key={message} tone="bad">
              <Prose text={message} />
            </Notice>
          ))}
        </div>
      )}
      {open && children}
    </section>
  );
}
