import { acceptCompletion } from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { type ReactNode, useMemo } from "react";

import { useCodeMirror } from "../../../editor/useCodeMirror";
import { useStable } from "../../../form/useStable";

const list = EditorView.theme({
  ".cm-content": { padding: "12px 10px", minHeight: "110px" },
  ".cm-tooltip.cm-tooltip-autocomplete": { borderRadius: "var(--radius)", overflow: "hidden" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", maxHeight: "16em" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 10px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--accent-soft)",
    color: "var(--text)",
  },
  ".cm-completionDetail": {
    color: "var(--muted)",
    fontFamily: "var(--sans)",
    fontStyle: "normal",
    marginLeft: "12px",
  },
  ".cm-completionMatchedText": { fontWeight: "700", textDecoration: "none" },
});

// A list that scrolls must be able to take the focus, and CodeMirror has no option for that.
const focusableList = EditorView.updateListener.of(({ view }) =>
  view.dom.querySelector("[role=listbox]")?.setAttribute("tabindex", "0"),
);

export interface Editing {
  value: string;
  onChange: (text: string) => void;
  /** With the text, since `value` may be a keystroke behind. */
  onRun: (text: string) => void;
}

/** `language` brings the colours and the suggestions. */
export function QueryEditor(props: Editing & { label: string; language: Extension }): ReactNode {
  const { label, language, value, onChange, onRun } = props;
  const run = useStable(onRun);
  const extensions = useMemo(() => {
    const runKey = { key: "Mod-Enter", run: ({ state }: EditorView) => (run(state.doc.toString()), true) };
    const keys = Prec.highest(keymap.of([runKey, { key: "Tab", run: acceptCompletion }]));
    return [language, list, focusableList, keys];
  }, [language, run]);
  const { host } = useCodeMirror(label, extensions, value, onChange);
  return (
    <div className="code-editor">
      <div ref={host} />
    </div>
  );
}
