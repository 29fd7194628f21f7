import type { ReactNode } from "react";

import { Badge } from "../../../components/Badge";
import { Notice } from "../../../components/Notice";
import type { Checked, Mail } from "./rule";

interface Props {
  checked: Checked;
  others: Mail[];
}

function Verdict({ values }: { values: Checked["others"] }): ReactNode {
  const found = values.filter((value) => value !== null).length;
  if (values.length === 0)
    return <Notice tone="warn">There is no other recent email to check the rule against.</Notice>;
  return (
    <Notice tone={found === values.length ? "good" : "warn"}>
      It finds a value in {found} of {values.length} other recent {values.length === 1 ? "email" : "emails"}.
      {found > 0 && " Check the values below."}
    </Notice>
  );
}

/** What a rule finds in the sample and in other mail. */
export function Findings({ checked, others }: Props): ReactNode {
  const rows = ["The sample", ...others.map(({ subject }) => subject || "No subject")];
  const values = [checked.value, ...checked.others];
  return (
    <>
      <Verdict values={checked.others} />
      <table className="rule-findings" aria-label="What the rule finds">
        <tbody>
          {rows.map((label, index) => (
            <tr key={index}>
              <th scope="row" className="clip" title={label}>
                {label}
              </th>
              <td>{values[index] ?? <Badge tone="warn">Not found</Badge>}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
