import { ChevronRight, Flag, Hand, type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import type { Group } from "../../api/inbox";
import type { Tone } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { Time } from "../../components/Time";
import { count } from "../../lib/text";

export const KINDS = {
  failed: { tone: "bad", icon: X, verb: "Fix" },
  held: { tone: "warn", icon: Hand, verb: "Decide" },
  flagged: { tone: "warn", icon: Flag, verb: "Check" },
} as const;

const HOLD_VERBS: Partial<Record<NonNullable<Group["hold"]>, string>> = {
  ceiling: "Review",
  connection: "Reconnect",
  flood: "Review",
  paused: "Resume",
};

/** "43 leads" */
export function sizeOf(group: Group): string {
  // A noun comes from an outside system, and only the regular ones can be put in the plural.
  const regular = group.noun && !/([sxyz]|[cs]h)$/.test(group.noun);
  return count(group.count, regular ? group.noun! : "run");
}

export function GroupRow({ group }: { group: Group }): ReactNode {
  const { tone, icon, verb } = KINDS[group.kind];
  return (
    <ConcernRow
      tone={tone}
      icon={icon}
      href={`/inbox/${group.cause}`}
      title={`${sizeOf(group)}: ${group.title}`}
      verb={(group.hold && HOLD_VERBS[group.hold]) ?? verb}
    >
      {group.zap_name} · {group.kind} <Time at={group.newest_at} />
    </ConcernRow>
  );
}

interface ConcernProps {
  tone: Tone;
  icon: LucideIcon;
  href: string;
  title: string;
  /** What is to be done where the row leads. */
  verb: string;
  children: ReactNode;
}

export function ConcernRow({ tone, icon: Icon, href, title, verb, children }: ConcernProps): ReactNode {
  return (
    <li className="concern-row">
      <span className={`marker ${tone}`}>
        <Icon />
      </span>
      <div className="row-main">
        <Link href={href} className="row-link">
          <Prose text={title} />
        </Link>
        <p className="why muted">{children}</p>
      </div>
      <span className="verb" aria-hidden>
        <span>{verb}</span>
        <ChevronRight />
      </span>
    </li>
  );
}
