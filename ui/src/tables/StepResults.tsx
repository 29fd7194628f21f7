import { type ReactNode, Suspense } from "react";

import { isFile } from "../form/values";
import { entriesOf } from "../lib/json";
import { lazyPage } from "../lib/lazyPage";
import { isTable } from "./table";

const Results = lazyPage(() => import("./Results"), "Results");

export const hasTable = (output: unknown): boolean =>
  entriesOf(output)?.some(([, value]) => isTable(value)) ?? false;

/** Loads the code for tables only for a step that gave a table or a file. */
export function StepResults({ output, run }: { output: unknown; run?: string }): ReactNode {
  if (!hasTable(output) && !entriesOf(output)?.some(([, value]) => isFile(value))) return null;
  return (
    <Suspense>
      <Results output={output} run={run} />
    </Suspense>
  );
}
