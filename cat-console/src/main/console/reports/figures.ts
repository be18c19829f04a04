import type { Calls, TimedCalls, TopFigures } from "../api/generated";
import type { Line } from "../charts/plot";
import { formatCount, formatMs, formatNumber, formatReading, formatShare, shareOf } from "../i18n/numbers";
import type { Phrase } from "../i18n/translate";
import type { Tone } from "../ui/Text";

/** One number of a report, as a tile, a column or a line shows it. */
export interface Figure<F> {
  id: string;
  label: Phrase;
  of(figures: F): number | null;
  format(value: number): string;
  /** A total, which is a lower bound in a row that lacks calls. */
  sums?: true;
  riseIsBad?: true;
  tone?(value: number): Tone;
  minor?: true;
}

export interface ChartOf<F> {
  /** What a dashboard knows it by. */
  id: string;
  title: Phrase;
  lines: { figure: Figure<F>; colour: string; style?: Line["style"] }[];
}

/** The shares of failed requests from which a service is shown as having failures, and as failing. */
export const WARN_FAILURE_RATE = 0.01;
export const BAD_FAILURE_RATE = 0.05;

export function counted<F>(id: string, label: Phrase, of: (figures: F) => number | null): Figure<F> {
  return { id, label, of, format: formatCount, sums: true };
}

export function timed<F>(id: string, label: Phrase, of: (figures: F) => number | null): Figure<F> {
  return { id, label, of, format: formatMs, riseIsBad: true };
}

export function plain<F>(id: string, label: Phrase, of: (figures: F) => number | null): Figure<F> {
  return { id, label, of, format: formatNumber };
}

export function reading<F>(id: string, label: Phrase, of: (figures: F) => number | null): Figure<F> {
  return { id, label, of, format: formatReading };
}

export function minor<F>(figure: Figure<F>): Figure<F> {
  return { ...figure, minor: true };
}

/** The same figure of one part of a row. */
export function within<F, P>(part: (figures: F) => P | null, figure: Figure<P>, id: string, label: Phrase): Figure<F> {
  const of = (figures: F) => {
    const inner = part(figures);
    return inner === null ? null : figure.of(inner);
  };
  return { ...figure, id, label, of };
}

export const COUNT = counted<{ count: number }>("count", "Calls", (calls) => calls.count);
export const RATE = plain<Calls>("perSecond", "Per second", (calls) => calls.perSecond);
export const FAILURES: Figure<{ failures: number }> = {
  ...counted("failures", "Failures", (calls) => calls.failures),
  riseIsBad: true,
};
interface MayBlock {
  blocked?: number;
  client?: MayBlock | null;
  server?: MayBlock | null;
}

/** Of any report. A call that its caller refused never reaches the callee, so the two sides of a cross call add up. */
export const BLOCKED: Figure<unknown> = {
  ...counted("blocked", "Blocked", (figures) => {
    const { blocked, client, server } = figures as MayBlock;
    return blocked ?? (client?.blocked ?? 0) + (server?.blocked ?? 0);
  }),
  riseIsBad: true,
};

export const FAILED_SHARE: Figure<{ count: number; failures: number }> = {
  id: "failed",
  label: "Failure rate",
  of: (calls) => shareOf(calls.failures, calls.count),
  format: formatShare,
  riseIsBad: true,
  tone: (share) => (share >= BAD_FAILURE_RATE ? "bad" : share >= WARN_FAILURE_RATE ? "warn" : "plain"),
};
export const MEAN = timed<{ meanMs: number | null }>("meanMs", "Mean", (calls) => calls.meanMs);
export const P50 = timed<TimedCalls>("p50Ms", "p50", (calls) => calls.p50Ms);
export const P95 = timed<TimedCalls>("p95Ms", "p95", (calls) => calls.p95Ms);
export const P99 = timed<TimedCalls>("p99Ms", "p99", (calls) => calls.p99Ms);
export const MAX = timed<{ maxMs: number | null }>("maxMs", "Max", (calls) => calls.maxMs);
export const TOTAL_TIME: Figure<TimedCalls> = { ...timed("sumMs", "Total time", (calls) => calls.sumMs), sums: true };
export const ERRORS: Figure<TopFigures> = {
  ...counted("errors", "Exceptions", (requests) => requests.errors),
  riseIsBad: true,
};

export const RATE_CHART: ChartOf<Calls> = {
  id: "rate",
  title: "Calls per second",
  lines: [{ figure: RATE, colour: "series-1", style: "area" }],
};

export const FAILURE_CHART: ChartOf<Calls> = {
  id: "failures",
  title: "Failures",
  lines: [{ figure: FAILURES, colour: "series-bad", style: "bars" }],
};

export const LATENCY_CHART: ChartOf<TimedCalls> = {
  id: "latency",
  title: "Latency",
  lines: [
    { figure: P50, colour: "series-2" },
    { figure: P95, colour: "series-1" },
    { figure: P99, colour: "series-3" },
  ],
};
