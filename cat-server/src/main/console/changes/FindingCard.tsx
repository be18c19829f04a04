import type { Compared, Finding } from "../api/changes";
import { Icon } from "../parts/Icon";
import { Badge, Clipped, shortened } from "../parts/Text";
import { linkTo } from "../state/place";
import { formatCount, formatMs, formatNumber, formatOrDash, formatShare, shareOf } from "../text/numbers";
import { t, wordFor } from "../text/translate";
import { KINDS } from "../text/words";

/** The words come from the finding's fields rather than its summary, so that they are in the viewer's language. */
export function FindingCard(props: { service: string; finding: Finding; namesService?: boolean }) {
  const { service, finding } = props;
  const figure = finding.kind === "error" ? undefined : measureOf(finding);
  return (
    <div class="finding">
      <Badge tone={finding.worse ? (finding.measure === "failures" ? "bad" : "warn") : "good"}>
        {headlineOf(finding)}
      </Badge>
      <div class="subject">
        <div class="beside">
          {props.namesService && (
            <>
              <Clipped text={service} href={linkTo("transactions", { service })} />
              <Icon name="right" />
            </>
          )}
          <Clipped text={subjectOf(finding)} href={reportLink(service, finding)} />
        </div>
        <small>
          <span>
            {figure ?? t("{before} times before, {after} now", counts(finding))}
            {finding.share >= 0.01 && ` · ${shareOfChange(finding.share)}`}
            {finding.after.message &&
              ` · ${shortened(finding.after.message.replace(`${finding.subject.name}: `, ""), 160)}`}
          </span>
        </small>
      </div>
      {finding.traceId && (
        <a class="button" href={linkTo("trace", { service, id: finding.traceId })}>
          <Icon name="traces" />
          {t("Open the trace")}
        </a>
      )}
    </div>
  );
}

function shareOfChange(share: number): string {
  return share >= 0.95
    ? t("nearly all of the change")
    : t("about {share} of the change", { share: `${Math.round(share * 100)}%` });
}

function counts({ before, after }: Finding): { before: string; after: string } {
  return { before: formatCount(before.count), after: formatCount(after.count) };
}

function headlineOf({ kind, measure, worse, before }: Finding): string {
  if (kind === "error") {
    return t(worse ? (before.count === 0 ? "New exception" : "More exceptions") : "Fewer exceptions");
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

function reportLink(service: string, { kind, subject }: Finding): string {
  if (kind === "error") {
    return linkTo("problems", { service, kind, ...subject });
  }
  if (kind !== "downstream" && kind !== "downstreamHost") {
    return linkTo("transactions", { service, ...subject });
  }
  const { kind: target, callee, calleeHost } = subject;
  if (target === "database" || target === "cache") {
    return linkTo("storage", { service, scope: "service", kind: target, resource: callee, server: calleeHost });
  }
  return target === "service" ? linkTo("changes", { service: callee }) : linkTo("map", { service });
}
