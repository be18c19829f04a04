import { useEffect } from "preact/hooks";
import type { Instances, Report, Requests, Row } from "../api/reports";
import type { Domains } from "../api/server";
import { useCurrent, useReport } from "../api/useLoad";
import { Sparkline } from "../charts/Sparkline";
import { Caveats } from "../parts/Caveats";
import { Loaded, Page, Panel } from "../parts/Panel";
import { type Column, Filter, Table, textColumn } from "../parts/Table";
import { Badge, type Tone } from "../parts/Text";
import { FigureValue } from "../reports/FigureValue";
import { BLOCKED, COUNT, ERRORS, FAILED_SHARE, type Figure, minor, P99, RATE } from "../reports/figures";
import { useTrends } from "../reports/trends";
import { tick } from "../state/clock";
import { linkTo, replace } from "../state/place";
import { NO_VALUE } from "../text/numbers";
import { t } from "../text/translate";
import { serviceOf } from "./troubles";
import { hasGoneSilent, type Verdict, verdictOn } from "./verdict";
import { WrongNow } from "./WrongNow";

interface Service {
  name: string;
  requests: Row<Requests> | undefined;
  verdict: Verdict;
}

export function Overview() {
  const domains = useCurrent<Domains>("domains");
  const instances = useCurrent<Instances>("instances");
  const top = useReport<Requests>("top", {});
  const trendOf = useTrends("top", {}, top.data, ["perSecond", "failures", "p99Ms"]);
  const isNew = domains.data?.domains.length === 0;

  useEffect(() => {
    if (isNew) {
      replace(linkTo("connect"));
    }
  }, [isNew]);

  const column = (figure: Figure<Requests>, trend?: string, tone?: Tone): Column<Service> => ({
    id: figure.id,
    label: t(figure.label),
    kind: "number",
    minor: figure.minor,
    value: ({ requests }) => (requests ? figure.of(requests) : null),
    cell: ({ requests, verdict }) => (
      <div class="with-trend">
        {trend && (
          <Sparkline
            values={requests && trendOf(requests)?.[trend]}
            tone={tone && verdict.tone === "good" ? "good" : tone}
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
      value: ({ verdict }) => verdict.rank,
      cell: ({ verdict }) => <Badge tone={verdict.tone}>{t(verdict.label)}</Badge>,
    },
    column(minor({ ...COUNT, label: "Requests" })),
    column(minor(RATE), "perSecond"),
    column(FAILED_SHARE, "failures", "bad"),
    column(P99, "p99Ms", "warn"),
    column(minor(ERRORS)),
  ];

  return (
    <Page title={t("Overview")}>
      <WrongNow instances={instances} />
      <Panel
        title={t("Services")}
        about={t("Their requests in the chosen range, the worst first.")}
        actions={<Filter />}
      >
        <Loaded load={top} height={320}>
          {(report) => (
            <Loaded load={instances} height={320}>
              {(heard) => (
                <>
                  <Caveats of={report.completeness} />
                  <Table
                    label={t("Services")}
                    rows={worstFirst(report, domains.data, heard)}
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
function worstFirst(top: Report<Requests>, known: Domains | undefined, heard: Instances): Service[] {
  const rows = new Map(top.rows.map((row) => [serviceOf(row), row]));
  const reachesNow = top.to > tick.value.now - heard.silentAfterMs;
  const hostsOf = Map.groupBy(heard.instances, (instance) => instance.domain);
  const complete = top.completeness.complete && (!reachesNow || heard.completeness.complete);
  const harm = ({ requests: row }: Service) => (row ? (row.failures + row.slow) / Math.max(1, row.count) : 0);
  return [...new Set([...rows.keys(), ...(known?.domains.map(({ name }) => name) ?? [])])]
    .map((name) => {
      const [requests, hosts] = [rows.get(name), hostsOf.get(name) ?? []];
      const silentHosts = hosts.filter(
        (host) => hasGoneSilent(host) && host.lastTree + heard.silentAfterMs < top.to,
      ).length;
      return { name, requests, verdict: verdictOn({ requests, complete, hosts: hosts.length, silentHosts }) };
    })
    .sort((a, b) => a.verdict.rank - b.verdict.rank || harm(b) - harm(a));
}
