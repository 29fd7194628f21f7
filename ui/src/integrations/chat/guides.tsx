import type { Guide } from "../guide";

export const slackGuides: Guide[] = [
  {
    label: "Slack",
    steps: [
      {
        title: "Make an app in your workspace",
        text: (
          <>
            At api.slack.com/apps, choose <b>Create New App</b>, then <b>From scratch</b>. One app can serve
            all your channels.
          </>
        ),
      },
      {
        title: "Add a webhook for the channel",
        text: (
          <>
            Turn on <b>Incoming Webhooks</b>, add a new webhook, and pick the channel. Then copy its URL. Each
            channel needs a connection of its own.
          </>
        ),
        settings: ["webhook_url"],
      },
    ],
  },
];

export const teamsGuides: Guide[] = [
  {
    label: "Microsoft Teams",
    steps: [
      {
        title: "Add a workflow to the channel",
        text: (
          <>
            In Teams, open the channel's menu and choose <b>Workflows</b>. Pick the template{" "}
            <b>Send webhook alerts to a channel</b>, and save it.
          </>
        ),
      },
      {
        title: "Copy the workflow's URL",
        text: "Saving the connection posts a short test message to the channel.",
        settings: ["webhook_url"],
      },
    ],
  },
];
