import { tick } from "../state/clock";
import { DAY, HOUR, MINUTE, type Range } from "../state/range";
import { locale, t } from "./translate";

const DATE = { month: "short", day: "numeric" } as const;
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;

const STYLES = {
  day: DATE,
  clock: CLOCK,
  seconds: { ...CLOCK, second: "2-digit" },
  minute: { ...DATE, ...CLOCK },
  second: { ...DATE, ...CLOCK, second: "2-digit" },
  millisecond: { ...DATE, ...CLOCK, second: "2-digit", fractionalSecondDigits: 3 },
  withYear: { year: "numeric", ...DATE, ...CLOCK },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

const formats = new Map<string, Intl.DateTimeFormat>();

/** In the viewer's time zone. */
export function formatTime(time: number, style: keyof typeof STYLES): string {
  const key = locale() + style;
  const format = formats.get(key) ?? new Intl.DateTimeFormat(locale(), STYLES[style]);
  formats.set(key, format);
  return format.format(time);
}

export function formatRange({ from, to }: Range): string {
  const sameDay = new Date(from).toDateString() === new Date(to).toDateString();
  return `${formatTime(from, "minute")} – ${formatTime(to, sameDay ? "clock" : "minute")}`;
}

export function formatAgo(time: number): string {
  const ago = tick.value.now - time;
  if (ago < MINUTE) {
    return t("just now");
  }
  const [unit, length] =
    ago < 2 * HOUR
      ? (["minute", MINUTE] as const)
      : ago < 2 * DAY
        ? (["hour", HOUR] as const)
        : (["day", DAY] as const);
  return new Intl.RelativeTimeFormat(locale(), { style: "short" }).format(-Math.floor(ago / length), unit);
}

/** As a datetime-local input takes it. */
export function toLocalInput(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}
