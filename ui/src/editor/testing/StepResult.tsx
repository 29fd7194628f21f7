import type { ReactNode } from "react";

import type { StepDocument } from "../../api/document";
import type { TestedStep } from "../../api/samples";
import { Badge } from "../../components/Badge";
import { DataPanel, DataView } from "../../components/DataView";
import { Notice, type Tone } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { useStepSchema } from "../../form/liveSchema";
import { inWords } from "../../form/template/labels";
import { entriesOf } from "../../lib/json";
import { StepResults } from "../../tables/StepResults";

const STATES: Record<TestedStep["status"], [Tone, string]> = {
  succeeded: ["good", "Test passed"],
  would_write: ["good", "Ready to write"],
  filtered: ["warn", "Stops the sample"],
  failed: ["bad", "Test failed"],
  skipped: ["idle", "Not reached"],
};

export function TestBadge({ result }: { result: TestedStep }): ReactNode {
  const [tone, text] = STATES[result.status];
  return <Badge tone={tone}>{text}</Badge>;
}

/** What would be written, under the labels that the step's form has. */
function Values({ step, values }: { step: StepDocument; values: unknown }): ReactNode {
  const settings = useStepSchema(step).properties ?? {};
  const groups = Object.values(settings).filter((setting) => setting["x-dynamic"]);
  const members = groups.flatMap((group) => Object.entries(group.properties ?? {}));
  const labels = new Map([...Object.entries(settings), ...members].map(([key, { title }]) => [key, title]));
  return <DataView value={values} labels={labels} />;
}

/** What a test of one step found. `onFix` leads to the field at fault. */
export function StepResult({
  step,
  result,
  onFix,
}: {
  step: StepDocument;
  result: TestedStep;
  onFix: (field?: string) => void;
}): ReactNode {
  const { status, error, note, missing, would_write: write, output } = result;
  const fix = (
    <button type="button" className="link" onClick={() => onFix(error?.pointer ?? undefined)}>
      {error?.pointer ? "Go to the field" : "Go to the step"}
    </button>
  );
  return (
    <div className="step-result">
      {error && (
        <Notice tone="bad" actions={fix}>
          <Prose text={error.message} />
        </Notice>
      )}
      {note && (
        <p>
          <Prose text={note} />
        </p>
      )}
      {write && (
        <>
          <strong>It would {write.summary.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase())}</strong>
          <Values step={step} values={write.values} />
        </>
      )}
      <StepResults output={output} />
      {status === "succeeded" && step.use !== "paths" && Boolean(entriesOf(output)?.length) && (
        <DataPanel repeated title="It gave" value={output} />
      )}
      {missing.length > 0 && (
        <p className="missing">
          Not in the sample:
          {missing.map((path) => (
            <span key={path} title={path}>
              {inWords(`{{ ${path} }}`, {})}
            </span>
          ))}
        </p>
      )}
    </div>
  );
}
