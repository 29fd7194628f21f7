import { useMutation } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";

import type { TestedStep } from "../../api/samples";
import { enclosing, placeSteps } from "../../api/tree";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { ErrorNotice } from "../../components/Notice";
import { Loading } from "../../components/states";
import { AppIcon } from "../../integrations/AppIcon";
import { laneTitle, titleOf } from "../catalog";
import { keyOf } from "../draft/stepKeys";
import { useEditing } from "../editing";
import { RealRun } from "./RealRun";
import type { Trial } from "./results";
import { StepResult, TestBadge } from "./StepResult";
import { WrittenBefore } from "./WrittenBefore";

export function TestZapButton(): ReactNode {
  const { tests, sampling } = useEditing();
  const test = useMutation({ mutationFn: () => tests.test() });
  return (
    <>
      <Button icon={FlaskConical} busy={sampling.looking} onClick={() => test.mutate()}>
        Test
      </Button>
      {!test.isIdle && <TestDialog trial={test.data} error={test.error} onClose={test.reset} />}
    </>
  );
}

interface Props {
  trial: Trial | undefined;
  error: Error | null;
  onClose: () => void;
}

function TestDialog({ trial, error, onClose }: Props): ReactNode {
  const { catalog, draft, sampling, tests, goTo } = useEditing();
  const write = useMutation({ mutationFn: () => tests.write({ seen: trial! }) });
  const results = trial?.results;
  const has = (status: TestedStep["status"]): boolean =>
    results?.some((result) => result.status === status) ?? false;
  const writable = has("would_write") && !has("failed") && !write.data;
  const sample = trial?.sample ?? sampling.chosen;
  const on = sample ? `On the sample “${sample.label}”. ` : "";
  return (
    <Dialog
      wide
      title="Test the zap"
      description={`${on}${write.data ? "This time it really writes." : "Nothing is written until you ask."}`}
      closeLabel="Done"
      onClose={onClose}
      status={
        write.data ? (
          <RealRun id={write.data} />
        ) : (
          <>
            <ErrorNotice error={error ?? write.error} />
            {writable && <WrittenBefore />}
          </>
        )
      }
      actions={
        writable && (
          <Button busy={write.isPending} onClick={() => write.mutate()}>
            Write it for real
          </Button>
        )
      }
    >
      {!results && !error && <Loading />}
      {results && (
        <ol className="test-results" aria-label="Steps">
          {results.map((result) => {
            const placed = placeSteps(draft.document).find(({ step }) => step.id === result.id);
            const step = placed?.step ?? { id: result.id, use: result.use };
            const depth = placed ? enclosing(placed).length : 0;
            const fix = (field?: string): void => {
              onClose();
              goTo({ card: keyOf(step), field });
            };
            return (
              <li
                key={result.id}
                data-nested={depth > 0 || undefined}
                style={{ marginLeft: Math.max(depth * 16 - 7, 0) }}
              >
                <div className="row-title">
                  <AppIcon use={result.use} small />
                  <strong>{titleOf(catalog, step)}</strong>
                  {placed?.within && (
                    <span className="muted clip">in “{laneTitle(catalog, placed.within)}”</span>
                  )}
                  <TestBadge result={result} />
                </div>
                <StepResult step={step} result={result} onFix={fix} />
              </li>
            );
          })}
        </ol>
      )}
    </Dialog>
  );
}
