import type { Limit } from "../api/generated";
import { formatCount, formatMs, formatNumber, formatShare } from "../i18n/numbers";
import { labelFor, type Phrase, t } from "../i18n/translate";

export const KINDS: Record<Limit["kind"], Phrase> = {
  rate: "Calls per second",
  concurrency: "Concurrent calls",
  error_ratio: "Circuit breaker: failure rate",
  error_count: "Circuit breaker: failure count",
  slow_ratio: "Circuit breaker: slow call rate",
  allow: "Allowed callers",
  deny: "Denied callers",
  cpu: "Load shedding: CPU usage",
  mean_ms: "Load shedding: mean latency",
  load: "Load shedding: load average",
};

export function isShare(kind: string): boolean {
  return kind.endsWith("_ratio") || kind === "cpu";
}

export function targetOf({ type, resource, environment, namespace }: Limit): string {
  const target = [type, resource ?? t("All incoming requests")].filter(Boolean).join(" ");
  return [target, environment, namespace].filter(Boolean).join(" · ");
}

export function describe(rule: Limit): string {
  const format = isShare(rule.kind) ? formatShare : rule.kind === "mean_ms" ? formatMs : formatExactly;
  const ownWindow = rule.kind === "rate" && rule.windowMs !== undefined && rule.windowMs !== 1000;
  const what = ownWindow ? t("Calls in {time}", { time: formatMs(rule.windowMs ?? 0) }) : labelFor(KINDS, rule.kind);
  return [
    `${what}: ${rule.callers?.join(", ") ?? format(rule.limit ?? 0)}`,
    rule.shared && t("for the whole service"),
    rule.pace && t("paced"),
    rule.warmUpSeconds && t("with warm-up"),
    rule.caller && t("from {caller}", { caller: rule.caller }),
    rule.parameter && t("for each value of {parameter}", { parameter: rule.parameter }),
  ]
    .filter(Boolean)
    .join(" · ");
}

function formatExactly(value: number): string {
  return Number.isInteger(value) ? formatCount(value) : formatNumber(value);
}
