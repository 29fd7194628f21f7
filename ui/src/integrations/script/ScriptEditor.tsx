import { autocompletion, closeBrackets, type CompletionSource } from "@codemirror/autocomplete";
import { javascript, javascriptLanguage } from "@codemirror/lang-javascript";
import { indentOnInput } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { highlightActiveLine, lineNumbers } from "@codemirror/view";
import { type ReactNode, useEffect, useMemo } from "react";

import { useCodeMirror } from "../../editor/useCodeMirror";

interface Props {
  code: string;
  /** How the script reads each input. */
  inputs: string[];
  problem?: string;
  onChange: (code: string) => void;
}

export function ScriptEditor({ code, inputs, problem, onChange }: Props): ReactNode {
  const offered = inputs.join("\n");
  const extension = useMemo(() => {
    const autocomplete: CompletionSource = (context) => {
      const typed = context.matchBefore(/\binp\w*\.?\w*/);
      const options = offered.split("\n").map((label) => ({ label }));
      return typed && offered ? { from: typed.from, options } : null;
    };
    return [
      javascript(),
      javascriptLanguage.data.of({ autocomplete }),
      autocompletion({ icons: false }),
      closeBrackets(),
      indentOnInput(),
      lintGutter(),
      lineNumbers(),
      highlightActiveLine(),
    ];
  }, [offered]);
  const { host, editor } = useCodeMirror("Script", extension, code, onChange);

  useEffect(() => {
    const view = editor.current!;
    const number = Number(/ on line (\d+)/.exec(problem ?? "")?.[1]);
    const line = number <= view.state.doc.lines ? view.state.doc.line(number) : undefined;
    const marks = line
      ? [{ from: line.from, to: line.to, severity: "error" as const, message: problem! }]
      : [];
    view.dispatch(setDiagnostics(view.state, marks));
  }, [editor, problem, extension]);

  return <div ref={host} />;
}
