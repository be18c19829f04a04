import type { ComponentChildren } from "preact";
import type { HeartbeatFigures } from "../api/generated";
import type { Load } from "../api/useLoad";
import type { Line } from "../charts/plot";
import { TimeChart } from "../charts/TimeChart";
import { PinButton } from "../dashboards/PinButton";
import { formatBriefly, formatBytes, formatMs, formatNumber, formatReading, formatShare } from "../i18n/numbers";
import { type Phrase, t } from "../i18n/translate";
import { type PageView, usePageView } from "../state/pageView";
import { chosenRange, HOUR, stepFor } from "../state/range";
import { linkHere, type Params, param } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { type Column, Filter, Table, textColumn } from "../ui/Table";
import { Clipped } from "../ui/Text";
import { dimensionOf, type Report, type Row } from "./api";
import { MAX_CHART_POINTS } from "./Drilldown";
import { figureColumn } from "./FigureValue";
import { minor, reading } from "./figures";
import { InstanceList, InstancePanel } from "./InstanceList";
import { useReport } from "./useReport";

interface Gauge {
  /** What a dashboard knows it by. */
  panel: string;
  group: string;
  name: string;
  title: string;
  format(value: number): string;
  /** A total since the process started, of which the chart shows each step's growth. */
  grows?: boolean | undefined;
}

const COMMON = "(common)";

/** With more hosts, a chart shows their least, mean and greatest instead. */
const MAX_LINES = 8;

/** Clients report one of the two of `gc`. */
const CHARTED: [panel: string, name: string, title: Phrase, format: (value: number) => string, grows?: true][] = [
  ["heap", "heapUsedBytes", "Heap used", formatBytes],
  ["cpu", "processCpuShare", "Process CPU", formatShare],
  ["gc", "gcTotalMillis", "GC time", formatMs, true],
  ["gc", "gcRecentMillis", "GC time", formatMs],
  ["threads", "threads", "Threads", formatNumber],
  ["load", "loadAverage", "Load average", formatNumber],
  ["memory", "freeMemoryBytes", "Free host memory", formatBytes],
];

/** Undefined for a panel that is not the chart of a common figure. */
export function commonGaugeName(panel: string): { group: string; name: string } | undefined {
  const name = CHARTED.find(([one]) => one === panel)?.[1];
  return name ? { group: COMMON, name } : undefined;
}

/** The figures, and the gauges to chart: the one that the page names, then the common ones that were reported. */
function useHeartbeats(service: string): {
  figures: Load<Report<HeartbeatFigures>>;
  byHost: boolean;
  gauges?: Gauge[];
} {
  const page = usePageView();
  const [host, group, name] = [page.param("host"), page.param("group"), page.param("name")];
  const figures = useReport<HeartbeatFigures>("heartbeat", { domain: service, host });
  const hosts = useReport<HeartbeatFigures>("heartbeat", {
    domain: service,
    host,
    group: COMMON,
    by: "host",
    limit: 0,
  });
  const byHost = (hosts.data?.rowCount ?? 0) <= MAX_LINES;
  const gauges: Gauge[] = [
    ...(group && name ? [{ panel: "chart", group, name, title: `${group} · ${name}`, format: formatReading }] : []),
    ...CHARTED.filter(
      ([, one, , , grows]) => (byHost || !grows) && figures.data?.rows.some((row) => isCommon(row, one)),
    ).map(([panel, one, title, format, grows]) => ({
      panel,
      group: COMMON,
      name: one,
      title: t(title),
      format,
      grows,
    })),
  ];
  return { figures, byHost, gauges: (hosts.data ?? hosts.error) && gauges };
}

export function HeartbeatsPage({ service }: { service: string }) {
  const host = param("host");
  const { figures, byHost, gauges } = useHeartbeats(service);
  const pin = (panel: string, params: Params) => (
    <PinButton panel={panel} service={service} params={{ host, ...params }} />
  );
  return (
    <Page
      title={t("Heartbeats")}
      about={host ? <Clipped text={host} /> : t("The JVM and host metrics that each instance sends once a minute.")}
      actions={
        host && (
          <a class="button" href={linkHere({ host: undefined })}>
            {t("All hosts")}
          </a>
        )
      }
    >
      <InstanceList service={service} />
      <Loaded load={figures} height={360}>
        {(report) => (
          <>
            <Caveats of={report.completeness} />
            <div class="charts">
              {gauges?.map((gauge) => (
                <GaugeChart
                  key={gauge.panel + gauge.group + gauge.name}
                  service={service}
                  gauge={gauge}
                  byHost={byHost}
                  actions={pin(gauge.panel, gauge.panel === "chart" ? { group: gauge.group, name: gauge.name } : {})}
                />
              ))}
            </div>
            <Panel
              title={t("All metrics")}
              actions={
                <>
                  <Filter />
                  {pin("table", { sort: param("sort"), filter: param("filter") })}
                </>
              }
            >
              <FigureTable rows={report.rows} />
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** One part of the page by itself, for a dashboard. */
export function HeartbeatPanel({ service, panel }: { service: string; panel: string }) {
  return panel === "instances" ? <InstancePanel service={service} /> : <FigurePanel service={service} panel={panel} />;
}

function FigurePanel({ service, panel }: { service: string; panel: string }) {
  const { figures, byHost, gauges } = useHeartbeats(service);
  const gauge = gauges?.find((one) => one.panel === panel);
  const lacking = t(panel === "gc" && !byHost ? "There are too many hosts to chart" : "No data in this range");
  return (
    <Loaded load={gauges ? figures : { ...figures, data: undefined }} height={196}>
      {(report) => (
        <>
          {panel === "table" ? (
            <FigureTable rows={report.rows} />
          ) : gauge ? (
            <GaugeChart service={service} gauge={gauge} byHost={byHost} />
          ) : (
            <Empty icon="heart" title={lacking} />
          )}
          <Caveats of={report.completeness} />
        </>
      )}
    </Loaded>
  );
}

function FigureTable({ rows }: { rows: Row<HeartbeatFigures>[] }) {
  const page = usePageView();
  return rows.length === 0 ? (
    <Empty icon="heart" title={t("No heartbeats in this range")} />
  ) : (
    <Table label={t("All metrics")} rows={rows} columns={figureColumns(page)} />
  );
}

function isCommon(row: Row<HeartbeatFigures>, name: string): boolean {
  return dimensionOf(row, "group") === COMMON && dimensionOf(row, "name") === name;
}

function figureColumns(page: PageView): Column<Row<HeartbeatFigures>>[] {
  const chartLink = (row: Row<HeartbeatFigures>) =>
    page.linkHere({ group: dimensionOf(row, "group"), name: dimensionOf(row, "name") });
  const last = figureColumn(reading<HeartbeatFigures>("last", "Last", (readings) => readings.last));
  return [
    textColumn("group", t("Group"), (row) => dimensionOf(row, "group")),
    textColumn("name", t("Name"), (row) => dimensionOf(row, "name"), chartLink),
    { ...last, cell: (row) => (row.text === null ? last.cell?.(row) : <Clipped text={row.text} />) },
    figureColumn(minor(reading<HeartbeatFigures>("min", "Min", (readings) => readings.min))),
    figureColumn(minor(reading<HeartbeatFigures>("mean", "Mean", (readings) => readings.mean))),
    figureColumn(minor(reading<HeartbeatFigures>("max", "Max", (readings) => readings.max))),
  ];
}

function GaugeChart(props: { service: string; gauge: Gauge; byHost: boolean; actions?: ComponentChildren }) {
  const { service, gauge, byHost } = props;
  const page = usePageView();
  const load = useReport<HeartbeatFigures>("heartbeat", {
    domain: service,
    host: page.param("host"),
    group: gauge.group,
    name: gauge.name,
    step: stepFor(chosenRange(), MAX_CHART_POINTS),
    ...(byHost ? { by: "host", trend: "mean,last" } : { limit: 0 }),
  });
  return (
    <Loaded load={load} height={page.onDashboard ? 196 : 262}>
      {({ from, to, rows, series = [] }) => {
        const ofHosts = rows
          .toSorted((a, b) => dimensionOf(a, "host").localeCompare(dimensionOf(b, "host")))
          .map((row) => ({
            label: dimensionOf(row, "host"),
            values: gauge.grows ? growthOf(row.trend?.last ?? []) : (row.trend?.mean ?? []),
          }));
        const ofAll = (["min", "mean", "max"] as const).map((field) => ({
          label: t(({ min: "Min", mean: "Mean", max: "Max" } as const)[field]),
          values: series.map((point) => point[field]),
        }));
        const lines: Line[] = (byHost ? ofHosts : ofAll).map((line, index) => ({
          ...line,
          colour: `series-${index + 1}`,
          joined: to - from > 3 * HOUR,
        }));
        return (
          <TimeChart
            title={gauge.title}
            times={series.map((point) => point.time)}
            lines={lines}
            covered={{ from, to }}
            format={gauge.format}
            formatAxis={gauge.format === formatReading ? formatBriefly : undefined}
            actions={props.actions}
          />
        );
      }}
    </Loaded>
  );
}

/** A total that falls belongs to a process that has restarted, and leaves a gap. */
function growthOf(totals: (number | null)[]): (number | null)[] {
  return totals.map((total, index) => {
    const before = totals[index - 1] ?? null;
    return total === null || before === null || total < before ? null : total - before;
  });
}
