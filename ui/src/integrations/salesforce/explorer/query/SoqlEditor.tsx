import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type ReactNode, useMemo } from "react";

import { type Editing, QueryEditor } from "../QueryEditor";
import { spotAt } from "./context";
import { suggestions } from "./suggestions";

const KEYWORD =
  /^(SELECT|FROM|WHERE|AND|OR|NOT|IN|LIKE|INCLUDES|EXCLUDES|(GROUP|ORDER)\s+BY|HAVING|ASC|DESC|NULLS\s+(FIRST|LAST)|LIMIT|OFFSET)\b/i;

const soql = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^'(\\.|[^'\\])*'?/)) return "string";
    if (stream.match(KEYWORD)) return "keyword";
    if (stream.match(/^(\d[\w.:+-]*|(true|false|null)\b)/i)) return "number";
    if (!stream.match(/^[\w.]+/)) stream.next();
    return null;
  },
});

function source(org: string): CompletionSource {
  return async ({ state, pos, explicit }) => {
    const spot = spotAt(state.doc.toString(), pos);
    // Unasked, a list after each space would take the Enter that was meant for a new line.
    const isDue = spot.from < pos || spot.path.length > 0 || spot.inText;
    if (!explicit && !isDue) return null;
    // An org that does not answer says so when the query is run.
    const options = await suggestions(org, spot, state.sliceDoc(pos, pos + 1)).catch(() => []);
    return { from: spot.from, options, validFor: spot.inText ? /^[^']*$/ : /^\w*$/ };
  };
}

function language(org: string): Extension {
  return [
    soql,
    autocompletion({
      override: [source(org)],
      icons: false,
      activateOnCompletion: ({ label }) => label.endsWith("."),
    }),
  ];
}

export function SoqlEditor({ org, ...editing }: Editing & { org: string }): ReactNode {
  return <QueryEditor label="SOQL" language={useMemo(() => language(org), [org])} {...editing} />;
}
