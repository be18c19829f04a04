import type { Comparison, Labels } from "../api/alerts";
import type { Phrase } from "../text/translate";
import { CAVEATS } from "../text/words";

export const SEVERITIES: Record<string, Phrase> = { warning: "Warning", critical: "Critical" };

export const DOUBTS: Record<string, Phrase> = {
  ...CAVEATS,
  ruleFails: "its rule cannot be judged",
  noData: "there is no data",
  noBaseline: "there is nothing to compare with",
  tooFewCalls: "there are too few calls",
  outsideHours: "it is outside the rule's hours",
};

export const EVENTS: Record<string, Phrase> = {
  fired: "Fired",
  escalated: "Became critical",
  resolved: "Recovered",
  lapsed: "Ended, with no recovery seen",
  acknowledged: "Acknowledged",
  silenced: "Silenced",
  sent: "Sent",
  noReceiver: "No route or sender took it",
};

export const DELIVERIES: Record<string, Phrase> = {
  waiting: "Waiting",
  delivered: "Delivered",
  failed: "Failed",
  dropped: "Dropped",
  unknown: "Cannot tell",
};

export const MEASURES: Record<string, Phrase> = {
  count: "Count",
  perSecond: "Per second",
  failures: "Failures",
  failureRate: "Failure rate",
  slowRate: "Share of slow calls",
  blocked: "Blocked",
  blockedRate: "Share of blocked calls",
  mean: "Mean",
  min: "Min",
  max: "Max",
  sum: "Sum",
};

export const COMPARED: Record<Comparison, Phrase> = {
  atLeast: "is at least",
  atMost: "is at most",
  risePercent: "rises by percent",
  fallPercent: "falls by percent",
  riseBy: "rises by",
  fallBy: "falls by",
  unseenDays: "was unseen for days",
};

export const TAKEN: Record<string, Phrase> = { each: "In each of them", whole: "Over all of them", sum: "Added up" };
export const BASELINES: Record<string, Phrase> = {
  hour: "The hour before",
  minutes: "Each minute before",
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

export const SOURCES: Record<string, { label: Phrase; dimensions: string[]; measures: string[] }> = {
  requests: { label: "Requests", dimensions: ["host"], measures: TIMED },
  transaction: { label: "Transactions", dimensions: ["type", "name", "host"], measures: TIMED },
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
    measures: ["sum", "count", "perSecond", "mean", "min", "max"],
  },
  server: { label: "This server", dimensions: ["name"], measures: ["max", "mean", "min"] },
};

export function whereOf({ domain, labels }: { domain: string; labels: Labels }): string {
  return [domain, ...Object.values(labels)].filter(Boolean).join(" · ");
}
