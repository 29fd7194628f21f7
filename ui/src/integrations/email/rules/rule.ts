import { askConnection } from "../../../api/connections";
import type { Sample } from "../../../api/samples";

export type Part = "body" | "subject";

export const TAKES = {
  text: "The text",
  paragraphs: "Several lines",
  number: "A number",
  email: "An email address",
  phone: "A phone number",
  link: "A link",
};

export interface Rule {
  name: string;
  in?: Part;
  after?: string;
  skip?: number;
  lines_down?: number;
  before?: string;
  takes?: keyof typeof TAKES;
}

/** In characters, as the server counts them. */
export interface Highlight {
  in: Part;
  start: number;
  end: number;
}

export interface Mail {
  subject: string;
  text: string;
}

export interface Checked {
  rule: Rule;
  value: string | null;
  /** Where that is in the sample. */
  place: [start: number, end: number] | null;
  others: (string | null)[];
}

/** So that a dozen texts fit in one request. */
const MAX_LENGTH = 50_000;

export function mailOf(sample: Sample): Mail {
  const { subject, text } = sample.trigger as Partial<Record<keyof Mail, unknown>>;
  // A text box gives its selection in a text whose lines end in \n.
  const tidy = (part: unknown): string =>
    Array.from(
      String(part ?? "")
        .slice(0, MAX_LENGTH)
        .replace(/\r\n?/g, "\n"),
    )
      .filter((char) => !/\p{Surrogate}/u.test(char))
      .join("");
  return { subject: tidy(subject), text: tidy(text) };
}

export const check = (
  connection: string,
  question: { sample: Mail; others: Mail[] } & ({ highlight: Highlight } | { rule: Rule }),
): Promise<Checked> => askConnection<Checked>(connection, "rule", question);

export function describe({ in: part, after, skip, lines_down: down, before, takes = "text" }: Rule): string {
  const lines = `${down} ${down === 1 ? "line" : "lines"}`;
  const words = `“${after}”${skip ? ` (place ${skip + 1})` : ""}`;
  const from = after
    ? down
      ? `${lines} below ${words}`
      : `after ${words}`
    : down
      ? `${lines} below the first`
      : "at the start";
  return `${TAKES[takes]} ${from}${before ? `, before “${before}”` : ""}${part === "subject" ? ", in the subject" : ""}`;
}
