import type { Limit } from "../api/limits";
import { formatCount, formatMs, formatNumber, formatShare } from "../text/numbers";
import { type Phrase, t, wordFor } from "../text/translate";

export const KINDS: Record<string, Phrase> = {
  rate: "Calls per second",
  concurrency: "Calls at once",
  error_ratio: "Breaker on the share of failures",
  error_count: "Breaker on the number of failures",
  slow_ratio: "Breaker on the share of slow calls",
  allow: "Allowed callers",
  deny: "Denied callers",
  cpu: "Shedding by CPU use",
  mean_ms: "Shedding by mean duration",
  load: "Shedding by load average",
};

export function isShare(kind: string): boolean {
  return kind.endsWith("_ratio") || kind === "cpu";
}

export function targetOf({ type, resource }: Limit): string {
  return [type, resource ?? t("All incoming requests")].filter(Boolean).join(" ");
}

export function describe(rule: Limit): string {
  const format = isShare(rule.kind) ? formatShare : rule.kind === "mean_ms" ? formatMs : formatExactly;
  const ownWindow = rule.kind === "rate" && rule.windowMs !== undefined && rule.windowMs !== 1000;
  const what = ownWindow ? t("Calls in {time}", { time: formatMs(rule.windowMs ?? 0) }) : wordFor(KINDS, rule.kind);
  return [
    `${what}: ${rule.callers?.join(", ") ?? format(rule.limit ?? 0)}`,
    rule.shared && t("for the whole service"),
    rule.pace && t("paced"),
    rule.warmUpSeconds && t("warms up"),
    rule.caller && t("from {caller}", { caller: rule.caller }),
    rule.parameter && t("for each value of {parameter}", { parameter: rule.parameter }),
  ]
    .filter(Boolean)
    .join(" · ");
}

function formatExactly(value: number): string {
  return Number.isInteger(value) ? formatCount(value) : formatNumber(value);
}
