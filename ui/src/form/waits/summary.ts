import type { Settings } from "../../api/document";
import { describeSchedule, spanInWords } from "../../integrations/schedule/plan";
import { textOf } from "../values";

type Say = (template: string) => string;

export function describeDelay(settings: Settings, say: Say): string {
  const [length, until] = [textOf(settings.for), textOf(settings.until)];
  const first = length ? `For ${say(spanInWords(length))}` : until && `Until ${say(until)}`;
  if (!settings.business_hours) return first;
  return first ? `${first}, then until business hours` : "Until business hours";
}

export function describeDigest(settings: Settings, say: Say): string {
  const count = textOf(settings.count);
  const releases = [describeSchedule(settings), count && `At ${say(count)} entries`];
  return [...releases, say(textOf(settings.entry))].filter(Boolean).join(" · ");
}
