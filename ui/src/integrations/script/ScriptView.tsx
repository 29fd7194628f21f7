import "./script.css";

import type { ReactNode } from "react";

import type { Step } from "../../api/types";
import { DataPanel } from "../../components/DataView";
import { isGroup } from "../../form/values";

export function ScriptView({ step: { output } }: { step: Step }): ReactNode {
  if (!isGroup(output) || !Array.isArray(output.logs)) return null;
  return (
    <>
      <DataPanel title="It returned" value={output.result} />
      {output.logs.length > 0 && (
        <section className="data" aria-label="It logged">
          <header>
            <h3>It logged</h3>
          </header>
          <pre className="script-log">{output.logs.join("\n")}</pre>
        </section>
      )}
    </>
  );
}
