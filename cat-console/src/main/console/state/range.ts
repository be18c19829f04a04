import { tick } from "./clock";
import { type Params, param } from "./route";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const PRESETS = {
  "15m": 15 * MINUTE,
  "1h": HOUR,
  "3h": 3 * HOUR,
  "6h": 6 * HOUR,
  "24h": DAY,
  "7d": 7 * DAY,
  "30d": 30 * DAY,
};

export type Preset = keyof typeof PRESETS;
export type Step = "minute" | "hour" | "day";

export interface Range {
  from: number;
  to: number;
}

export const STEP_MS: Record<Step, number> = { minute: MINUTE, hour: HOUR, day: DAY };

export const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function rangeIn(fromName: string, toName: string): Range | undefined {
  const from = Number(param(fromName));
  const to = Number(param(toName));
  return from > 0 && from < to && !Number.isNaN(new Date(to).getTime()) ? { from, to } : undefined;
}

/** Undefined if the viewer has picked fixed times. */
export function chosenPreset(): Preset | undefined {
  const named = param("range") ?? "";
  return rangeIn("from", "to") ? undefined : Object.hasOwn(PRESETS, named) ? (named as Preset) : "1h";
}

export function chosenRange(): Range {
  return rangeIn("from", "to") ?? lastMinutes(PRESETS[chosenPreset() ?? "1h"] / MINUTE);
}

/** The minute under way is the last of them. */
export function lastMinutes(count: number): Range {
  const to = Math.floor(tick.value.now / MINUTE) * MINUTE + MINUTE;
  return { from: to - count * MINUTE, to };
}

/** Whether late data may still change its numbers. */
export function stillGrows(range: Range): boolean {
  return range.to > tick.value.now - HOUR;
}

export function fixedTo(range: Range): Params {
  return { range: undefined, from: range.from, to: range.to };
}

/** The finest step that gives no more than so many points. */
export function stepFor(range: Range, mostPoints: number): Step {
  const length = range.to - range.from;
  return length <= mostPoints * MINUTE ? "minute" : length <= mostPoints * HOUR ? "hour" : "day";
}

/** Names the time picker's choice, which stays the same while "the last hour" moves on. */
export function rangeKey(): string {
  const range = chosenRange();
  return chosenPreset() ?? `${range.from}-${range.to}`;
}
