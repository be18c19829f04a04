import type { ComponentChildren } from "preact";
import { EvaluationNotices } from "../alerting/AlertLists";
import type { ActiveAlerts, Instances, State } from "../api/generated";
import { type Load, useCurrent, useLoad } from "../api/useLoad";
import { CauseCard } from "../diagnosis/CauseCard";
import { formatCount } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { tick } from "../state/clock";
import { chosenEnvironment, linkHere, linkTo, param } from "../state/route";
import { environmentOf } from "../state/services";
import { Caveats } from "../ui/Caveats";
import { Icon } from "../ui/Icon";
import { Loaded, Panel } from "../ui/Panel";
import { Badge, Clipped, Notice, shortened, type Tone } from "../ui/Text";
import { hasStoppedReporting } from "./health";
import { findIssues, type Issues, RECENT_MINUTES, serviceOf } from "./issues";

/** Issues listed of each kind, until the viewer asks for all. */
const MAX_LISTED = 3;

const RECENT = { range: `${RECENT_MINUTES}m`, from: undefined, to: undefined, compare: undefined };

/** The "Right now" panel. It ignores the time picker, since it is the first thing that somebody on call reads. */
export function CurrentIssues({ instances }: { instances: Load<Instances> }) {
  const issues = useLoad("issues", tick.value.now, findIssues);
  const server = useCurrent<State>("state");
  const alerts = useCurrent<ActiveAlerts>("alerts");
  const parts = [issues, server, instances, alerts];
  const all: Load<[Issues, State, Instances, ActiveAlerts]> = {
    data: issues.data &&
      server.data &&
      instances.data &&
      alerts.data && [issues.data, server.data, instances.data, alerts.data],
    error: parts.find((part) => part.error)?.error,
    reload: () => parts.forEach((part) => part.reload()),
  };
  return (
    <Panel
      title={t("Right now")}
      about={t("The last {minutes} minutes, compared with the hour before.", { minutes: RECENT_MINUTES })}
      actions={<a href={linkTo("diagnosis", RECENT)}>{t("All the evidence")}</a>}
    >
      <Loaded load={all} height={96}>
        {([found, state, reported, active]) => (
          <IssueList active={active} issues={found} server={state} reported={reported} />
        )}
      </Loaded>
    </Panel>
  );
}

function IssueList({
  issues,
  server,
  reported,
  active,
}: {
  active: ActiveAlerts;
  issues: Issues;
  server: State;
  reported: Instances;
}) {
  const { diagnosis } = issues;
  const here = chosenEnvironment();
  const firing = active.alerts.filter(
    (alert) => alert.state === "firing" && (!here || !alert.domain || environmentOf(alert) === here),
  );
  const unroutedCount = firing.filter((alert) => alert.unrouted).length;
  const silent = Map.groupBy(reported.instances.filter(hasStoppedReporting), (instance) => instance.domain);
  const serverProblems = [
    ...server.problems,
    ...(server.pushingBack ? [t("The server is applying backpressure to its clients.")] : []),
  ];
  const groups = [
    serverProblems.map((problem) => (
      <IssueCard tone="bad" headline={t("This server")} subject={problem} link={linkTo("server")} />
    )),
    diagnosis.causes.map((cause) => <CauseCard cause={cause} linkedRange={RECENT} />),
    issues.unhealthy.map(({ row, health }) => {
      const service = serviceOf(row);
      const [id, focus] =
        health.label === "Slow"
          ? [row.slowestTraceId, { role: "request", blame: "time" }]
          : health.label === "Exceptions" || !row.failedTraceId
            ? [row.errorTraceId, { role: "error" }]
            : [row.failedTraceId, { role: "request", blame: "failure" }];
      return (
        <IssueCard
          tone={health.tone}
          headline={t(health.label)}
          subject={service}
          link={linkTo("problems", { ...RECENT, service })}
          detail={t("Requests: {count} · failed: {failures} · slow: {slow} · exceptions: {errors}", {
            count: formatCount(row.count),
            failures: formatCount(row.failures),
            slow: formatCount(row.slow),
            errors: formatCount(row.errors),
          })}
        >
          {id && (
            <a class="button" href={linkTo("trace", { service, id, domain: service, ...focus })}>
              <Icon name="traces" />
              {t("Open the trace")}
            </a>
          )}
        </IssueCard>
      );
    }),
    [...silent].map(([service, hosts]) => (
      <IssueCard
        tone="warn"
        headline={t("Hosts not reporting")}
        subject={service}
        link={linkTo("heartbeats", { service })}
        detail={shortened(hosts.map(({ host }) => host).join(", "), 160)}
      />
    )),
  ];
  const showsAll = param("troubles") === "all";
  const listed = groups.flatMap((group) => (showsAll ? group : group.slice(0, MAX_LISTED)));
  const unlisted = groups.flat().length - listed.length;
  const sure = issues.completeness.complete && reported.completeness.complete && diagnosis.completeness.complete;
  return (
    <>
      <Caveats of={issues.completeness.exact ? reported.completeness : issues.completeness} />
      {issues.completeness.exact && !diagnosis.completeness.complete && <Caveats of={diagnosis.completeness} />}
      {diagnosis.causes.length > 0 && <Caveats of={diagnosis.earlier.completeness} earlier />}
      {firing.length > 0 && (
        <Notice tone={firing[0]?.severity === "critical" ? "bad" : "warn"}>
          <a href={linkTo("alerts")}>{t("Alerts firing: {count}", { count: formatCount(firing.length) })}</a> ·{" "}
          {shortened([...new Set(firing.map(({ rule }) => rule))].join(", "), 160)}
          {unroutedCount > 0 && (
            <strong> · {t("Nobody notified of {count}", { count: formatCount(unroutedCount) })}</strong>
          )}
        </Notice>
      )}
      <EvaluationNotices of={active} />
      <ol class="findings">
        {listed.map((issue) => (
          <li>{issue}</li>
        ))}
      </ol>
      {listed.length + firing.length === 0 && <NoIssues requests={diagnosis.requests} sure={sure} />}
      {(unlisted > 0 || showsAll) && (
        <p class="panel-foot">
          <a href={linkHere({ troubles: showsAll ? undefined : "all" })}>
            {showsAll ? t("Show fewer") : t("Show {count} more", { count: formatCount(unlisted) })}
          </a>
        </p>
      )}
    </>
  );
}

function NoIssues({ requests, sure }: { requests: number; sure: boolean }) {
  if (requests === 0) {
    return <Notice tone="warn">{t("No requests were received, so the services' health is unknown.")}</Notice>;
  }
  return sure ? (
    <Notice tone="good">{t("All clear: no problems in {count} requests.", { count: formatCount(requests) })}</Notice>
  ) : (
    <Notice tone="warn">{t("Nothing was detected, but the data is incomplete.")}</Notice>
  );
}

function IssueCard(props: {
  tone: Tone;
  headline: string;
  subject: string;
  link: string;
  detail?: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="finding">
      <Badge tone={props.tone}>{props.headline}</Badge>
      <div class="subject">
        <Clipped text={props.subject} href={props.link} />
        {props.detail && (
          <small>
            <span>{props.detail}</span>
          </small>
        )}
      </div>
      {props.children}
    </div>
  );
}
