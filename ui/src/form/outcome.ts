import type { Tone } from "../components/Notice";
import { isTable, sizeOf } from "../tables/table";
import type { StepState } from "./context";
import { choicesOf, type Schema } from "./schema";
import { inWords, labelOfPath } from "./template/labels";
import { FALLBACK, type Mapping, readMapping, writePath } from "./template/mapping";
import { isTemplate, tagsOf } from "./template/pieces";
import { fileNames, glimpse, isBlank, isWithin, textOf, valueAt } from "./values";

export interface Remark {
  tone: Tone;
  text: string;
}

/** What to say under a field. */
export interface Outcome {
  /** What it gives for the event. */
  result?: string;
  remark?: Remark;
}

const NEAR_THE_LIMIT = 0.9;

function isMissing({ path }: Mapping, missing: string[]): boolean {
  return path.some((_, index) => missing.includes(writePath(path.slice(0, index + 1))));
}

function remarkOnGaps(step: StepState, template: string, result: unknown): Remark | undefined {
  const mappings = tagsOf(template).flatMap((tag) => readMapping(tag) ?? []);
  const gaps = mappings.filter((mapping) => isMissing(mapping, step.missing));
  const bare = gaps.find(
    ({ transforms }) => isBlank(result) || !transforms.some(({ name }) => name === FALLBACK),
  );
  if (bare) return { tone: "warn", text: `${labelOfPath(bare.path, step)} is missing in ${step.eventName}` };
  if (isBlank(result)) return { tone: "warn", text: `Empty for ${step.eventName}` };
  return gaps[0] && { tone: "idle", text: `The fallback, as ${labelOfPath(gaps[0].path, step)} is missing` };
}

function remarkOnFit(schema: Schema, value: unknown): Remark | undefined {
  const [text, limit] = [textOf(value), schema.maxLength];
  const choices = schema["x-open"] ? undefined : choicesOf(schema);
  if (choices && text && !Array.isArray(value)) {
    const same = (part: string, other: unknown): boolean =>
      part.trim().toLowerCase() === textOf(other).toLowerCase();
    const parts = schema["x-multiple"] ? text.split(schema["x-multiple"]) : [text];
    const stray = parts.find(
      (part) => !choices.some((choice) => same(part, choice.value) || same(part, choice.label)),
    );
    return stray === undefined
      ? undefined
      : { tone: "warn", text: `“${glimpse(stray)}” is not one of the choices` };
  }
  if (!limit || schema["x-search"] || text.length < limit * NEAR_THE_LIMIT) return undefined;
  const length = [...text].length;
  const size = `${length.toLocaleString()} of ${limit.toLocaleString()} characters`;
  if (length > limit) return { tone: "bad", text: `Too long: ${size}` };
  return length < limit * NEAR_THE_LIMIT ? undefined : { tone: "warn", text: `Near the limit: ${size}` };
}

/** Slack's escapes are never seen by those who read the message. */
function asShown(text: string, schema: Schema): string {
  if (schema["x-escape"] !== "slack") return text;
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

export function outcomeOf(step: StepState, pointer: string, schema: Schema, required = false): Outcome {
  const value = valueAt(step.settings, pointer);
  const previewed = valueAt(step.previewed, pointer);
  if (required && (isBlank(value) || isBlank(previewed))) return {};
  const problem = step.problems.find((problem) => isWithin(problem.pointer, pointer));
  if (problem) return { remark: { tone: "bad", text: problem.message } };
  if (schema["x-secret"]) return {};
  if (tagsOf(value).length === 0)
    return { remark: remarkOnFit(schema, isTemplate(value) ? inWords(value, step) : value) };
  if (!step.preview || !isTemplate(previewed)) return {};
  const found = valueAt(step.preview.input, pointer);
  const size = isTable(found) ? sizeOf(found) : schema["x-table"] && glimpse(found);
  const result = size || glimpse(fileNames(found) ?? asShown(textOf(found), schema));
  if (step.preview.pending.includes(pointer))
    return { result, remark: { tone: "idle", text: "Known once the earlier step has run" } };
  return { result, remark: remarkOnFit(schema, found) ?? remarkOnGaps(step, previewed, found) };
}
