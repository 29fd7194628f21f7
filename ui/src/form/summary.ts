import type { StepDocument, ZapDocument } from "../api/document";
import type { Catalog, CatalogEntry } from "../api/types";
import { describeSchedule } from "../integrations/schedule/plan";
import { count } from "../lib/text";
import { CALLED, inputsOf } from "./callee";
import { describeRoundRobin } from "./owners/summary";
import { rulesInWords } from "./rules/rules";
import { labelOfChoice, type Schema, titleOf } from "./schema";
import { inWords } from "./template/labels";
import { glimpse, isBlank, isGroup, memberOf, textOf } from "./values";
import { describeDelay, describeDigest } from "./waits/summary";

/** Labels need a call to the connection, and `Lead_Score__c` is near enough as "Lead Score". */
const spaced = (name: string): string => name.replace(/__[a-z]+$/, "").replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");

/** One line that says how a trigger or a step is set up. It never shows a secret. */
export function summarise(
  entry: CatalogEntry | undefined,
  step: StepDocument,
  catalog: Catalog | undefined,
  zap?: ZapDocument,
): string {
  const schema = (entry?.schema ?? {}) as Schema;
  const settings = step.with ?? {};
  const say = (template: string): string => inWords(template, { catalog, zap });
  if (step.use === "sub_zap") return settings.zap ? `Runs “${glimpse(settings.zap)}”` : "";
  if (step.use === CALLED)
    return inputsOf({ trigger: step })
      .map(({ name }) => name)
      .join(", ");
  if (step.use === "paths")
    return `Takes ${settings.take === "all" ? "every" : "the first"} path that matches`;
  if (schema["x-form"] === "rules") return rulesInWords(settings, catalog, say);
  if (step.use === "table.filter") return rulesInWords(settings, catalog, say);
  if (schema["x-form"] === "schedule") return describeSchedule(settings);
  if (step.use === "lookup" && Array.isArray(settings.table))
    return `${say(textOf(settings.value))} in ${count(settings.table.length, "row")}`;
  if (step.use === "code.javascript") return glimpse(textOf(settings.code).trim().split("\n", 1)[0]);
  if (step.use === "delay") return describeDelay(settings, say);
  if (step.use === "round_robin") return describeRoundRobin(settings, say);
  if (step.use === "digest") return describeDigest(settings, say);

  const isTrigger = catalog?.triggers.some(({ key }) => key === step.use);
  const describe = ([key, setting]: [string, Schema]): string => {
    const value = memberOf(settings, key);
    if (isBlank(value) || setting["x-advanced"] || setting["x-secret"] || setting["x-secret-keys"]) return "";
    if (isGroup(value))
      return Object.keys(value)
        .map(setting["x-dynamic"] ? spaced : String)
        .join(", ");
    if (typeof value === "boolean") return value ? titleOf(setting, key) : "";
    const names = Array.isArray(value) && value.map((item) => memberOf(item, "name") ?? item);
    const label = names ? glimpse(names) : labelOfChoice(setting, value);
    const text = isTrigger && !setting["x-template"] ? label : say(label);
    return text && (schema.required?.includes(key) ? text : `${titleOf(setting, key)}: ${text}`);
  };
  return Object.entries(schema.properties ?? {})
    .map(describe)
    .filter(Boolean)
    .join(" · ");
}
