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

/** All amounts get the same decimals, so that they line up. Intl reads text without rounding it to a double. */
export function amountsOf(points: Point[]): (point: Point) => string {
  const values = points.flatMap((point) => valueOf(point) ?? []);
  const isTiny = values.every((value) => Math.abs(value) < 1);
  const decimals = values.every(Number.isInteger) ? 0 : 2;
  const format = new Intl.NumberFormat(
    undefined,
    isTiny
      ? { maximumSignificantDigits: 3 }
      : { minimumFractionDigits: decimals, maximumFractionDigits: decimals },
  );
  return (point) =>
    valueOf(point) === undefined ? (point.text ?? "None") : format.format(point.text as `${number}`);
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
