import type { DomainName, Instances, TopFigures } from "../api/generated";
import { type Load, useCurrent } from "../api/useLoad";
import { Sparkline } from "../charts/Sparkline";
import { NO_VALUE } from "../i18n/numbers";
import { t } from "../i18n/translate";
import type { Report, Row } from "../reports/api";
import { FigureValue } from "../reports/FigureValue";
import { BLOCKED, COUNT, ERRORS, FAILED_SHARE, type Figure, minor, P99, RATE } from "../reports/figures";
import { useTrends } from "../reports/trends";
import { useReport } from "../reports/useReport";
import { tick } from "../state/clock";
import { usePageView } from "../state/pageView";
import { linkTo, servicesHere } from "../state/route";
import { fleet, isCalled, nameOf } from "../state/services";
import { session } from "../state/session";
import { Caveats } from "../ui/Caveats";
import { Loaded } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import { Badge, type Tone } from "../ui/Text";
import { type Health, hasStoppedReporting, healthOf } from "./health";
import { serviceOf } from "./issues";

interface Service {
  name: string;
  requests: Row<TopFigures> | undefined;
  health: Health;
}

interface Ownership {
  /** By service, its team. */
  owners: Map<string, string>;
  isMine(service: string): boolean;
  /** Whether the viewer's teams have some of the services, and not all. */
  hasOthers: boolean;
  onlyMine: boolean;
}

export function useOwnership(domains: DomainName[]): Ownership {
  const page = usePageView();
  const owners = new Map(servicesHere(domains).map((one) => [nameOf(one), one.owner ?? ""]));
  const isMine = (name: string) => !!session.value?.user?.teams?.includes(owners.get(name) ?? "");
  const hasOthers = [...owners.keys()].some(isMine) && ![...owners.keys()].every(isMine);
  return { owners, isMine, hasOthers, onlyMine: hasOthers && page.param("show") !== "all" };
}

/** The table by itself, for a dashboard. With a service, it has that one's row. */
export function ServicePanel({ service }: { service: string | undefined }) {
  const { domains } = fleet.value;
  const { onlyMine } = useOwnership(domains);
  return (
    <>
      <ServiceTable domains={domains} instances={useCurrent<Instances>("instances")} service={service} />
      {onlyMine && !service && <p class="panel-foot">{t("My services")}</p>}
    </>
  );
}

/** Each service's health and requests. */
export function ServiceTable(props: {
  domains: DomainName[];
  instances: Load<Instances>;
  service?: string | undefined;
}) {
  const { domains, instances, service } = props;
  const top = useReport<TopFigures>("top", {});
  const trendOf = useTrends("top", {}, top.data, ["perSecond", "failures", "p99Ms"]);
  const { owners, isMine, onlyMine } = useOwnership(domains);
  const named = service
    ? [
        service,
        ...servicesHere(domains)
          .filter((one) => isCalled(one, service))
          .map(nameOf),
      ]
    : undefined;
  const isShown = ({ name }: Service) => (named ? named.includes(name) : !onlyMine || isMine(name));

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
    <Loaded load={top} height={320}>
      {(report) => (
        <Loaded load={instances} height={320}>
          {(reported) => (
            <>
              <Caveats of={report.completeness} />
              <Table
                label={t("Services")}
                rows={worstFirst(report, domains, reported).filter(isShown)}
                columns={report.total.blocked > 0 ? [...columns, column(BLOCKED)] : columns}
              />
            </>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

/** A service that sent nothing in the range is listed too. */
function worstFirst(top: Report<TopFigures>, known: DomainName[], reported: Instances): Service[] {
  const rows = new Map(top.rows.map((row) => [serviceOf(row), row]));
  const reachesNow = top.to > tick.value.now - reported.silentAfterMs;
  const hostsOf = Map.groupBy(reported.instances, (instance) => instance.domain);
  const complete = top.completeness.complete && (!reachesNow || reported.completeness.complete);
  const harm = ({ requests: row }: Service) => (row ? (row.failures + row.slow) / Math.max(1, row.count) : 0);
  return [...new Set([...rows.keys(), ...servicesHere(known).map(nameOf)])]
    .map((name) => {
      const [requests, hosts] = [rows.get(name), hostsOf.get(name) ?? []];
      const silentHosts = hosts.filter(
        (host) => hasStoppedReporting(host) && host.lastTree + reported.silentAfterMs < top.to,
      ).length;
      return { name, requests, health: healthOf({ requests, complete, hosts: hosts.length, silentHosts }) };
    })
    .sort((a, b) => a.health.rank - b.health.rank || harm(b) - harm(a));
}
