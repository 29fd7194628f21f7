import { Play, Table2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";

import { Button } from "../../../../components/Button";
import { Checkbox } from "../../../../components/fields";
import { Empty } from "../../../../components/states";
import { Result } from "./Result";
import { SoqlEditor } from "./SoqlEditor";

const STARTER = "SELECT Id, Name, Company, Email, Owner.Name\nFROM Lead\nORDER BY CreatedDate DESC";
/** What was being written outlasts a look at the objects. */
const KEPT = "leadwire-soql";

/** The address holds the query that was run, so Back gives the one before, and a link can be shared. */
export function Query({ org }: { org: string }): ReactNode {
  const [params, setParams] = useSearchParams();
  const query = { soql: params.get("q") ?? "", deleted: params.has("deleted") };
  const address = JSON.stringify(query);
  const written = () => ({
    ...query,
    soql: query.soql || (sessionStorage.getItem(KEPT) ?? STARTER),
    address,
  });
  const [draft, setDraft] = useState(written);
  const [runs, setRuns] = useState(0);
  if (draft.address !== address) setDraft(written());

  function edit(soql: string): void {
    sessionStorage.setItem(KEPT, soql);
    setDraft((now) => ({ ...now, soql }));
  }

  function run(soql: string): void {
    const { deleted } = draft;
    const isSame = soql === query.soql && deleted === query.deleted;
    setParams({ org, q: soql, ...(deleted && { deleted: "1" }) }, { replace: isSame });
    setRuns(runs + 1);
  }

  return (
    <>
      <section className="card soql" aria-label="Query">
        <SoqlEditor org={org} value={draft.soql} onChange={edit} onRun={run} />
        <footer className="card-foot actions">
          <Button look="primary" icon={Play} disabled={!draft.soql.trim()} onClick={() => run(draft.soql)}>
            Run
          </Button>
          <Checkbox
            label="Include the recycle bin"
            checked={draft.deleted}
            onChange={(deleted) => setDraft({ ...draft, deleted })}
          />
          <p className="muted">Ctrl+Enter runs. Ctrl+Space suggests.</p>
        </footer>
      </section>
      {query.soql ? (
        <Result key={`${runs} ${address}`} org={org} query={query} run={runs} />
      ) : (
        <Empty icon={Table2} title="Run a query to see its rows">
          Objects, fields, relationships and picklist values are suggested as you type.
        </Empty>
      )}
    </>
  );
}
