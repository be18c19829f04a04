import type { Changes, ComparedFigures, Finding } from "../api/generated";
import { KINDS } from "../i18n/labels";
import { formatMs, formatNumber, formatOrDash, formatShare, shareOf } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { labelFor, t } from "../i18n/translate";
import { MINUTE, type Range } from "../state/range";
import { linkTo, type Params } from "../state/route";
import { type Focus, roleOfCallTo } from "../traces/links";
import { Icon } from "../ui/Icon";
import { Badge, Clipped, shortened } from "../ui/Text";

type Link = (page: string, params?: Params) => string;

/** The words come from the finding's fields rather than its summary, so that they are in the viewer's language. */
export function FindingCard(props: { of: Changes; finding: Finding }) {
  const { finding } = props;
  const service = props.of.domain ?? "";
  const link: Link = (page, params) => linkTo(page, { service, ...params });
  const figure = finding.kind === "error" ? undefined : measureOf(finding);
  return (
    <div class="finding">
      <Badge tone={finding.worse ? (finding.measure === "failures" ? "bad" : "warn") : "good"}>
        {headlineOf(finding)}
      </Badge>
      <div class="subject">
        <Clipped text={subjectOf(finding)} href={reportLink(link, finding)} />
        <small>
          <span>
            {figure ?? t("{before} → {after} per minute", perMinute(finding, props.of))}
            {finding.share >= 0.01 && ` · ${shareOfChange(finding.share)}`}
            {historyOf(finding)}
            {finding.after.message &&
              ` · ${shortened(finding.after.message.replace(`${finding.subject.name}: `, ""), 160)}`}
          </span>
        </small>
      </div>
      {finding.traceId && (
        <a
          class="button"
          href={linkTo("trace", { service, id: finding.traceId, domain: service, ...focusOf(finding) })}
        >
          <Icon name="traces" />
          {t("Open the trace")}
        </a>
      )}
    </div>
  );
}

/** Which span the finding's trace opens at. A traffic change or an improvement has no span to blame. */
function focusOf({ kind, measure, worse, subject }: Finding): Focus {
  const { type, name, host, fingerprint, callee, calleeHost } = subject;
  if (kind === "error") {
    return { type, name, fingerprint: fingerprint || "none" };
  }
  const blamed = worse && kind !== "callsPerRequest";
  return {
    ...(callee === undefined
      ? { role: "transaction", type, name, host }
      : { role: roleOfCallTo(subject.kind), peer: callee, address: calleeHost }),
    blame: blamed ? (measure === "latency" ? "time" : "failure") : undefined,
  };
}

function historyOf({ new: isNew, firstSeen, maybeEarlier, historyFrom }: Finding): string {
  if (firstSeen === undefined || historyFrom === undefined) {
    return "";
  }
  const time = formatTime(isNew ? historyFrom : firstSeen, "minute");
  const phrase = maybeEarlier ? "first seen {time} or earlier" : "first seen {time}";
  return ` · ${t(isNew ? "never seen before (data since {time})" : phrase, { time })}`;
}

function shareOfChange(share: number): string {
  return share >= 0.95
    ? t("nearly all of the change")
    : t("about {share} of the change", { share: `${Math.round(share * 100)}%` });
}

/** The two ranges differ in length, so they are compared as rates. */
function perMinute({ before, after }: Finding, changes: Changes): { before: string; after: string } {
  const rate = (count: number, { from, to }: Range) => formatNumber((count * MINUTE) / (to - from));
  return { before: rate(before.count, changes.earlier), after: rate(after.count, changes) };
}

function headlineOf({ kind, measure, worse, new: isNew }: Finding): string {
  if (kind === "error") {
    return t(worse ? (isNew ? "New exception" : "More exceptions") : "Fewer exceptions");
  }
  if (kind === "traffic") {
    return t("Traffic stopped");
  }
  if (kind === "callsPerRequest") {
    return t(worse ? "Called more often" : "Called less often");
  }
  return measure === "latency" ? t(worse ? "Slower" : "Faster") : t(worse ? "Failing more" : "Failing less");
}

function measureOf(finding: Finding): string {
  const both = (format: (figures: ComparedFigures) => string) => ({
    before: format(finding.before),
    after: format(finding.after),
  });
  if (finding.kind === "callsPerRequest" || finding.kind === "traffic") {
    return t(
      "{before} → {after} calls per second",
      both((one) => formatOrDash(one.perSecond, formatNumber)),
    );
  }
  return finding.measure === "latency"
    ? t(
        "{before} → {after} per call",
        both((one) => formatOrDash(one.cappedMeanMs ?? one.meanMs, formatMs)),
      )
    : t(
        "{before} → {after} of calls fail",
        both((one) => formatOrDash(shareOf(one.failures ?? 0, one.count), formatShare)),
      );
}

function subjectOf({ kind, subject }: Finding): string {
  const { type = "", name = "", host = "", callee = "", calleeHost = "" } = subject;
  const target =
    subject.kind === "service"
      ? t("Calls to {callee}", { callee })
      : `${labelFor(KINDS, subject.kind ?? "")} ${callee}`;
  switch (kind) {
    case "error":
      return name;
    case "traffic":
      return t("All requests");
    case "type":
      return t("All {type} calls", { type });
    case "host":
      return t("{calls} on {host}", { calls: type, host });
    case "downstream":
      return target;
    case "downstreamHost":
      return t("{calls} on {host}", { calls: target, host: calleeHost });
    default:
      return `${type} ${name}`;
  }
}

function reportLink(link: Link, { kind, subject }: Finding): string {
  if (kind === "error") {
    return link("problems", { kind, ...subject });
  }
  if (kind !== "downstream" && kind !== "downstreamHost") {
    return link("transactions", { ...subject });
  }
  const { kind: target, callee, calleeHost } = subject;
  if (target === "database" || target === "cache") {
    return link("storage", { scope: "service", kind: target, resource: callee, server: calleeHost });
  }
  return target === "service" ? link("changes", { service: callee }) : link("map");
}
