import { useEffect } from "preact/hooks";
import type { Answers, Instances, TopFigures } from "../api/generated";
import { useCurrent } from "../api/useLoad";
import { Sparkline } from "../charts/Sparkline";
import { formatCount, NO_VALUE } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { HangingPanel } from "../profiles/HangingPanel";
import type { Report, Row } from "../reports/api";
import { FigureValue } from "../reports/FigureValue";
import { BLOCKED, COUNT, ERRORS, FAILED_SHARE, type Figure, minor, P99, RATE } from "../reports/figures";
import { useTrends } from "../reports/trends";
import { useReport } from "../reports/useReport";
import { tick } from "../state/clock";
import { chosenEnvironment, linkHere, linkTo, param, replace, servicesHere } from "../state/route";
import { NO_LABEL, nameOf } from "../state/services";
import { session } from "../state/session";
import { Caveats } from "../ui/Caveats";
import { Loaded, Page, Panel } from "../ui/Panel";
import { type Column, Filter, Table, textColumn } from "../ui/Table";
import { Badge, Notice, type Tone } from "../ui/Text";
import { ViewSwitch } from "../ui/ViewSwitch";
import { CurrentIssues } from "./CurrentIssues";
import { type Health, hasStoppedReporting, healthOf } from "./health";
import { serviceOf } from "./issues";

interface Service {
  name: string;
  requests: Row<TopFigures> | undefined;
  health: Health;
}

export function OverviewPage() {
  const domains = useCurrent<Answers["domains"]>("domains");
  const instances = useCurrent<Instances>("instances");
  const top = useReport<TopFigures>("top", {});
  const trendOf = useTrends("top", {}, top.data, ["perSecond", "failures", "p99Ms"]);
  const owners = new Map(servicesHere(domains.data?.domains ?? []).map((one) => [nameOf(one), one.owner ?? ""]));
  const isMine = (name: string) => !!session.value?.user?.teams?.includes(owners.get(name) ?? "");
  const hasOthers = [...owners.keys()].some(isMine) && ![...owners.keys()].every(isMine);
  const onlyMine = hasOthers && param("show") !== "all";
  const isNew = domains.data?.domains.length === 0 && !!session.value?.user?.allServices;
  const unlabelled = domains.data?.domains.filter((one) => !one.environment && !one.name.startsWith("(")).length ?? 0;

  useEffect(() => {
    if (isNew) {
      replace(linkTo("connect"));
    }
  }, [isNew]);

  const column = (figure: Figure<TopFigures>, trend?: string, tone?: Tone): Column<Service> => ({
    id: figure.id,
    label: t(figure.label),
    kind: "number",
    minor: figure.minor,
    value: ({ requests }) => (requests ? figure.of(requests) : null),
    cell: ({ requests, health }) => (
      <div class="with-trend">
        {trend && (
          <Sparkline
            values={requests && trendOf(requests)?.[trend]}
            tone={tone && health.tone === "good" ? "good" : tone}
          />
        )}
        {requests ? <FigureValue figure={figure} of={requests} /> : <span>{NO_VALUE}</span>}
      </div>
    ),
  });
  const columns: Column<Service>[] = [
    textColumn(
      "name",
      t("Service"),
      ({ name }) => name,
      ({ name }) => linkTo("transactions", { service: name }),
    ),
    {
      id: "status",
      label: t("Status"),
      kind: "fixed",
      value: ({ health }) => health.rank,
      cell: ({ health }) => <Badge tone={health.tone}>{t(health.label)}</Badge>,
    },
    ...([...owners.values()].some(Boolean)
      ? [{ ...textColumn<Service>("team", t("Team"), ({ name }) => owners.get(name) ?? ""), minor: true }]
      : []),
    column(minor({ ...COUNT, label: "Requests" })),
    column(minor(RATE), "perSecond"),
    column(FAILED_SHARE, "failures", "bad"),
    column(P99, "p99Ms", "warn"),
    column(minor(ERRORS)),
  ];

  return (
    <Page title={t("Overview")}>
      {domains.data?.domains.length === 0 && !isNew && (
        <Notice tone="warn">{t("None of your services has reported, or you are in no team.")}</Notice>
      )}
      <CurrentIssues instances={instances} />
      <HangingPanel />
      {unlabelled > 0 && (chosenEnvironment() ?? NO_LABEL) !== NO_LABEL && (
        <Notice tone="warn">
          <a href={linkHere({ environment: NO_LABEL })}>
            {t("Services that name no environment, and are not shown here: {count}", {
              count: formatCount(unlabelled),
            })}
          </a>
        </Notice>
      )}
      <Panel
        title={t(onlyMine || !session.value?.user?.allServices ? "My services" : "Services")}
        about={t("Requests in the selected range, worst service first.")}
        actions={
          <>
            {hasOthers && (
              <ViewSwitch
                label={t("Services")}
                choices={[
                  { label: t("My services"), params: { show: undefined }, chosen: onlyMine },
                  { label: t("All services"), params: { show: "all" }, chosen: !onlyMine },
                ]}
              />
            )}
            <Filter />
          </>
        }
      >
        <Loaded load={top} height={320}>
          {(report) => (
            <Loaded load={instances} height={320}>
              {(reported) => (
                <>
                  <Caveats of={report.completeness} />
                  <Table
                    label={t("Services")}
                    rows={worstFirst(report, domains.data, reported).filter(({ name }) => !onlyMine || isMine(name))}
                    columns={report.total.blocked > 0 ? [...columns, column(BLOCKED)] : columns}
                  />
                </>
              )}
            </Loaded>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}

/** A service that sent nothing in the range is listed too. */
function worstFirst(top: Report<TopFigures>, known: Answers["domains"] | undefined, reported: Instances): Service[] {
  const rows = new Map(top.rows.map((row) => [serviceOf(row), row]));
  const reachesNow = top.to > tick.value.now - reported.silentAfterMs;
  const hostsOf = Map.groupBy(reported.instances, (instance) => instance.domain);
  const complete = top.completeness.complete && (!reachesNow || reported.completeness.complete);
  const harm = ({ requests: row }: Service) => (row ? (row.failures + row.slow) / Math.max(1, row.count) : 0);
  return [...new Set([...rows.keys(), ...servicesHere(known?.domains ?? []).map(nameOf)])]
    .map((name) => {
      const [requests, hosts] = [rows.get(name), hostsOf.get(name) ?? []];
      const silentHosts = hosts.filter(
        (host) => hasStoppedReporting(host) && host.lastTree + reported.silentAfterMs < top.to,
      ).length;
      return { name, requests, health: healthOf({ requests, complete, hosts: hosts.length, silentHosts }) };
    })
    .sort((a, b) => a.health.rank - b.health.rank || harm(b) - harm(a));
}
