import type { Changes, Compared, Finding } from "../api/changes";
import type { Focus } from "../api/traces";
import { Icon } from "../parts/Icon";
import { Badge, Clipped, shortened } from "../parts/Text";
import { roleOfCallTo } from "../reports/Examples";
import { linkTo, type Params } from "../state/place";
import { MINUTE, type Range } from "../state/range";
import { formatMs, formatNumber, formatOrDash, formatShare, shareOf } from "../text/numbers";
import { formatTime } from "../text/times";
import { t, wordFor } from "../text/translate";
import { KINDS } from "../text/words";

type Link = (page: string, params?: Params) => string;

/**
 * The words come from the finding's fields rather than its summary, so that they are in the viewer's language.
 * Away from its service's page and the time picker, it names the service and is given the range for its links.
 */
export function FindingCard(props: { of: Changes; finding: Finding; linkedRange?: Params }) {
  const { finding, linkedRange } = props;
  const service = props.of.domain;
  const link: Link = (page, params) => linkTo(page, { service, ...linkedRange, ...params });
  const figure = finding.kind === "error" ? undefined : measureOf(finding);
  return (
    <div class="finding">
      <Badge tone={finding.worse ? (finding.measure === "failures" ? "bad" : "warn") : "good"}>
        {headlineOf(finding)}
      </Badge>
      <div class="subject">
        <div class="beside">
          {linkedRange && (
            <>
              <Clipped text={service} href={link("transactions")} />
              <Icon name="right" />
            </>
          )}
          <Clipped text={subjectOf(finding)} href={reportLink(link, finding)} />
        </div>
        <small>
          <span>
            {figure ?? t("{before} → {after} a minute", perMinute(finding, props.of))}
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

/** A change in traffic, or for the better, has no call to blame. */
function focusOf({ kind, measure, worse, subject }: Finding): Focus {
  const { type, name, host, fingerprint, callee, calleeHost } = subject;
  if (kind === "error") {
    return { type, name, fingerprint: fingerprint || "none" };
  }
  const blamed = worse && kind !== "mix" && kind !== "callsPerRequest";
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
  return ` · ${t(isNew ? "never before in the records, which begin {time}" : phrase, { time })}`;
}

function shareOfChange(share: number): string {
  return share >= 0.95
    ? t("nearly all of the change")
    : t("about {share} of the change", { share: `${Math.round(share * 100)}%` });
}

/** The two ranges differ in length, so their counts cannot be set side by side. */
function perMinute({ before, after }: Finding, changes: Changes): { before: string; after: string } {
  const rate = (count: number, { from, to }: Range) => formatNumber((count * MINUTE) / (to - from));
  return { before: rate(before.count, changes.earlier), after: rate(after.count, changes) };
}

function headlineOf({ kind, measure, worse, new: isNew }: Finding): string {
  if (kind === "error") {
    return t(worse ? (isNew ? "New exception" : "More exceptions") : "Fewer exceptions");
  }
  if (kind === "mix") {
    return t("Other traffic");
  }
  if (kind === "callsPerRequest") {
    return t(worse ? "Called more often" : "Called less often");
  }
  return measure === "latency" ? t(worse ? "Slower" : "Faster") : t(worse ? "Failing more" : "Failing less");
}

function measureOf(finding: Finding): string {
  const both = (format: (figures: Compared) => string) => ({
    before: format(finding.before),
    after: format(finding.after),
  });
  if (finding.kind === "mix" || finding.kind === "callsPerRequest") {
    return t(
      "{before} → {after} calls a second",
      both((one) => formatOrDash(one.perSecond, formatNumber)),
    );
  }
  return finding.measure === "latency"
    ? t(
        "{before} → {after} a call",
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
    subject.kind === "service" ? t("Calls to {callee}", { callee }) : `${wordFor(KINDS, subject.kind ?? "")} ${callee}`;
  switch (kind) {
    case "error":
      return name;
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
