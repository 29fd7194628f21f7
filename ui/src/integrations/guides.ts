import { slackGuides, teamsGuides } from "./chat/guides";
import { archiveGuides, searchGuides, splunkGuides } from "./destinationGuides";
import { mailGuides } from "./email/guides";
import type { Guide } from "./guide";
import { salesforceGuides } from "./salesforce/guides";
import { sqlGuides } from "./sql/guides";
import { webGuides } from "./web/guides";

/** By connection type. A type without one gets a plain form. */
export const GUIDES: Record<string, Guide[] | undefined> = {
  imap: mailGuides("imap"),
  smtp: mailGuides("smtp"),
  salesforce: salesforceGuides,
  slack: slackGuides,
  sql: sqlGuides,
  teams: teamsGuides,
  http: webGuides,
  search_index: searchGuides,
  splunk: splunkGuides,
  archive: archiveGuides,
};
