import { useMutation, useQuery } from "@tanstack/react-query";
import { History, House, Inbox, LogOut, Plug, Settings, Zap } from "lucide-react";
import { type ReactNode, Suspense } from "react";
import { Link, useLocation } from "wouter";

import { signOut } from "./api/account";
import { connectionsQuery } from "./api/connections";
import { useInboxCount } from "./api/inbox";
import { Brand } from "./components/Brand";
import { Button } from "./components/Button";
import { CrashBoundary } from "./components/CrashBoundary";
import { ErrorNotice } from "./components/Notice";
import { Loading } from "./components/states";
import { SERVICE_SECTIONS } from "./integrations/sections";

const WORK = [
  { href: "/", label: "Home", Icon: House },
  { href: "/zaps", label: "Zaps", Icon: Zap },
  { href: "/runs", label: "Runs", Icon: History },
  { href: "/inbox", label: "Inbox", Icon: Inbox },
];
const SET_UP = [
  { href: "/connections", label: "Connections", Icon: Plug },
  { href: "/settings", label: "Settings", Icon: Settings },
];

export function Shell({ email, children }: { email: string; children: ReactNode }): ReactNode {
  const [path] = useLocation();
  const section = `/${path.split("/")[1]}`;
  const toFix = useInboxCount();
  const connections = useQuery({ ...connectionsQuery, refetchInterval: false }).data;
  const ofServices = SERVICE_SECTIONS.filter(({ types }) =>
    connections?.some(({ type }) => types.includes(type)),
  );
  // A fresh page load leaves nothing of this session in memory.
  const leave = useMutation({ mutationFn: signOut, onSuccess: () => location.assign("/sign-in") });
  return (
    <div className="shell">
      <a className="skip" href="#main">
        Skip to content
      </a>
      <header className="sidebar">
        <Link href="/" className="home">
          <Brand />
        </Link>
        <nav aria-label="Main">
          {[...WORK, ...ofServices, ...SET_UP].map(({ href, label, Icon }) => (
            <Link key={href} href={href} aria-current={href === section ? "page" : undefined}>
              <Icon />
              {label}
              {href === "/inbox" && toFix > 0 && (
                <span className="nav-count">{toFix > 999 ? "999+" : toFix}</span>
              )}
            </Link>
          ))}
        </nav>
        <div className="account">
          <span className="clip">{email}</span>
          <Button
            look="quiet"
            icon={LogOut}
            label="Sign out"
            busy={leave.isPending}
            onClick={() => leave.mutate()}
          />
        </div>
      </header>
      <main id="main" tabIndex={-1}>
        <ErrorNotice error={leave.error} />
        <CrashBoundary key={path}>
          <Suspense fallback={<Loading />}>{children}</Suspense>
        </CrashBoundary>
      </main>
    </div>
  );
}
