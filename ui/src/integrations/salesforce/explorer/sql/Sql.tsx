import { useQuery } from "@tanstack/react-query";
import { Database as DatabaseIcon, Play, Table2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "wouter";

import { Button } from "../../../../components/Button";
import { Empty, Loaded } from "../../../../components/states";
import { SearchList } from "../../../../form/input/SearchList";
import { matches } from "../parts";
import { type Database, tablesQuery } from "./api";
import { Result } from "./Result";
import { SqlEditor } from "./SqlEditor";
import { allRows, Totals } from "./Totals";
import "./sql.css";

/** What was being written outlasts a look at another tool. */
const KEPT = "leadwire-sql";

export function Sql({ db }: { db: string }): ReactNode {
  return (
    <Loaded query={useQuery(tablesQuery(db))}>
      {(database) =>
        database.tables.length > 0 ? (
          <Workbench db={db} database={database} />
        ) : (
          <Empty
            icon={DatabaseIcon}
            title={`“${db}” has no tables yet`}
            action={
              <Link href="/zaps/new?q=mirror" className="button primary">
                Mirror Salesforce
              </Link>
            }
          >
            A mirror keeps a table for each object that you choose.
          </Empty>
        )
      }
    </Loaded>
  );
}

/** The address holds the query that was run and its chart, so Back gives the one before, and a link can be shared. */
function Workbench({ db, database }: { db: string; database: Database }): ReactNode {
  const [params, setParams] = useSearchParams();
  const shown = params.get("q") ?? "";
  const table = database.tables.find(({ name }) => name === params.get("table"));
  const written = () => ({ shown, sql: shown || (sessionStorage.getItem(KEPT) ?? "") });
  const [draft, setDraft] = useState(written);
  const [runs, setRuns] = useState(0);
  if (draft.shown !== shown) setDraft(written());

  function edit(sql: string): void {
    sessionStorage.setItem(KEPT, sql);
    setDraft((now) => ({ ...now, sql }));
  }

  function run(sql: string, name = table?.name): void {
    if (sql !== shown) setParams({ db, ...(name && { table: name }), q: sql });
    setDraft({ shown, sql });
    setRuns(runs + 1);
  }

  const find = (search: string) =>
    database.tables
      .filter(({ name }) => matches(search, name))
      .map((found) => ({ label: found.name, chosen: found === table, found }));
  return (
    <div className="object-browser sql-browser">
      <div className="card">
        <SearchList
          label="Find a table"
          autoFocus={false}
          find={find}
          onPick={({ found }) => run(allRows(found), found.name)}
        />
      </div>
      <div className="sql-work">
        {table && <Totals key={table.name} database={database} table={table} shown={shown} onRun={run} />}
        <section className="card soql" aria-label="Query">
          <SqlEditor database={database} table={table} value={draft.sql} onChange={edit} onRun={run} />
          <footer className="card-foot actions">
            <Button look="primary" icon={Play} disabled={!draft.sql.trim()} onClick={() => run(draft.sql)}>
              Run
            </Button>
            <p className="muted">{database.dialect}, read-only. Ctrl+Enter runs. Ctrl+Space suggests.</p>
          </footer>
        </section>
        {shown ? (
          <Result key={`${runs} ${shown}`} db={db} sql={shown} run={runs} name={table?.name ?? "query"} />
        ) : (
          <Empty icon={Table2} title="Choose a table, or write a query">
            You can join tables, total them and chart the result. None of it costs a Salesforce API call.
          </Empty>
        )}
      </div>
    </div>
  );
}
