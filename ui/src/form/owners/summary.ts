import type { Settings } from "../../api/document";
import { count } from "../../lib/text";
import { isGroup, textOf } from "../values";

export function describeRoundRobin({ owners }: Settings, say: (template: string) => string): string {
  if (!Array.isArray(owners)) return say(textOf(owners));
  const away = owners.filter((owner) => isGroup(owner) && owner.active === false).length;
  return `Takes turns among ${count(owners.length - away, "owner")}${away ? `, with ${away} more switched off` : ""}`;
}
