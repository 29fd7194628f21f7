import type { ReactNode } from "react";

import { placeSteps } from "../../api/tree";
import type { Catalog } from "../../api/types";
import { Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { StepContext } from "../context";
import { usePreview } from "../queries";
import { stateOf } from "../state";
import type { StepFormProps } from "../StepForm";
import { RuleGroup } from "./RulesForm";

/** The rules for taking one path, and whether the sample takes it. */
export function PathForm(props: StepFormProps & { at: number; path: number; catalog: Catalog }): ReactNode {
  const { slug, zap, at, path, sample, catalog } = props;
  const { step, pointer } = placeSteps(zap)[at]!;
  const { data, error } = usePreview(slug, props);
  const whole = sample === undefined ? undefined : data?.steps.find(({ index }) => index === at);
  const own = whole?.branches?.[path];
  const state = stateOf(props, {
    catalog,
    settings: step.branches?.[path]?.when ?? {},
    base: `${pointer}/branches/${path}/when`,
    preview: whole && own && { ...whole, ...own, filter: own.filter },
    previewed: data,
  });
  const verdict = state.problems.length === 0 ? own?.filter : undefined;
  const earlier = whole?.branches?.slice(0, path).find(({ taken }) => taken);
  const overtaken = verdict?.passes && !own?.taken && earlier;
  const title = overtaken
    ? `The sample matches, but takes “${earlier.name}” first`
    : verdict?.passes
      ? "The sample matches"
      : verdict?.passes === false
        ? "The sample does not take this path"
        : "It is unclear whether the sample takes this path";
  return (
    <StepContext value={state}>
      <div className="step-form">
        <strong>Take this path if</strong>
        <RuleGroup pointer="" number="" />
        {verdict && (
          <Notice tone={verdict.passes && !overtaken ? "good" : "idle"} title={title}>
            {verdict.why && <Prose text={verdict.why} />}
          </Notice>
        )}
        {error && (
          <Notice tone="warn" title="Results cannot be shown">
            {error.message}
          </Notice>
        )}
        {sample === undefined && (
          <p className="form-row-note">With a sample, you see here whether it takes this path.</p>
        )}
      </div>
    </StepContext>
  );
}
