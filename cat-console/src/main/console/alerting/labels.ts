import type { Alert, AlertStory, Condition, Rule, Severity } from "../api/generated";
import { CAVEATS } from "../i18n/labels";
import type { Phrase } from "../i18n/translate";
import type { Comparison } from "./thresholds";

export type Source = Rule["source"];

export const SEVERITIES: Record<Severity, Phrase> = { warning: "Warning", critical: "Critical" };

export const UNEVALUATED_REASONS: Record<string, Phrase> = {
  ...CAVEATS,
  ruleFails: "the rule fails to evaluate",
  noData: "there is no data",
  noBaseline: "there is no baseline to compare with",
  tooFewCalls: "there are too few calls",
  outsideHours: "it is outside the rule's active hours",
};

export const EVENTS: Record<AlertStory["events"][number]["kind"], Phrase> = {
  fired: "Fired",
  escalated: "Became critical",
  resolved: "Resolved",
  lapsed: "Ended without recovery",
  acknowledged: "Acknowledged",
  silenced: "Silenced",
  sent: "Sent",
  noReceiver: "Not sent: no matching route or sender",
  explained: "Cause found",
  joined: "Not sent: its cause was already notified",
};

export const DELIVERIES: Record<string, Phrase> = {
  waiting: "Waiting",
  delivered: "Delivered",
  failed: "Failed",
  dropped: "Dropped",
  unknown: "Unknown",
};

export const MEASURES: Record<string, Phrase> = {
  count: "Count",
  perSecond: "Per second",
  failures: "Failures",
  failureRate: "Failure rate",
  slowRate: "Slow call rate",
  blocked: "Blocked",
  blockedRate: "Blocked rate",
  mean: "Mean",
  min: "Min",
  max: "Max",
  sum: "Sum",
};

export const COMPARISON_LABELS: Record<Comparison, Phrase> = {
  atLeast: "is at least",
  atMost: "is at most",
  risePercent: "rises by percent",
  fallPercent: "falls by percent",
  riseBy: "rises by",
  fallBy: "falls by",
  unseenDays: "is new (not seen for days)",
};

export const AGGREGATIONS: Record<NonNullable<Condition["over"]>, Phrase> = {
  each: "Every minute",
  whole: "Whole window",
  sum: "Sum of the minutes",
};
export const BASELINES: Record<NonNullable<Condition["against"]>, Phrase> = {
  hour: "The hour before",
  minutes: "Each earlier minute in the window",
  yesterday: "Yesterday",
  week: "Last week",
};

const TIMED = [
  "failureRate",
  "count",
  "perSecond",
  "failures",
  "slowRate",
  "blocked",
  "blockedRate",
  "mean",
  "p50",
  "p90",
  "p95",
  "p99",
  "p99.9",
  "min",
  "max",
  "sum",
];

export const SOURCES: Record<Source, { label: Phrase; dimensions: string[]; measures: string[] }> = {
  requests: { label: "Requests", dimensions: ["host"], measures: TIMED },
  transaction: {
    label: "Transactions",
    dimensions: ["type", "name", "httpMethod", "httpStatus", "version", "host"],
    measures: TIMED,
  },
  event: {
    label: "Events",
    dimensions: ["type", "name", "host"],
    measures: ["count", "perSecond", "failures", "failureRate"],
  },
  exception: { label: "Exceptions", dimensions: ["name", "fingerprint", "host"], measures: ["count", "perSecond"] },
  heartbeat: { label: "Heartbeats", dimensions: ["group", "name", "host"], measures: ["mean", "min", "max"] },
  instance: { label: "Instances", dimensions: ["host"], measures: ["count", "perSecond"] },
  business: {
    label: "Business metrics",
    dimensions: ["name", "tags", "host"],
    measures: ["sum", "count", "perSecond", "mean", "min", "max", "p50", "p90", "p95", "p99", "p99.9"],
  },
  deploy: { label: "Bad deploys", dimensions: ["version"], measures: ["count"] },
  server: { label: "This server", dimensions: ["name"], measures: ["max", "mean", "min"] },
};

export function scopeOf({ domain, labels }: { domain: string; labels: Alert["labels"] }): string {
  return [domain, ...Object.values(labels)].filter(Boolean).join(" · ");
}
