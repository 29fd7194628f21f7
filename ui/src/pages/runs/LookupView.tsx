import type { ReactNode } from "react";

import type { Step } from "../../api/types";
import { DataView } from "../../components/DataView";
import { glimpse, isBlank, isGroup, memberOf } from "../../form/values";

export function LookupView({ step: { input, output } }: { step: Step }): ReactNode {
  if (!isGroup(output) || !("found" in output)) return null;
  const sought = memberOf(input, "value");
  const what = isBlank(sought) ? "an empty value" : `“${glimpse(sought)}”`;
  const hasColumns = isGroup(output.row) && Object.keys(output.row).length > 0;
  return (
    <>
      <p>
        {output.found
          ? `For ${what}, it took the row “${glimpse(output.matched)}”.`
          : `No row matches ${what}.`}
      </p>
      <DataView value={hasColumns ? output.row : { [output.found ? "Value" : "Fallback"]: output.value }} />
    </>
  );
}
