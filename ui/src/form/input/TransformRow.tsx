import { X } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";

import { Button } from "../../components/Button";
import { useStep } from "../context";
import { transformTitle } from "../template/labels";
import { type Applied, type Argument, FALLBACK, NOTHING, type Path } from "../template/mapping";
import { isNothing, ParamControl } from "./ParamControl";

interface Props {
  applied: Applied;
  autoFocus: boolean;
  /** Undefined removes it. */
  onChange: (applied: Applied | undefined) => void;
  onWantField: (take: (path: Path) => void) => void;
}

/** One transform of a pill, or its fallback, with its parameters. */
export function TransformRow({ applied, autoFocus, onChange, onWantField }: Props): ReactNode {
  const step = useStep();
  const fallback = applied.name === FALLBACK;
  const title = transformTitle(applied.name, step);
  const params = step.catalog.transforms.find(({ name }) => name === applied.name)?.params ?? [];

  function setArgument(index: number, arg: Argument): void {
    const args = params.map((_, at) => (at === index ? arg : (applied.args[at] ?? NOTHING)));
    onChange({ ...applied, args: args.slice(0, args.findLastIndex((kept) => !isNothing(kept)) + 1) });
  }

  function remove({ currentTarget }: MouseEvent): void {
    currentTarget.closest<HTMLElement>("[role=dialog]")?.focus();
    onChange(undefined);
  }

  return (
    <div className="transform" role="group" aria-label={fallback ? "Fallback" : title}>
      <span>{title}</span>
      <Button
        look="quiet"
        icon={X}
        label={fallback ? "Remove the fallback" : `Remove ${title}`}
        onClick={remove}
      />
      {params.map((param, index) => (
        <div key={param.name} className="transform-param">
          {!fallback && <span className="muted">{param.title}</span>}
          <ParamControl
            param={param}
            arg={applied.args[index] ?? NOTHING}
            label={fallback ? title : param.title}
            isFallback={fallback}
            autoFocus={autoFocus && index === 0}
            onChange={(arg) => setArgument(index, arg)}
            onWantField={onWantField}
          />
        </div>
      ))}
    </div>
  );
}
