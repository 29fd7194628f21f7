import { useQuery } from "@tanstack/react-query";
import { Plug } from "lucide-react";
import { type ReactNode, Suspense } from "react";
import { Link, Redirect, useSearchParams } from "wouter";

import { connectionsQuery } from "../../../api/connections";
import { ConnectionBadge } from "../../../components/ConnectionBadge";
import { Select } from "../../../components/fields";
import { Page } from "../../../components/Page";
import { Empty, Loaded, Loading } from "../../../components/states";
import { lazyPage } from "../../../lib/lazyPage";
import "./explorer.css";

/** What a tool looks at. The address names its connection under `param`. */
const ORG = {
  type: "salesforce",
  param: "org",
  label: "Org",
  service: "Salesforce",
  none: "No Salesforce org is connected",
  use: "Connect an org to browse its objects, query it, compare permissions and read its audit trail.",
};
const DATABASE = {
  type: "sql",
  param: "db",
  label: "Database",
  service: "SQL",
  none: "No SQL database is connected",
  use: "Connect PostgreSQL, MySQL or SQLite and mirror Salesforce in it. Then you can join its tables here, and chart their totals.",
};

const Objects = lazyPage(() => import("./objects/Objects"), "Objects");
const Query = lazyPage(() => import("./query/Query"), "Query");
const Sql = lazyPage(() => import("./sql/Sql"), "Sql");
const Compare = lazyPage(() => import("./permissions/Compare"), "Compare");
const AuditTrail = lazyPage(() => import("./audit/AuditTrail"), "AuditTrail");

const TOOLS = [
  { key: "objects", label: "Objects", of: ORG, draw: (org: string) => <Objects org={org} /> },
  { key: "query", label: "Query", of: ORG, draw: (org: string) => <Query org={org} /> },
  { key: "sql", label: "SQL", of: DATABASE, draw: (db: string) => <Sql db={db} /> },
  { key: "permissions", label: "Permissions", of: ORG, draw: (org: string) => <Compare org={org} /> },
  { key: "audit-trail", label: "Audit trail", of: ORG, draw: (org: string) => <AuditTrail org={org} /> },
];

export function ExplorerPage({ tool }: { tool?: string }): ReactNode {
  const [params, setParams] = useSearchParams();
  const connections = useQuery(connectionsQuery);
  const ofType = (wanted: string) => connections.data?.filter(({ type }) => type === wanted) ?? [];
  const first = TOOLS.find(({ of }) => ofType(of.type).length > 0) ?? TOOLS[0];
  const shown = tool ? TOOLS.find(({ key }) => key === tool) : first;
  if (!shown) return <Redirect to="/explorer" replace />;

  const { of } = shown;
  const all = ofType(of.type);
  const wanted = params.get(of.param);
  // A link to a connection that is gone must not show another's data.
  const chosen = wanted ? all.find(({ name }) => name === wanted) : all[0];
  const place = new URLSearchParams(
    [...params].filter(([key]) => key === ORG.param || key === DATABASE.param),
  );
  if (chosen) place.set(of.param, chosen.name);

  function switchTo(name: string): void {
    // Names carry over to another org. Ids don't.
    const kept = [...params].filter(([key]) => key === "object" || key === "q");
    setParams([[of.param, name], ...kept]);
  }

  const picker = chosen && all.length > 1 && (
    <Select
      aria-label={of.label}
      options={all.map(({ name }) => ({ value: name, label: name }))}
      value={chosen.name}
      onChange={switchTo}
    />
  );
  return (
    <Page
      title={`${shown.label} · Explorer`}
      heading="Explorer"
      badges={chosen && <ConnectionBadge connection={chosen} />}
      summary={
        chosen && (
          <p className="muted">It shows what the user of “{chosen.name}” may see, and changes nothing.</p>
        )
      }
      actions={picker}
    >
      <nav className="explorer-tools full-width" aria-label="Explorer">
        {TOOLS.map(({ key, label }) => (
          <Link
            key={key}
            href={`/explorer/${key}?${place}`}
            aria-current={key === shown.key ? "page" : undefined}
          >
            {label}
          </Link>
        ))}
      </nav>
      <Loaded query={connections}>
        {() =>
          chosen ? (
            <Suspense key={chosen.name} fallback={<Loading />}>
              {shown.draw(chosen.name)}
            </Suspense>
          ) : (
            <Empty
              icon={Plug}
              title={wanted ? `There is no ${of.service} connection “${wanted}”` : of.none}
              action={
                <Link href="/connections" className="button primary">
                  Go to connections
                </Link>
              }
            >
              {of.use}
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
