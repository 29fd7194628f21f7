import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";

import { Button } from "../../../../components/Button";
import { ErrorNotice, Notice } from "../../../../components/Notice";
import { Empty, Loading } from "../../../../components/states";
import { count } from "../../../../lib/text";
import { pageOf, Pager, Table } from "../parts";
import { saveCells } from "../query/csv";
import { MOST_ROWS, select, selectQuery } from "./api";
import { Chart } from "./Chart";

interface Props {
  db: string;
  sql: string;
  run: number;
  /** For the file. */
  name: string;
}

export function Result({ db, sql, run, name }: Props): ReactNode {
  const { data, error, refetch } = useQuery(selectQuery(db, sql, run));
  const [page, setPage] = useState(0);
  const download = useMutation({
    async mutationFn() {
      const { columns, rows, truncated } =
        data?.truncated === false ? data : await select(db, sql, MOST_ROWS);
      if (truncated) {
        throw new Error(`A download holds ${count(MOST_ROWS, "row")} at most. Narrow the query with WHERE.`);
      }
      saveCells(
        name,
        columns.map((column) => column.name),
        rows,
      );
    },
  });

  if (error) {
    return (
      <Notice
        tone="bad"
        title="The query did not run"
        actions={<Button onClick={() => void refetch()}>Try again</Button>}
      >
        <pre className="soql-error">{error.message}</pre>
      </Notice>
    );
  }
  if (!data) return <Loading />;
  const { columns, rows, truncated } = data;
  if (rows.length === 0) return <Empty icon={SearchX} title="No rows" />;
  return (
    <>
      <Chart result={data} />
      <ErrorNotice error={download.error} />
      <section className="card" aria-label="Result">
        <header className="card-head">
          <h2 aria-live="polite">
            {truncated && "The first "}
            {count(rows.length, "row")}
          </h2>
          <div className="actions">
            <Button icon={Download} busy={download.isPending} onClick={() => download.mutate()}>
              Download CSV
            </Button>
          </div>
        </header>
        <Table
          key={page}
          label="Rows"
          columns={columns.map((column) => column.name)}
          className="rows-of-query"
        >
          {pageOf(rows, page).map((row, index) => (
            <tr key={index}>
              {row.map((cell, column) => (
                <td key={column} title={cell ?? undefined}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </Table>
        <Pager page={page} total={rows.length} onTurn={setPage} />
      </section>
    </>
  );
}
