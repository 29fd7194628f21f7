import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { oauthQuery } from "../../api/connections";
import { CopyField } from "../../components/CopyField";
import { Loaded } from "../../components/states";
import type { Guide, GuideStep } from "../guide";

function RedirectUrl(): ReactNode {
  return (
    <Loaded query={useQuery(oauthQuery)}>
      {({ callback_url }) => <CopyField label="Redirect URL" value={callback_url} />}
    </Loaded>
  );
}

const address: GuideStep = { title: "Say where the service is", settings: ["base_url", "test_path"] };

function copied(auth: string, label: string, title: string, settings: string[]): Guide {
  return { label, preset: { auth }, steps: [address, { title, settings }] };
}

export const webGuides: Guide[] = [
  copied("bearer", "Bearer token", "Copy a token from the service", ["token"]),
  copied("header", "API key in a header", "Copy a key from the service", ["key_name", "key"]),
  copied("query", "API key in the URL", "Copy a key from the service", ["key_name", "key"]),
  copied("basic", "User name and password", "Enter the account", ["username", "password"]),
  {
    label: "OAuth 2: sign in with a browser",
    preset: { auth: "oauth2" },
    signsIn: true,
    steps: [
      address,
      {
        title: "Register an app with the service",
        text: "Give it this redirect URL, and copy its id and secret.",
        aside: <RedirectUrl />,
        settings: ["client_id", "client_secret"],
      },
      { title: "Copy these from the service's manual", settings: ["authorize_url", "token_url", "scope"] },
    ],
  },
  copied("client_credentials", "OAuth 2: client credentials", "Register an app with the service", [
    "client_id",
    "client_secret",
    "token_url",
    "scope",
  ]),
  { label: "No credentials", preset: { auth: "none" }, steps: [address] },
];
