import type { Cause, Evidence } from "../api/generated";
import { formatShare } from "../i18n/numbers";
import { type Phrase, t } from "../i18n/translate";
import { describeState, methodAndLine } from "../profiles/MethodTable";
import { linkTo, type Params } from "../state/route";
import { Icon } from "../ui/Icon";
import { Badge, Clipped, shortened } from "../ui/Text";
import { figuresOf, focusOf, HEADLINES, reportOf, subjectOf } from "./evidence";

const CONFIDENCES: Record<Cause["confidence"], Phrase> = {
  low: "low confidence",
  medium: "medium confidence",
  high: "high confidence",
};

/** With `linkedRange`, as on the overview, it leaves out all but the first evidence, and its links use that range. */
export function CauseCard({ cause, linkedRange }: { cause: Cause; linkedRange?: Params }) {
  const [first, ...more] = cause.evidence;
  if (!first) {
    return null;
  }
  const { service, badTraceId, goodTraceId } = cause;
  const {
    type,
    name,
    host,
    version = cause.particulars.find(({ key }) => key === "service.version")?.value,
  } = first.subject;
  const [headline, tone] = HEADLINES[first.kind];
  const reportLink = (evidence: Evidence) => {
    const [page, params] = reportOf(evidence);
    return linkTo(page, { service: evidence.service, ...linkedRange, ...params });
  };
  const traceLink = (id: string, focus: Params) => linkTo("trace", { service, id, ...focus });
  const affected = cause.affected.filter((one) => one.service !== service);
  return (
    <>
      <div class="finding">
        <Badge tone={tone}>{t(headline)}</Badge>
        <div class="subject">
          <div class="beside">
            <Clipped text={service} href={linkTo("transactions", { service, ...linkedRange })} />
            <Icon name="right" />
            <Clipped text={subjectOf(first)} href={reportLink(first)} />
          </div>
          <small>
            <span>
              {figuresOf(first)} · {t("{share} of the harm", { share: formatShare(cause.share) })} ·{" "}
              {t(CONFIDENCES[cause.confidence])}
            </span>
          </small>
        </div>
        <div class="actions">
          {badTraceId && (
            <a class="button" href={traceLink(badTraceId, focusOf(first))}>
              <Icon name="traces" />
              {t("Open the trace")}
            </a>
          )}
          {goodTraceId && (
            <a class="button quiet" href={traceLink(goodTraceId, { ...focusOf(first), blame: undefined })}>
              {t("A good one")}
            </a>
          )}
        </div>
      </div>
      {cause.method && (
        <p class="follow">
          {t("The added time is in")}{" "}
          <a
            href={linkTo("profiles", {
              service,
              ...linkedRange,
              type,
              name,
              host,
              version,
              against: version ? undefined : "previous",
            })}
          >
            <bdi>{shortened(methodAndLine(cause.method), 160)}</bdi>
          </a>
          {" · "}
          {describeState(cause.method)}
        </p>
      )}
      {cause.particulars.map(({ key, value, share, otherShare }) => (
        <p class="follow">
          <a href={linkTo("explore", { service, ...linkedRange, by: key === "peerHost" ? undefined : key })}>
            <bdi>{shortened(`${key}=${value}`, 100)}</bdi>
          </a>{" "}
          {t("in {share} of the bad requests, and {otherShare} of the others", {
            share: formatShare(share),
            otherShare: formatShare(otherShare),
          })}
        </p>
      ))}
      {affected.length > 0 && (
        <p class="follow muted">
          {t("Reaches {services}", {
            services: shortened(affected.map((one) => `${one.service} (${formatShare(one.share)})`).join(", "), 200),
          })}
        </p>
      )}
      {!linkedRange && more.length > 0 && (
        <div class="symptoms">
          {more.map((evidence) => (
            <div class="finding">
              <Badge>{t(evidence.symptom ? "Follows from it" : "Also")}</Badge>
              <div class="subject">
                <Clipped text={`${evidence.service} › ${subjectOf(evidence)}`} href={reportLink(evidence)} />
                <small>
                  <span>
                    {t(HEADLINES[evidence.kind][0])} · {figuresOf(evidence)}
                  </span>
                </small>
              </div>
            </div>
          ))}
        </div>
      )}
    </>
  );
}
