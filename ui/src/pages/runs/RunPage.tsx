import { useQuery } from "@tanstack/react-query";
import { Ban, Pencil, RotateCw, Zap } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";

import { cancelRun, isFinished, runQuery } from "../../api/runs";
import type { Run } from "../../api/types";
import { Button } from "../../components/Button";
import { DataPanel } from "../../components/DataView";
import { ConfirmDialog } from "../../components/Dialog";
import { Notice } from "../../components/Notice";
import { Page } from "../../components/Page";
import { Loaded } from "../../components/states";
import { Time } from "../../components/Time";
import { labelOfKeys } from "../../form/template/labels";
import { pointerKeys } from "../../lib/json";
import { duration } from "../../lib/text";
import { Change } from "./Change";
import { CorrectDialog } from "./CorrectDialog";
import { RerunDialog } from "./RerunDialog";
import { RunNotices } from "./RunNotices";
import { RunBadge, RunMarks, runTitle } from "./status";
import { Stage } from "./StepCard";
import { Timeline } from "./Timeline";
import { treeOf } from "./tree";

export function RunPage({ id }: { id: string }): ReactNode {
  const query = useQuery(runQuery(id));
  const { data } = query;
  return (
    <Page
      title={data ? runTitle(data) : "Run"}
      parent={{ href: "/runs", label: "Runs" }}
      badges={
        data && (
          <>
            <output aria-label="Status">
              <RunBadge run={data} />
            </output>
            <RunMarks run={data} />
          </>
        )
      }
      summary={data && <Facts run={data} />}
      actions={data && <Actions run={data} />}
    >
      <Loaded query={query}>
        {(run) => (
          <>
            <RunNotices run={run} />
            <ol className="timeline">
              <Stage title="Event" tone="info" icon={Zap}>
                {run.corrections.length > 0 && <Corrections run={run} />}
                <DataPanel
                  title={run.corrections.length > 0 ? "As corrected" : "Received"}
                  value={run.trigger}
                />
              </Stage>
              <Timeline run={run} reached={treeOf(run.steps)} />
            </ol>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Facts({ run }: { run: Run }): ReactNode {
  return (
    <p className="facts">
      <Link href={`/zaps/${run.zap}`}>{run.zap_name}</Link>
      <span>{run.kind === "test" ? "A test of the draft" : `Version ${run.version}`}</span>
      <Time at={run.created_at} exact />
      {run.finished_at && (
        <span>Took {duration(Date.parse(run.finished_at) - Date.parse(run.created_at))}</span>
      )}
      {run.rerun_of ? (
        <Link href={`/runs/${run.rerun_of}`}>Re-run of an earlier run</Link>
      ) : (
        run.kind === "manual" && <span>Started by hand</span>
      )}
    </p>
  );
}

function Corrections({ run }: { run: Run }): ReactNode {
  return (
    <Notice tone="info" title="This event was corrected by hand">
      {run.corrections.map(({ pointer, before, after }) => (
        <div key={pointer} className="change">
          <span className="key">{labelOfKeys(pointerKeys(pointer))}</span>
          <Change before={before} after={after} />
        </div>
      ))}
    </Notice>
  );
}

function Actions({ run }: { run: Run }): ReactNode {
  const [dialog, setDialog] = useState<"rerun" | "correct" | "cancel">();
  const [, navigate] = useLocation();
  const repeatable = isFinished(run.status) && !run.rerun_as && run.kind !== "test";
  const close = (): void => setDialog(undefined);
  return (
    <>
      {!isFinished(run.status) && (
        <Button icon={Ban} onClick={() => setDialog("cancel")}>
          Cancel run
        </Button>
      )}
      {repeatable && run.status === "failed" && (
        <Button icon={Pencil} onClick={() => setDialog("correct")}>
          Correct the event
        </Button>
      )}
      {repeatable && (
        <Button
          look={run.status === "failed" ? "primary" : "plain"}
          icon={RotateCw}
          onClick={() => setDialog("rerun")}
        >
          Re-run
        </Button>
      )}
      {dialog === "rerun" && <RerunDialog run={run} onClose={close} />}
      {dialog === "correct" && (
        <CorrectDialog run={run} onStarted={(id) => navigate(`/runs/${id}`)} onClose={close} />
      )}
      {dialog === "cancel" && (
        <ConfirmDialog
          title="Cancel this run?"
          verb="Cancel run"
          closeLabel="Keep it"
          action={() => cancelRun(run.id)}
          onClose={close}
        >
          What it has already done stays done. You can re-run it later.
        </ConfirmDialog>
      )}
    </>
  );
}
