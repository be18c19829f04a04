import type { HeartbeatFigures } from "../api/generated";
import type { Line } from "../charts/plot";
import { TimeChart } from "../charts/TimeChart";
import { formatBriefly, formatBytes, formatMs, formatNumber, formatReading, formatShare } from "../i18n/numbers";
import { type Phrase, t } from "../i18n/translate";
import { chosenRange, HOUR, stepFor } from "../state/range";
import { linkHere, param } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { type Column, Filter, Table, textColumn } from "../ui/Table";
import { Clipped } from "../ui/Text";
import { dimensionOf, type Row } from "./api";
import { MAX_CHART_POINTS } from "./Drilldown";
import { figureColumn } from "./FigureValue";
import { minor, reading } from "./figures";
import { InstanceList } from "./InstanceList";
import { useReport } from "./useReport";

interface Gauge {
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

const CHARTED: [name: string, title: Phrase, format: (value: number) => string, grows?: true][] = [
  ["heapUsedBytes", "Heap used", formatBytes],
  ["processCpuShare", "Process CPU", formatShare],
  ["gcTotalMillis", "GC time", formatMs, true],
  ["gcRecentMillis", "GC time", formatMs],
  ["threads", "Threads", formatNumber],
  ["loadAverage", "Load average", formatNumber],
  ["freeMemoryBytes", "Free host memory", formatBytes],
];

export function HeartbeatsPage({ service }: { service: string }) {
  const [host, group, name] = [param("host"), param("group"), param("name")];
  const figures = useReport<HeartbeatFigures>("heartbeat", { domain: service, host });
  const hosts = useReport<HeartbeatFigures>("heartbeat", {
    domain: service,
    host,
    group: COMMON,
    by: "host",
    limit: 0,
  });
  const fewHosts = (hosts.data?.rowCount ?? 0) <= MAX_LINES;
  const gauges = (rows: Row<HeartbeatFigures>[]): Gauge[] => [
    ...(group && name ? [{ group, name, title: `${group} · ${name}`, format: formatReading }] : []),
    ...CHARTED.filter(([one, , , grows]) => (fewHosts || !grows) && rows.some((row) => isCommon(row, one))).map(
      ([one, title, format, grows]) => ({ group: COMMON, name: one, title: t(title), format, grows }),
    ),
  ];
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
              {(hosts.data ?? hosts.error) &&
                gauges(report.rows).map((gauge) => (
                  <GaugeChart key={gauge.group + gauge.name} service={service} gauge={gauge} byHost={fewHosts} />
                ))}
            </div>
            <Panel title={t("All metrics")} actions={<Filter />}>
              {report.rows.length === 0 ? (
                <Empty icon="heart" title={t("No heartbeats in this range")} />
              ) : (
                <Table label={t("All metrics")} rows={report.rows} columns={figureColumns()} />
              )}
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function isCommon(row: Row<HeartbeatFigures>, name: string): boolean {
  return dimensionOf(row, "group") === COMMON && dimensionOf(row, "name") === name;
}

function figureColumns(): Column<Row<HeartbeatFigures>>[] {
  const chartLink = (row: Row<HeartbeatFigures>) =>
    linkHere({ group: dimensionOf(row, "group"), name: dimensionOf(row, "name") });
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

function GaugeChart({ service, gauge, byHost }: { service: string; gauge: Gauge; byHost: boolean }) {
  const load = useReport<HeartbeatFigures>("heartbeat", {
    domain: service,
    host: param("host"),
    group: gauge.group,
    name: gauge.name,
    step: stepFor(chosenRange(), MAX_CHART_POINTS),
    ...(byHost ? { by: "host", trend: "mean,last" } : { limit: 0 }),
  });
  return (
    <Loaded load={load} height={262}>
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
