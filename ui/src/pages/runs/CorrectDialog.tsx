import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import type { ZapDocument } from "../../api/document";
import { rerun, runQuery } from "../../api/runs";
import type { Run, RunSummary } from "../../api/types";
import { versionsQuery } from "../../api/zaps";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field } from "../../components/fields";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { Loaded } from "../../components/states";
import { valueAt } from "../../form/values";
import { corrected, type EventValue, settingsOf, valuesRead } from "./eventValues";
import { failedStep, zapOf } from "./fault";

import { runTitle } from "./status";

type Corrections = Record<string, unknown>;

interface Props {
  run: RunSummary;
  onStarted: (id: string) => void;
  onClose: () => void;
}

/** Re-runs a failed run with other values in place of those that its failing step read. */
export function CorrectDialog({ run, onStarted, onClose }: Props): ReactNode {
  const whole = useQuery(runQuery(run.id));
  const versions = useQuery(versionsQuery(run.zap));
  const [set, setSet] = useState<Corrections>({});
  const start = useMutation({
    mutationFn: () => rerun(run.id, { set }),
    onSuccess({ id }) {
      onStarted(id);
      onClose();
    },
  });
  const untouched = Object.keys(set).length === 0;
  return (
    <Dialog
      title={`Correct the event: ${runTitle(run)}`}
      description="Only the re-run sees the correction. The zap and the original event stay as they are."
      onClose={onClose}
      onSubmit={() => untouched || start.mutate()}
      status={<ErrorNotice error={start.error} />}
      actions={
        <Button type="submit" look="primary" disabled={untouched} busy={start.isPending}>
          Correct and re-run
        </Button>
      }
    >
      {run.reason && (
        <Notice tone="idle">
          <Prose text={run.reason} />
        </Notice>
      )}
      <Loaded query={whole}>
        {(data) => (
          <Loaded query={versions}>
            {([live]) => (
              <Values
                run={data}
                zap={live?.document as ZapDocument | undefined}
                onChange={(change) => setSet({ ...set, ...change })}
              />
            )}
          </Loaded>
        )}
      </Loaded>
    </Dialog>
  );
}

function Values(props: { run: Run; zap?: ZapDocument; onChange: (change: Corrections) => void }): ReactNode {
  const { run, zap, onChange } = props;
  const step = failedStep(run);
  const settings = step ? zap && settingsOf(zap, step) : zap?.trigger.with;
  const field = zapOf(run, step) === run.zap && step?.error?.pointer;
  const atFault = field ? valuesRead(valueAt(settings, field), run.trigger) : [];
  const others = valuesRead(settings, run.trigger).filter(
    (value) => !atFault.some(({ pointer }) => pointer === value.pointer),
  );
  const boxes = (values: EventValue[]): ReactNode =>
    values.map((value) => (
      <ValueBox
        key={value.pointer}
        value={value}
        autoFocus={value === (atFault[0] ?? others[0])}
        onChange={(text) => onChange({ [value.pointer]: corrected(value, text) })}
      />
    ));

  if (atFault.length === 0) {
    return (
      <>
        {(field || others.length === 0) && (
          <p>
            The {field ? "field" : "step"} that failed reads nothing from the event, so the fix may belong in
            the zap.
          </p>
        )}
        {boxes(others)}
      </>
    );
  }
  return (
    <>
      {boxes(atFault)}
      {others.length > 0 && (
        <details className="more-values">
          <summary>Other values that this step reads</summary>
          <div className="form">{boxes(others)}</div>
        </details>
      )}
    </>
  );
}

function ValueBox(props: {
  value: EventValue;
  autoFocus: boolean;
  onChange: (text: string) => void;
}): ReactNode {
  const { label, text, found } = props.value;
  // An input would drop the line breaks.
  const Box = text.includes("\n") ? "textarea" : "input";
  return (
    <Field label={label} help={found === undefined && "The event did not have this."}>
      {(control) => (
        <Box
          {...control}
          autoFocus={props.autoFocus}
          defaultValue={text}
          onChange={(event) => props.onChange(event.target.value)}
        />
      )}
    </Field>
  );
}
