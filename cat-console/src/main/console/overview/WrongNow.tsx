import type { ComponentChildren } from "preact";
import { JudgingNotices } from "../alerts/AlertLists";
import type { ActiveAlerts } from "../api/alerts";
import type { Instances } from "../api/reports";
import type { ServerState } from "../api/server";
import { type Load, useCurrent, useLoad } from "../api/useLoad";
import { FindingCard } from "../changes/FindingCard";
import { Caveats, Notice } from "../parts/Caveats";
import { Icon } from "../parts/Icon";
import { Loaded, Panel } from "../parts/Panel";
import { Badge, Clipped, shortened, type Tone } from "../parts/Text";
import { tick } from "../state/clock";
import { linkHere, linkTo, param } from "../state/place";
import { formatCount, formatNumber } from "../text/numbers";
import { t } from "../text/translate";
import { findTroubles, RECENT_MINUTES, serviceOf, type Troubles } from "./troubles";
import { hasGoneSilent } from "./verdict";

/** Of each kind, until the viewer asks for all. */
const MOST_LISTED = 3;

const RECENT = { range: `${RECENT_MINUTES}m`, from: undefined, to: undefined, compare: undefined };

/** It ignores the time picker, since it is the first thing that somebody on call reads. */
export function WrongNow({ instances }: { instances: Load<Instances> }) {
  const troubles = useLoad("troubles", tick.value.now, findTroubles);
  const server = useCurrent<ServerState>("state");
  const alerts = useCurrent<ActiveAlerts>("alerts");
  const parts = [troubles, server, instances, alerts];
  const all: Load<[Troubles, ServerState, Instances, ActiveAlerts]> = {
    data: troubles.data &&
      server.data &&
      instances.data &&
      alerts.data && [troubles.data, server.data, instances.data, alerts.data],
    error: parts.find((part) => part.error)?.error,
    reload: () => parts.forEach((part) => part.reload()),
  };
  return (
    <Panel
      title={t("Right now")}
      about={t("The last {minutes} minutes, beside the hour before.", { minutes: RECENT_MINUTES })}
    >
      <Loaded load={all} height={96}>
        {([found, state, heard, active]) => (
          <TroubleList active={active} troubles={found} server={state} heard={heard} />
        )}
      </Loaded>
    </Panel>
  );
}

function TroubleList({
  troubles,
  server,
  heard,
  active,
}: {
  active: ActiveAlerts;
  troubles: Troubles;
  server: ServerState;
  heard: Instances;
}) {
  const firing = active.alerts.filter((alert) => alert.state === "firing");
  const untold = firing.filter((alert) => alert.unrouted).length;
  const silent = Map.groupBy(heard.instances.filter(hasGoneSilent), (instance) => instance.domain);
  const serverProblems = [...server.problems, ...(server.pushingBack ? [t("It is slowing its clients down.")] : [])];
  const groups = [
    serverProblems.map((problem) => (
      <Trouble tone="bad" headline={t("This server")} subject={problem} link={linkTo("server")} />
    )),
    troubles.changed.map(({ changes, finding }) => <FindingCard of={changes} finding={finding} linkedRange={RECENT} />),
    troubles.unwell.map(({ row, verdict }) => {
      const service = serviceOf(row);
      const [id, focus] =
        verdict.label === "Slow"
          ? [row.slowestTraceId, { role: "request", blame: "time" }]
          : verdict.label === "Exceptions" || !row.failedTraceId
            ? [row.errorTraceId, { role: "error" }]
            : [row.failedTraceId, { role: "request", blame: "failure" }];
      return (
        <Trouble
          tone={verdict.tone}
          headline={t(verdict.label)}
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
        </Trouble>
      );
    }),
    troubles.deserted.map((row) => (
      <Trouble
        tone={row.count === 0 ? "bad" : "warn"}
        headline={t(row.count === 0 ? "No requests" : "Traffic fell")}
        subject={serviceOf(row)}
        link={linkTo("transactions", { ...RECENT, range: "3h", service: serviceOf(row) })}
        detail={t("{before} → {after} calls a second", {
          before: formatNumber(row.earlier?.perSecond ?? 0),
          after: formatNumber(row.perSecond),
        })}
      />
    )),
    [...silent].map(([service, hosts]) => (
      <Trouble
        tone="warn"
        headline={t("Hosts silent")}
        subject={service}
        link={linkTo("heartbeats", { service })}
        detail={shortened(hosts.map(({ host }) => host).join(", "), 160)}
      />
    )),
  ];
  const showsAll = param("troubles") === "all";
  const listed = groups.flatMap((group) => (showsAll ? group : group.slice(0, MOST_LISTED)));
  const unlisted = groups.flat().length - listed.length;
  const sure = troubles.completeness.complete && heard.completeness.complete && troubles.notExamined === 0;
  return (
    <>
      <Caveats of={troubles.completeness.exact ? heard.completeness : troubles.completeness} />
      {troubles.changed.length > 0 && <Caveats of={troubles.earlierCompleteness} earlier />}
      {firing.length > 0 && (
        <Notice tone={firing[0]?.severity === "critical" ? "bad" : "warn"}>
          <a href={linkTo("alerts")}>{t("Alerts firing: {count}", { count: formatCount(firing.length) })}</a> ·{" "}
          {shortened([...new Set(firing.map(({ rule }) => rule))].join(", "), 160)}
          {untold > 0 && <strong> · {t("Nobody was told of {count}", { count: formatCount(untold) })}</strong>}
        </Notice>
      )}
      <JudgingNotices of={active} />
      <ol class="findings">
        {listed.map((trouble) => (
          <li>{trouble}</li>
        ))}
      </ol>
      {listed.length + firing.length === 0 && <AllQuiet requests={troubles.requests} sure={sure} />}
      {(unlisted > 0 || showsAll || troubles.notExamined > 0) && (
        <p class="panel-foot">
          {(unlisted > 0 || showsAll) && (
            <a href={linkHere({ troubles: showsAll ? undefined : "all" })}>
              {showsAll ? t("Show fewer") : t("Show {count} more", { count: formatCount(unlisted) })}
            </a>
          )}{" "}
          {troubles.notExamined > 0 &&
            t("Services that also look worse and were not examined: {count}.", {
              count: formatCount(troubles.notExamined),
            })}
        </p>
      )}
    </>
  );
}

function AllQuiet({ requests, sure }: { requests: number; sure: boolean }) {
  if (requests === 0) {
    return <Notice tone="warn">{t("No requests have come in, so there is no telling how the services are.")}</Notice>;
  }
  return sure ? (
    <Notice tone="good">{t("Nothing wrong was found in {count} requests.", { count: formatCount(requests) })}</Notice>
  ) : (
    <Notice tone="warn">{t("Nothing was found, but not everything could be seen.")}</Notice>
  );
}

function Trouble(props: {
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
