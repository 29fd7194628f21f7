import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { oauthQuery } from "../../api/connections";
import { CopyField } from "../../components/CopyField";
import { Loaded } from "../../components/states";
import type { Guide, GuideStep } from "../guide";

type Protocol = "imap" | "smtp";

const SERVER = ["host", "port", "security", "ca_certificate", "authorize_url", "token_url", "scope"];

function RedirectUri(): ReactNode {
  return (
    <Loaded query={useQuery(oauthQuery)}>
      {({ callback_url: url }) => (
        <CopyField
          label="Redirect URI"
          value={url}
          help={
            /^(https:|http:\/\/localhost[:/])/.test(url)
              ? undefined
              : "It must be an https address, or one on localhost. Whoever runs Leadwire sets that with --public-url."
          }
        />
      )}
    </Loaded>
  );
}

function mailbox(protocol: Protocol, text: ReactNode): GuideStep {
  const title = protocol === "imap" ? "Name the mailbox" : "Name the sender";
  return { title, text, settings: ["username", "from"], needs: ["username"] };
}

function anyServer(protocol: Protocol): Guide {
  const reads = protocol === "imap";
  return {
    label: "Any mail server",
    preset: { auth: "password" },
    name: reads ? "email" : "outbox",
    steps: [
      {
        title: "Name the server",
        text: `Your provider lists it under ${protocol.toUpperCase()}, or ${reads ? "incoming" : "outgoing"} mail, with a name like ${protocol}.example.com.`,
        settings: ["host", "security", "port"],
        needs: ["host"],
      },
      { title: "Sign in", settings: ["username", "password", "from"], needs: reads ? ["username"] : [] },
    ],
  };
}

const named = (protocol: Protocol, name: string): string => (protocol === "imap" ? name : `${name}-outbox`);

function withAppPassword(protocol: Protocol, label: string, name: string, text: ReactNode): Guide {
  return {
    label,
    name: named(protocol, name),
    clears: SERVER,
    preset: { auth: "password", host: `${protocol}.${name}.com` },
    steps: [
      { title: "Make an app password", text: <>Your usual password won't work. {text}</> },
      { title: "Sign in with it", settings: ["username", "password", "from"], needs: ["username"] },
    ],
  };
}

function google(protocol: Protocol): Guide {
  return {
    label: "Gmail",
    name: named(protocol, "gmail"),
    clears: SERVER,
    preset: { auth: "google" },
    signsIn: true,
    service: "Google",
    steps: [
      {
        title: "Make a project",
        text: (
          <>
            In the Google Cloud console, make a project and open <b>Google Auth Platform</b>. As the audience,
            choose <b>Internal</b>. If it must be External, publish the app: while it is in Testing, Google
            ends each sign-in after 7 days.
          </>
        ),
      },
      {
        title: "Make a client",
        text: (
          <>
            Under <b>Clients</b>, create a <b>Web application</b> with this redirect URI, and copy its ID and
            secret.
          </>
        ),
        aside: <RedirectUri />,
        settings: ["client_id", "client_secret"],
      },
      mailbox(protocol, "The username is its address. You will sign in to Google with that account."),
    ],
  };
}

function registration(rest: ReactNode, aside?: ReactNode): GuideStep {
  return {
    title: "Register an app",
    text: (
      <>
        In the Microsoft Entra admin center, open <b>App registrations</b> and choose <b>New registration</b>
        {rest}. Its overview page then shows both IDs.
      </>
    ),
    aside,
    settings: ["client_id", "tenant"],
  };
}

const secret: GuideStep = {
  title: "Give it a secret",
  text: (
    <>
      Under <b>Certificates &amp; secrets</b>, add a client secret and copy its <b>Value</b>, not its ID. Note
      when it expires, since you will need a new one by then.
    </>
  ),
  settings: ["client_secret"],
};

function switchedOn(protocol: Protocol): ReactNode {
  return (
    <>
      In the Microsoft 365 admin center, <b>{protocol === "imap" ? "IMAP" : "Authenticated SMTP"}</b> must be
      on among the user's email apps.
    </>
  );
}

function microsoft(protocol: Protocol): Guide {
  return {
    label: "Microsoft 365",
    name: named(protocol, "outlook"),
    clears: SERVER,
    preset: { auth: "microsoft" },
    signsIn: true,
    service: "Microsoft",
    steps: [
      registration(
        <>
          , with this redirect URI for the platform <b>Web</b>
        </>,
        <RedirectUri />,
      ),
      secret,
      {
        title: "Give it permission",
        text: (
          <>
            Under <b>API permissions</b>, add Microsoft Graph's delegated permissions{" "}
            <b>{protocol === "imap" ? "IMAP.AccessAsUser.All" : "SMTP.Send"}</b> and <b>offline_access</b>.
          </>
        ),
      },
      mailbox(
        protocol,
        <>
          The username is its address. For a shared mailbox, you will sign in as someone who has access to it.{" "}
          {switchedOn(protocol)}
        </>,
      ),
    ],
  };
}

function microsoftApp(protocol: Protocol): Guide {
  return {
    label: "Microsoft 365, as an app",
    name: named(protocol, "outlook"),
    clears: SERVER,
    preset: { auth: "microsoft_app" },
    steps: [
      registration(null),
      secret,
      {
        title: "Give it permission",
        text: (
          <>
            Under <b>API permissions</b>, add Office 365 Exchange Online's application permission{" "}
            <b>{protocol === "imap" ? "IMAP.AccessAsApp" : "SMTP.SendAsApp"}</b>, and grant admin consent.
            Your Exchange admin then runs <b>New-ServicePrincipal</b> for the app, and{" "}
            <b>Add-MailboxPermission</b> for the mailbox.
          </>
        ),
      },
      mailbox(protocol, <>The username is its address. {switchedOn(protocol)}</>),
    ],
  };
}

export const mailGuides = (protocol: Protocol): Guide[] => [
  anyServer(protocol),
  google(protocol),
  withAppPassword(
    protocol,
    "Gmail, with an app password",
    "gmail",
    <>
      In your Google Account, turn on <b>2-Step Verification</b>, then search for <b>App passwords</b> and
      make one for Leadwire.
    </>,
  ),
  microsoft(protocol),
  microsoftApp(protocol),
  withAppPassword(
    protocol,
    "Fastmail",
    "fastmail",
    <>
      In Fastmail's settings, open <b>Privacy &amp; Security</b> and make an app password that has access to{" "}
      {protocol.toUpperCase()}.
    </>,
  ),
];
