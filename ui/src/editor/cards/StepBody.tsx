import type { ReactNode } from "react";

import { DataPanel } from "../../form/DataPanel";
import { useSources } from "../editing";
import { SampleLine } from "../samples/SampleLine";

interface Props {
  at: number;
  children: ReactNode;
}

/** A form, beside the fields that it can use. */
export function StepBody({ at, children }: Props): ReactNode {
  const sources = useSources();
  return (
    <div className="step-body">
      <div className="card-form">{children}</div>
      <div className="step-side">
        <div>
          <SampleLine />
          <DataPanel {...sources} at={at} />
        </div>
      </div>
    </div>
  );
}
