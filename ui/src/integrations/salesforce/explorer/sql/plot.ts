export interface Point {
  label: string | null;
  /** As the database gave it. */
  text: string | null;
}

export interface Scale {
  /** Round values from the lowest to the highest, with 0 among them. */
  ticks: number[];
  /** From 0 to 100. */
  percent: (value: number) => number;
}

const STEPS = 4;
const DAY = /^\d{4}-\d\d(-\d\d([T ].*)?)?$/;

export function valueOf({ text }: Point): number | undefined {
  return text !== null && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/** Intl reads text without rounding it to a double. */
export function amountOf(point: Point): string {
  if (valueOf(point) === undefined) return point.text ?? "None";
  const digits =
    Math.abs(Number(point.text)) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 };
  return new Intl.NumberFormat(undefined, digits).format(point.text as `${number}`);
}

export const timeOf = (label: string | null): number => (label && DAY.test(label) ? Date.parse(label) : NaN);

export function scaleOf(points: Point[]): Scale {
  const values = points.map((point) => valueOf(point) ?? 0);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = (most - least || STEPS) / STEPS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  const steps = Math.max(Math.ceil(most / step) - first, 1);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, index) => (first + index) * step),
    percent: (value) => (100 * (value / step - first)) / steps,
  };
}
