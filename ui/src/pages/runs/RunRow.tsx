import type { ReactNode } from "react";
import { Link } from "wouter";

import type { RunSummary } from "../../api/types";
import { Badge } from "../../components/Badge";
import { Prose } from "../../components/Prose";
import { Time } from "../../components/Time";
import { Headway } from "./Headway";
import { RunBadge, RunMarks, runTitle, toneOf } from "./status";

export function RunRow({ run }: { run: RunSummary }): ReactNode {
  const why = run.reason ?? run.flag;
  return (
    <li className="run-row">
      <span>
        <RunBadge run={run} />
      </span>
      <div className="row-main">
        <div className="row-title">
          <Link href={`/runs/${run.id}`} className="row-link clip">
            {runTitle(run)}
          </Link>
          {run.rerun_of && <Badge>Re-run</Badge>}
          <RunMarks run={run} />
        </div>
        {why && (
          <p className={toneOf(run) === "bad" ? "why bad-text" : "why muted"}>
            <Prose text={why} />
          </p>
        )}
        {run.progress && <Headway progress={run.progress} />}
      </div>
      <span className="muted clip">{run.zap_name}</span>
      <span className="row-side">
        <Time at={run.created_at} />
      </span>
    </li>
  );
}
