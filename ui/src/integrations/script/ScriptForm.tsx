import "./script.css";

import type { ReactNode } from "react";

import { Button } from "../../components/Button";
import { useStep } from "../../form/context";
import { OutcomeLine } from "../../form/OutcomeLine";
import { entryOf, memberSchema, type Schema } from "../../form/schema";
import { Strays } from "../../form/SchemaForm";
import { Setting } from "../../form/Setting";
import { writePath } from "../../form/template/mapping";
import { isGroup, textOf } from "../../form/values";
import { ScriptEditor } from "./ScriptEditor";

export function ScriptForm(): ReactNode {
  const step = useStep();
  const schema = entryOf(step.catalog, "code.javascript")!.schema as Schema;
  const code = textOf(step.settings.code);
  const names = isGroup(step.settings.inputs) ? Object.keys(step.settings.inputs).filter(Boolean) : [];
  const inputs = names.map((name) => writePath(["inputs", name]));
  const problem = code ? step.problems.find(({ pointer }) => pointer === "/code")?.message : undefined;
  const example = `const text = String(${inputs[0] ?? "inputs.name"} ?? "");\nconsole.log("Got", text);\nreturn { length: text.length };\n`;

  return (
    <div className="form-rows">
      <Setting pointer="/inputs" schema={memberSchema(schema, "inputs")} label="Inputs" />
      <div className="script" data-pointer="/code">
        <div className="form-section-head">
          <strong>Script</strong>
          <span className="muted">
            It reads <code>{inputs[0] ?? "inputs.name"}</code> and ends with <code>return</code>. Test the
            step to see its result and use it in later steps.
          </span>
          {!code && <Button onClick={() => step.set("/code", example)}>Start from an example</Button>}
        </div>
        <div className="code-editor">
          <ScriptEditor
            code={code}
            inputs={inputs}
            problem={problem}
            onChange={(next) => step.set("/code", next || undefined)}
          />
        </div>
        {problem && <OutcomeLine remark={{ tone: "bad", text: problem }} />}
      </div>
      <Strays known={["inputs", "code"]} />
    </div>
  );
}
