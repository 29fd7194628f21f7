import { Download } from "lucide-react";
import type { ReactNode } from "react";

import { isFile, textOf } from "../form/values";
import { entriesOf } from "../lib/json";
import { humanize } from "../lib/text";
import { isTable } from "./table";
import { TableView } from "./TableView";
import "./tables.css";

/** The tables and files in a step's output. Those of a `run` can be paged through and downloaded. */
export function Results({ output, run }: { output: unknown; run?: string }): ReactNode {
  return entriesOf(output)?.map(([key, value]) => {
    // Only the main table is worth showing when it is empty.
    if (isTable(value) && (key === "table" || value.row_count > 0))
      return <TableView key={key + value.table_id} title={humanize(key)} table={value} run={run} />;
    return (
      run &&
      isFile(value) && (
        <p key={key}>
          <a
            className="button plain"
            href={`/api/v1/runs/${run}/files/${encodeURIComponent(textOf(value.file))}`}
            download
          >
            <Download />
            Download {textOf(value.name)}
          </a>
        </p>
      )
    );
  });
}
