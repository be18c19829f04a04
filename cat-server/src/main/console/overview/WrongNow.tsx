import type { ComponentChildren } from "preact";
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
import { formatCount, formatShare } from "../text/numbers";
import { t } from "../text/translate";
import { findTroubles, RECENT_MINUTES, serviceOf, type Troubles } from "./troubles";

/** Of each kind, until the viewer asks for all. */
const MOST_LISTED = 3;

/** It ignores the time picker, since it is the first thing that somebody on call reads. */
export function WrongNow({ instances }: { instances: Load<Instances> }) {
  const troubles = useLoad("troubles", tick.value.now, findTroubles);
  const server = useCurrent<ServerState>("state");
  const parts = [troubles, server, instances];
  const all: Load<[Troubles, ServerState, Instances]> = {
    data: troubles.data && server.data && instances.data && [troubles.data, server.data, instances.data],
    error: parts.find((part) => part.error)?.error,
    reload: () => parts.forEach((part) => part.reload()),
  };
  return (
    <Panel
      title={t("Right now")}
      about={t("The last {minutes} minutes, beside the hour before.", { minutes: RECENT_MINUTES })}
    >
      <Loaded load={all} height={96}>
        {([found, state, heard]) => <TroubleList troubles={found} server={state} heard={heard} />}
      </Loaded>
    </Panel>
  );
}

function TroubleList({ troubles, server, heard }: { troubles: Troubles; server: ServerState; heard: Instances }) {
  const silent = Map.groupBy(
    heard.instances.filter((instance) => instance.silent),
    (instance) => instance.domain,
  );
  const serverProblems = [...server.problems, ...(server.pushingBack ? [t("It is slowing its clients down.")] : [])];
  const groups = [
    serverProblems.map((problem) => (
      <Trouble tone="bad" headline={t("This server")} subject={problem} link={linkTo("server")} />
    )),
    troubles.changed.map(({ service, finding }) => <FindingCard service={service} finding={finding} namesService />),
    troubles.failing.map((row) => (
      <Trouble
        tone="bad"
        headline={t("Failing")}
        subject={serviceOf(row)}
        link={linkTo("problems", { service: serviceOf(row) })}
        detail={t("{share} of {count} requests failed", {
          share: formatShare(row.failures / row.count),
          count: formatCount(row.count),
        })}
      >
        {row.failedTraceId && (
          <a class="button" href={linkTo("trace", { service: serviceOf(row), id: row.failedTraceId })}>
            <Icon name="traces" />
            {t("Open the trace")}
          </a>
        )}
      </Trouble>
    )),
    troubles.withoutRequests.map((service) => (
      <Trouble
        tone="bad"
        headline={t("No requests")}
        subject={service}
        link={linkTo("transactions", { service })}
        detail={t("It was busy in the hour before.")}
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
      <ol class="findings">
        {listed.map((trouble) => (
          <li>{trouble}</li>
        ))}
      </ol>
      {listed.length === 0 && <AllQuiet requests={troubles.requests} sure={sure} />}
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
