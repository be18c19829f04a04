import type { Evidence } from "../api/generated";
import { KINDS } from "../i18n/labels";
import { formatMs, formatNumber, formatShare } from "../i18n/numbers";
import { labelFor, type Phrase, t } from "../i18n/translate";
import { type Focus, roleOfCallTo } from "../traces/links";
import { shortened, type Tone } from "../ui/Text";

export const HEADLINES: Record<Evidence["kind"], [Phrase, Tone]> = {
  slower: ["Slower", "warn"],
  slowerOnTheWay: ["Slower on the way", "warn"],
  queueWait: ["Queue backed up", "warn"],
  failures: ["Failing more", "bad"],
  exceptions: ["More exceptions", "warn"],
  callsStopped: ["Calls stopped", "warn"],
  callsBegan: ["New calls", "warn"],
  callsMultiplied: ["Called more often", "warn"],
  trafficStopped: ["Traffic stopped", "bad"],
};

/** The words come from the fields rather than the summary, so that they are in the viewer's language. */
export function subjectOf({ kind, service, subject }: Evidence): string {
  const { type, name = "", callee, host, version, callType, callName } = subject;
  if (callee !== undefined) {
    const target = subject.kind === "service" ? callee : `${labelFor(KINDS, subject.kind ?? "")} ${callee}`;
    return t("Calls from {service} to {callee}", { service, callee: target });
  }
  if (type !== undefined) {
    const own = kind === "exceptions" || kind === "queueWait" ? name : `${type} ${name}`;
    return callName === undefined ? own : `${own} → ${callType} ${callName}`;
  }
  if (host !== undefined || version !== undefined) {
    return host === undefined ? t("Version {version}", { version: version ?? "" }) : t("Host {host}", { host });
  }
  return t(kind === "trafficStopped" ? "All requests" : "Its own code");
}

export function figuresOf({ kind, before, after, subject }: Evidence): string {
  const both = (format: (value: number) => string) => ({ before: format(before), after: format(after) });
  switch (kind) {
    case "slower":
    case "slowerOnTheWay":
    case "queueWait":
      return t("{before} → {after} per call", both(formatMs)) + (subject.percentile ? ` (p${subject.percentile})` : "");
    case "failures":
      return `${t("{before} → {after} of calls fail", both(formatShare))} · ${shortened(subject.status ?? "", 80)}`;
    case "callsMultiplied":
      return t("{before} → {after} times in a request", both(formatNumber));
    case "trafficStopped":
      return t("{before} → {after} calls per second", both(formatNumber));
    default:
      return [
        t("in {before} → {after} of requests", both(formatShare)),
        subject.message && shortened(subject.message.replace(`${subject.name}: `, ""), 160),
        subject.afterCallTo && t("right after calling {service}", { service: subject.afterCallTo }),
      ]
        .filter(Boolean)
        .join(" · ");
  }
}

/** Which span a trace opens at. */
export function focusOf({ kind, service, subject }: Evidence): Focus {
  const { type, name, host, fingerprint, callee } = subject;
  if (kind === "exceptions") {
    return { domain: service, type, name, fingerprint: fingerprint || "none" };
  }
  return {
    domain: service,
    ...(callee === undefined
      ? { role: type === undefined ? "request" : "transaction", type, name, host }
      : { role: roleOfCallTo(subject.kind), peer: callee }),
    blame: kind === "failures" ? "failure" : kind === "slower" ? "time" : undefined,
  };
}

/** The page that charts it, and that page's parameters. */
export function reportOf({ kind, subject }: Evidence): [string, Record<string, string | undefined>] {
  const { type, name, host, version, fingerprint, callee } = subject;
  if (kind === "exceptions") {
    return ["problems", { kind: "error", type, name, fingerprint }];
  }
  if (kind === "queueWait" || (callee !== undefined && subject.kind !== "database" && subject.kind !== "cache")) {
    return ["map", {}];
  }
  return callee === undefined
    ? ["transactions", { type, name, host, version }]
    : ["storage", { scope: "service", kind: subject.kind, resource: callee }];
}
