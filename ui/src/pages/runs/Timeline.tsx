import { type LucideIcon, Send, Split, TriangleAlert, Workflow } from "lucide-react";
import type { ReactNode } from "react";

import type { Run } from "../../api/types";
import { memberOf, textOf } from "../../form/values";
import { Rounds } from "./Rounds";
import { StepCard } from "./StepCard";
import { grouped, ON_ERROR, type Reached } from "./tree";

interface Props {
  run: Run;
  reached: Reached[];
}

/** The items of a timeline: steps, each above the paths, rounds or sub-zap that it led to. */
export function Timeline({ run, reached }: Props): ReactNode {
  return reached.map(({ step, inside }) => {
    const own = inside.filter((one) => !one.step.branch);
    const branches = new Map(grouped(inside, ({ branch }) => branch));
    const taken = step.use === "paths" ? memberOf(step.output, "taken") : undefined;
    // A path that has no steps was taken all the same.
    const paths = new Set([...(Array.isArray(taken) ? taken.map(textOf) : []), ...branches.keys()]);
    const lane = (kind: string, icon: LucideIcon, title: string, steps: Reached[] = []): ReactNode => (
      <Lane key={kind + title} kind={kind} icon={icon} title={title} run={run} reached={steps} />
    );
    return (
      <StepCard key={step.place} step={step} run={run.id}>
        {step.use === "loop" && <Rounds run={run} loop={step} reached={own} />}
        {step.use === "approval" && own.length > 0 && lane("link", Send, "Sending the link", own)}
        {step.use === "sub_zap" &&
          own.length > 0 &&
          lane("path", Workflow, `In the zap “${textOf(memberOf(step.input, "zap"))}”`, own)}
        {[...paths].map((name) => name && name !== ON_ERROR && lane("path", Split, name, branches.get(name)))}
        {branches.has(ON_ERROR) && lane("error", TriangleAlert, "Because it failed", branches.get(ON_ERROR))}
      </StepCard>
    );
  });
}

function Lane(props: Props & { kind: string; icon: LucideIcon; title: string }): ReactNode {
  const { kind, icon: Icon, title, run, reached } = props;
  return (
    <div className="lane" data-kind={kind} role="group" aria-label={title}>
      <p className="lane-head">
        <Icon />
        <strong>{title}</strong>
        {reached.length === 0 && <span className="muted">No step ran here.</span>}
      </p>
      {reached.length > 0 && (
        <ol className="timeline">
          <Timeline run={run} reached={reached} />
        </ol>
      )}
    </div>
  );
}
