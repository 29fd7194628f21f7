import { useQuery } from "@tanstack/react-query";
import { Compass } from "lucide-react";
import { Activity, type ReactNode, Suspense, useState } from "react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";

import { sessionQuery } from "./api/account";
import { Page } from "./components/Page";
import { Empty, Loaded } from "./components/states";
import { lazyPage } from "./lib/lazyPage";
import { SetupPage } from "./pages/auth/SetupPage";
import { SignInPage } from "./pages/auth/SignInPage";
import { Shell } from "./Shell";

const ApprovalPage = lazyPage(() => import("./pages/approval/ApprovalPage"), "ApprovalPage");
const CausePage = lazyPage(() => import("./pages/inbox/CausePage"), "CausePage");
const ConnectionsPage = lazyPage(() => import("./pages/connections/ConnectionsPage"), "ConnectionsPage");
const ExplorerPage = lazyPage(
  () => import("./integrations/salesforce/explorer/ExplorerPage"),
  "ExplorerPage",
);
const GalleryPage = lazyPage(() => import("./gallery/GalleryPage"), "GalleryPage");
const HomePage = lazyPage(() => import("./pages/home/HomePage"), "HomePage");
const InboxPage = lazyPage(() => import("./pages/inbox/InboxPage"), "InboxPage");
const RunPage = lazyPage(() => import("./pages/runs/RunPage"), "RunPage");
const RunsPage = lazyPage(() => import("./pages/runs/RunsPage"), "RunsPage");
const SettingsPage = lazyPage(() => import("./pages/settings/SettingsPage"), "SettingsPage");
const ZapPage = lazyPage(() => import("./pages/zaps/ZapPage"), "ZapPage");
const ZapsPage = lazyPage(() => import("./pages/zaps/ZapsPage"), "ZapsPage");

export function App(): ReactNode {
  const [path] = useLocation();
  if (path !== "/approve") return <Dashboard />;
  return (
    <Suspense>
      <ApprovalPage />
    </Suspense>
  );
}

function Dashboard(): ReactNode {
  const session = useQuery(sessionQuery);
  const [lastEmail, setLastEmail] = useState<string>();
  const email = session.data?.user?.email;
  if (email && email !== lastEmail) setLastEmail(email);

  if (!session.data) {
    return (
      <main className="door">
        <Loaded query={session}>{() => null}</Loaded>
      </main>
    );
  }
  return (
    <>
      {!email && (session.data.setup_needed ? <SetupPage /> : <SignInPage />)}
      {/* When a session ends the pages are only hidden, so signing in again finds unsaved edits intact. */}
      {lastEmail && (
        <Activity mode={email ? "visible" : "hidden"}>
          <Shell email={lastEmail}>
            <Pages />
          </Shell>
        </Activity>
      )}
    </>
  );
}

function Pages(): ReactNode {
  const [path] = useLocation();
  if (["/sign-in", "/setup"].includes(path)) return <Redirect to="/" replace />;
  return (
    <Switch>
      <Route path="/" component={HomePage} />
      <Route path="/inbox" component={InboxPage} />
      <Route path="/inbox/:cause">{({ cause }) => <CausePage key={cause} cause={cause} />}</Route>
      <Route path="/zaps" component={ZapsPage} />
      <Route path="/zaps/new" component={GalleryPage} />
      <Route path="/zaps/:slug">{({ slug }) => <ZapPage key={slug} slug={slug} />}</Route>
      <Route path="/runs" component={RunsPage} />
      <Route path="/runs/:id">{({ id }) => <RunPage key={id} id={id} />}</Route>
      <Route path="/explorer/:tool?">{({ tool }) => <ExplorerPage tool={tool} />}</Route>
      <Route path="/connections" component={ConnectionsPage} />
      <Route path="/settings" component={SettingsPage} />
      <Route>
        <Page title="Page not found">
          <Empty icon={Compass} title="There is no page at this address">
            <Link href="/zaps">Go to your zaps</Link>
          </Empty>
        </Page>
      </Route>
    </Switch>
  );
}
