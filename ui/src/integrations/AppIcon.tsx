import {
  Archive,
  Blocks,
  CalendarClock,
  ChartColumn,
  Cloud,
  Code,
  CornerDownLeft,
  Database,
  Funnel,
  Globe,
  Hash,
  Hourglass,
  Layers,
  type LucideIcon,
  Mail,
  MessagesSquare,
  Repeat,
  ScrollText,
  Search,
  Split,
  Table2,
  Tag,
  UserCheck,
  Users,
  Webhook,
  Workflow,
} from "lucide-react";
import type { ReactNode } from "react";

const LOOKS: Record<string, [LucideIcon, hue: string] | undefined> = {
  analytics: [ChartColumn, "blue"],
  approval: [UserCheck, "green"],
  archive: [Archive, "amber"],
  code: [Code, "grey"],
  delay: [Hourglass, "green"],
  digest: [Layers, "green"],
  email: [Mail, "rose"],
  filter: [Funnel, "amber"],
  http: [Globe, "teal"],
  imap: [Mail, "rose"],
  file: [Table2, "green"],
  lookup: [Table2, "amber"],
  loop: [Repeat, "teal"],
  paths: [Split, "violet"],
  return: [CornerDownLeft, "violet"],
  round_robin: [Users, "amber"],
  salesforce: [Cloud, "blue"],
  schedule: [CalendarClock, "green"],
  search_index: [Search, "teal"],
  set: [Tag, "amber"],
  slack: [Hash, "violet"],
  smtp: [Mail, "rose"],
  splunk: [ScrollText, "green"],
  sql: [Database, "teal"],
  storage: [Database, "amber"],
  sub_zap: [Workflow, "violet"],
  table: [Table2, "green"],
  teams: [MessagesSquare, "blue"],
  webhook: [Webhook, "violet"],
  zap: [Workflow, "violet"],
};

/** The tile for a trigger's or a step's `use`, or for a connection's type. */
export function AppIcon({ use, small }: { use: string; small?: boolean }): ReactNode {
  const [Icon, hue] = LOOKS[use.split(".")[0] ?? ""] ?? [Blocks, "grey"];
  return (
    <span className={`app-icon ${hue}${small ? " small" : ""}`}>
      <Icon />
    </span>
  );
}
