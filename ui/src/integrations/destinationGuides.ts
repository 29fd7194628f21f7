import type { Guide, GuideStep } from "./guide";

const cluster: GuideStep = { title: "Say where the cluster is", settings: ["url"] };

function signingIn(auth: string, label: string, title: string, settings: string[]): Guide {
  return { label, name: "search", preset: { auth }, steps: [cluster, { title, settings, needs: settings }] };
}

export const searchGuides: Guide[] = [
  signingIn("basic", "User name and password", "Enter the account", ["username", "password"]),
  signingIn("api_key", "Elasticsearch API key", "Make a key in Kibana's Stack Management", ["api_key"]),
  signingIn("bearer", "Bearer token", "Enter the token", ["token"]),
  { label: "No credentials", name: "search", preset: { auth: "none" }, steps: [cluster] },
];

export const splunkGuides: Guide[] = [
  {
    label: "Splunk",
    steps: [
      { title: "Say where the HTTP Event Collector is", settings: ["url"] },
      {
        title: "Make a token for Leadwire",
        text: "Choose the indexes that it may write to. With indexer acknowledgment on, Leadwire waits until each event is indexed.",
        settings: ["token"],
      },
    ],
  },
];

const [BUCKET, KEY] = [
  ["endpoint", "bucket"],
  ["access_key_id", "secret_access_key"],
];

export const archiveGuides: Guide[] = [
  {
    label: "A folder on this server",
    preset: { place: "folder" },
    steps: [
      {
        title: "Make a folder that Leadwire may write in",
        text: "It is on the machine that runs Leadwire, apart from Leadwire's own data.",
        settings: ["folder"],
        needs: ["folder"],
      },
    ],
  },
  {
    label: "Amazon S3, or a service like it",
    preset: { place: "s3" },
    steps: [
      { title: "Say where the bucket is", settings: BUCKET, needs: BUCKET },
      { title: "Make an access key for Leadwire", settings: KEY, needs: KEY },
    ],
  },
];
