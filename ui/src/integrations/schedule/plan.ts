import type { Settings } from "../../api/document";
import { textOf } from "../../form/values";
import { count } from "../../lib/text";

export const REPEATS = {
  interval: "At an interval",
  daily: "Every day",
  weekdays: "Every weekday",
  weekly: "On chosen days of the week",
  monthly: "On a day of the month",
  lastDay: "On the last day of the month",
  lastWeekday: "On the last weekday of the month",
  cron: "By a cron line",
};

export const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

export type Repeat = keyof typeof REPEATS;

/** A schedule as the picker shows it. Each kind of repeat uses some of the rest. */
export interface Plan {
  repeat: Repeat;
  /** Such as "09:00". */
  time: string;
  /** Indexes into {@link DAYS}. */
  days: number[];
  dayOfMonth: number;
}

const USUAL: Plan = { repeat: "cron", time: "09:00", days: [0], dayOfMonth: 1 };
export const CRON_DAYS = DAYS.map((day) => day.slice(0, 3).toLowerCase());

/** The days in a list of days and ranges. Undefined if it has anything else. */
function readDays(field: string): number[] | undefined {
  const number = (day: string): number =>
    /^[0-7]$/.test(day) ? Number(day) : CRON_DAYS.includes(day) ? (CRON_DAYS.indexOf(day) + 1) % 7 : NaN;
  const days = new Set<number>();
  for (const part of field.split(",")) {
    const [from = NaN, to = from, ...rest] = part.split("-").map(number);
    if (!(from <= to) || rest.length > 0) return undefined;
    for (let day = from; day <= to; day++) days.add((day + 6) % 7);
  }
  return [...days].toSorted();
}

/** Undefined if no schedule is set. */
export function readPlan({ cron, every }: Settings): Plan | undefined {
  if (!textOf(cron)) return textOf(every) ? { ...USUAL, repeat: "interval" } : undefined;
  const fixedTime = /^([0-5]?\d) +([01]?\d|2[0-3]) +(\S+) +\* +(\S+)$/.exec(
    textOf(cron).trim().toLowerCase(),
  );
  if (!fixedTime) return USUAL;
  const [, minute = "", hour = "", date = "", weekday = ""] = fixedTime;
  const plan = { ...USUAL, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
  if (weekday !== "*") {
    const days = date === "*" && readDays(weekday);
    return days ? { ...plan, days, repeat: days.join("") === "01234" ? "weekdays" : "weekly" } : USUAL;
  }
  if (/^([1-9]|[12]\d|3[01])$/.test(date)) return { ...plan, repeat: "monthly", dayOfMonth: Number(date) };
  return {
    ...plan,
    repeat: date === "*" ? "daily" : date === "l" ? "lastDay" : date === "lw" ? "lastWeekday" : "cron",
  };
}

export const planFor = (repeat: Repeat, from = USUAL): Plan => ({ ...from, repeat });

export function cronOf({ repeat, time, days, dayOfMonth }: Plan): string {
  const [hour, minute] = time.split(":").map(Number);
  const dates: Partial<Record<Repeat, string>> = {
    weekdays: "* * mon-fri",
    weekly: `* * ${days.map((day) => CRON_DAYS[day]).join(",")}`,
    monthly: `${dayOfMonth} * *`,
    lastDay: "L * *",
    lastWeekday: "LW * *",
  };
  return `${minute} ${hour} ${dates[repeat] ?? "* * *"}`;
}

export function describeSchedule(settings: Settings): string {
  const plan = readPlan(settings);
  if (!plan) return "";
  if (plan.repeat === "interval") return `Every ${spanInWords(textOf(settings.every))}`;
  const zone = textOf(settings.timezone) || "UTC";
  if (plan.repeat === "cron") return `${textOf(settings.cron)} (${zone})`;
  const when: Partial<Record<Repeat, string>> = {
    weekly: `Every ${new Intl.ListFormat("en").format(plan.days.map((day) => DAYS[day]!))}`,
    monthly: `On day ${plan.dayOfMonth} of the month`,
  };
  return `${when[plan.repeat] ?? REPEATS[plan.repeat]} at ${plan.time} (${zone})`;
}

export function spanInWords(span: string): string {
  const units: Record<string, string> = { s: "second", m: "minute", h: "hour", d: "day", w: "week" };
  const words = span.replace(/(\d+)([smhdw])\b/g, (_, amount: string, unit: string) =>
    count(Number(amount), units[unit]!),
  );
  return words.replace(/^1 (\w+)$/, "$1");
}
