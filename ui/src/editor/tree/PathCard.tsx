import { ArrowDown, ArrowUp, Copy, Trash2 } from "lucide-react";
import type { ReactNode } from "react";

import type { Branch } from "../../api/document";
import { allSteps, type Placed } from "../../api/tree";
import { Badge } from "../../components/Badge";
import { CrashBoundary } from "../../components/CrashBoundary";
import { Menu } from "../../components/Menu";
import { PathForm } from "../../form/rules/PathForm";
import { rulesInWords } from "../../form/rules/rules";
import { inWords } from "../../form/template/labels";
import { count } from "../../lib/text";
import { useArranging } from "../cards/arranging";
import { NextButton } from "../cards/Card";
import { copiesOf } from "../cards/copies";
import { Frame } from "../cards/Frame";
import { StepBody } from "../cards/StepBody";
import { amendPath, amendPaths } from "../cards/steps";
import { keyOf } from "../draft/stepKeys";
import { useEditing, useSources } from "../editing";
import { freePathName, letterOf, pathTitle } from "../paths";

/** The head of a path: its name, and the rules for taking it. */
export function PathCard({ owner: { step, index }, path }: { owner: Placed; path: number }): ReactNode {
  const { zap, catalog, draft, outlook, place, goTo } = useEditing();
  const sources = useSources();
  const { say } = useArranging();
  const [card, paths] = [keyOf(step), step.branches!];
  const branch = paths[path]!;
  const { name = "", when, fallback, steps = [] } = branch;
  const [title, position] = [pathTitle(paths, path), `Path ${letterOf(path)} of step ${index + 1}`];
  const rules = rulesInWords(when, catalog, (text) => inWords(text, { catalog, zap: draft.document }));
  const inside = allSteps({ steps }).length;
  // The fallback stays last.
  const canSwapWith = (other: number): boolean => other in paths && !paths[Math.max(path, other)]!.fallback;

  function arrange(next: Branch[], open = place?.card === card ? paths[place.path ?? -1] : undefined): void {
    draft.change(
      amendPaths(card, () => next),
      "alone",
    );
    if (open) goTo(next.includes(open) ? { card, path: next.indexOf(open) } : undefined);
  }

  function swapWith(other: number): void {
    arrange(paths.with(other, branch).with(path, paths[other]!));
    say(`“${title}” is now path ${other + 1} of ${paths.length}.`);
  }

  function copy(): void {
    const twin = {
      ...branch,
      name: freePathName(paths, (attempt) => `${title} (copy${attempt > 1 ? ` ${attempt}` : ""})`),
      steps: copiesOf(steps, draft.document),
    };
    arrange(paths.toSpliced(path + 1, 0, twin), twin);
  }

  function remove(): void {
    arrange(paths.toSpliced(path, 1));
    document.getElementById(`add-path${card}`)?.focus({ preventScroll: true });
  }

  const menu = (
    <Menu
      label={`More for ${title}`}
      items={[
        {
          label: "Move up",
          icon: ArrowUp,
          disabled: !canSwapWith(path - 1),
          onPick: () => swapWith(path - 1),
        },
        {
          label: "Move down",
          icon: ArrowDown,
          disabled: !canSwapWith(path + 1),
          onPick: () => swapWith(path + 1),
        },
        { label: "Copy", icon: Copy, disabled: fallback, onPick: copy },
        {
          label: inside ? `Remove, with its ${count(inside, "step")}` : "Remove",
          icon: Trash2,
          onPick: remove,
        },
      ]}
    />
  );
  return (
    <Frame
      own={{ card, path }}
      title={title}
      position={position}
      summary={fallback ? "If no other path matches" : rules ? `If ${rules}` : "No rules yet"}
      name={{
        label: "Path name",
        value: name,
        placeholder: "Name this path",
        onChange: (text) => draft.change(amendPath(card, path, { name: text })),
      }}
      lead={<span className="path-letter">{letterOf(path)}</span>}
      badges={outlook.taken(step).includes(name) && <Badge tone="good">The sample goes here</Badge>}
      actions={menu}
      inForm={({ pointer }) =>
        pointer.endsWith("/steps") || (!fallback && /\/when\/(all|any)\/\d/.test(pointer))
      }
    >
      {!fallback && (
        <StepBody at={index}>
          <CrashBoundary>
            <PathForm
              {...sources}
              slug={zap.slug}
              at={index}
              path={path}
              catalog={catalog}
              focus={place?.field}
              onChange={(next) => draft.change(amendPath(card, path, { when: next }))}
            />
          </CrashBoundary>
        </StepBody>
      )}
      <footer className="actions">
        <span className="muted">
          {fallback
            ? "It has no rules: it takes whatever no other path does."
            : step.with?.take === "all"
              ? "Every path that matches is taken, from the top down."
              : "Only the first path that matches is taken."}
        </span>
        <NextButton after={{ card, path }} />
      </footer>
    </Frame>
  );
}
