import { ChevronRight, Plus, Repeat, Send, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";

import type { Branch } from "../../api/document";
import { allSteps, errorPathOf, type Lane, lanesOf, type Placed } from "../../api/tree";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { inWords } from "../../form/template/labels";
import { count } from "../../lib/text";
import { StepList } from "../cards/StepList";
import { amendCard, amendPaths } from "../cards/steps";
import { laneTitle } from "../catalog";
import { keyOf } from "../draft/stepKeys";
import { useEditing } from "../editing";
import { newFallback, newPath, withPath } from "../paths";
import { placeProblems } from "../problems";
import { PathCard } from "./PathCard";

const ADDERS: Partial<Record<Lane["kind"], string>> = {
  loop: "Add a step to the loop",
  link: "Add a step that sends the link",
  error: "Add a step for when it fails",
};

/** The lists of steps that hang under a step's card. */
export function Lanes({ owner }: { owner: Placed }): ReactNode {
  const { catalog, draft, place } = useEditing();
  const [foldedOver, setFoldedOver] = useState<string>();
  const [card, lanes] = [keyOf(owner.step), lanesOf(owner.step)];
  const inside = allSteps({ steps: [owner.step] })
    .slice(1)
    .map(keyOf);
  // It unfolds when a step comes or goes, which would otherwise happen unseen.
  const folded = foldedOver === inside.join();
  const setFolded = (wanted: boolean): void => setFoldedOver(wanted ? inside.join() : undefined);
  const holds = (at: typeof place): boolean =>
    at !== undefined && (inside.includes(at.card) || (at.card === card && at.path !== undefined));
  if (folded && holds(place)) setFolded(false);
  const problems = placeProblems(draft).filter((problem) => holds(problem.place)).length;

  const list = (lane: Lane): ReactNode => {
    const title = laneTitle(catalog, { owner, lane });
    return (
      <div key={lane.at} className="lane" data-kind={lane.kind}>
        <StepList
          list={owner.pointer + lane.at}
          steps={lane.steps}
          title={title}
          adder={ADDERS[lane.kind] ?? `Add a step to “${title}”`}
        >
          {lane.kind === "path" ? (
            <PathCard owner={owner} path={lanes.indexOf(lane)} />
          ) : (
            <LaneHead owner={owner} lane={lane} />
          )}
        </StepList>
      </div>
    );
  };
  return (
    <div className="lanes">
      {inside.length > 0 && (
        <Folder number={owner.index + 1} folded={folded} holdsOpenCard={holds(place)} onChange={setFolded} />
      )}
      {folded ? (
        <p className="lanes-folded muted">
          {count(inside.length, "step")} hidden
          {problems > 0 && <Badge tone="bad">{count(problems, "problem")}</Badge>}
        </p>
      ) : (
        <>
          {lanes.filter(({ kind }) => kind === "path").map(list)}
          {owner.step.use === "paths" && <PathAdders owner={owner} />}
          {lanes.filter(({ kind }) => kind !== "path").map(list)}
        </>
      )}
    </div>
  );
}

function Folder(props: {
  number: number;
  folded: boolean;
  holdsOpenCard: boolean;
  onChange: (folded: boolean) => void;
}): ReactNode {
  const { goTo } = useEditing();
  return (
    <Button
      look="quiet"
      icon={ChevronRight}
      label={`The steps inside step ${props.number}`}
      aria-expanded={!props.folded}
      onClick={() => {
        if (props.holdsOpenCard) goTo(undefined);
        props.onChange(!props.folded);
      }}
    />
  );
}

function LaneHead({ owner: { step, index }, lane }: { owner: Placed; lane: Lane }): ReactNode {
  const { catalog, draft } = useEditing();
  if (lane.kind !== "error") {
    const isLoop = lane.kind === "loop";
    const over =
      typeof step.with?.over === "string" && inWords(step.with.over, { catalog, zap: draft.document });
    return (
      <p className="lane-head">
        {isLoop ? <Repeat /> : <Send />}
        <strong>{isLoop ? "For each item" : "Send the link"}</strong>
        <span className="muted">
          {isLoop ? over && `of ${over}` : "by mail or chat, before the run waits for the answer"}
        </span>
      </p>
    );
  }
  return (
    <p className="lane-head">
      <TriangleAlert />
      <strong>If step {index + 1} fails</strong>
      <span className="muted">run these, then {errorPathOf(step)?.then === "stop" ? "stop" : "go on"}</span>
      <button
        type="button"
        className="link"
        aria-label={`Remove the steps for when step ${index + 1} fails`}
        onClick={() => draft.change(amendCard(keyOf(step), { on_error: undefined }), "alone")}
      >
        Remove
      </button>
    </p>
  );
}

function PathAdders({ owner: { step, index } }: { owner: Placed }): ReactNode {
  const { draft, goTo } = useEditing();
  const [card, paths] = [keyOf(step), step.branches ?? []];

  function add(path: Branch): void {
    const next = withPath(paths, path);
    draft.change(
      amendPaths(card, () => next),
      "alone",
    );
    goTo({ card, path: next.indexOf(path) });
  }

  return (
    <div className="path-adders">
      <Button
        id={`add-path${card}`}
        look="quiet"
        icon={Plus}
        label={`Add a path to step ${index + 1}`}
        onClick={() => add(newPath(paths))}
      >
        Add a path
      </Button>
      {!paths.some(({ fallback }) => fallback) && (
        <Button look="quiet" icon={Plus} onClick={() => add(newFallback(paths))}>
          Add a path for everything else
        </Button>
      )}
    </div>
  );
}
