import type { BoundedPercentile, BusinessFigures } from "../api/generated";
import { KINDS } from "../i18n/labels";
import { formatExactly, NO_VALUE } from "../i18n/numbers";
import { labelFor, type Phrase, t } from "../i18n/translate";
import type { Column } from "../ui/Table";
import { dimensionOf, type Row } from "./api";
import { Drilldown } from "./Drilldown";
import { figureColumn } from "./FigureValue";
import { type ChartOf, counted, type Figure, minor, plain, reading, timed } from "./figures";
import type { ReportView } from "./ReportView";

/** A counter's value is its sum. Its count is that value again, or the number of calls, as its client has it. */
const RECORDS = counted<BusinessFigures>("count", "Count", (metric) =>
  metric.kind === "counter" || metric.kind === "updown" ? null : metric.count,
);
const SUM: Figure<BusinessFigures> = {
  ...plain("sum", "Sum", (metric) => (metric.kind === "gauge" || metric.kind === "updown" ? null : metric.sum)),
  format: formatExactly,
  sums: true,
};
const MEAN = reading<BusinessFigures>("mean", "Mean", (metric) => metric.mean);
const MIN = reading<BusinessFigures>("min", "Min", (metric) => metric.min);
const MAX = reading<BusinessFigures>("max", "Max", (metric) => metric.max);
const LAST = reading<BusinessFigures>("last", "Last", (metric) => metric.last);
const P50 = timed<BusinessFigures>("p50Ms", "p50", (metric) => metric.p50Ms);
const P99 = timed<BusinessFigures>("p99Ms", "p99", (metric) => metric.p99Ms);

const SUM_CHART: ChartOf<BusinessFigures> = {
  id: "sum",
  title: "Sum",
  lines: [{ figure: SUM, colour: "series-1", style: "bars" }],
};
const COUNT_CHART: ChartOf<BusinessFigures> = {
  id: "count",
  title: "Count",
  lines: [{ figure: RECORDS, colour: "series-1", style: "bars" }],
};
const MEAN_CHART: ChartOf<BusinessFigures> = {
  id: "mean",
  title: "Mean",
  lines: [{ figure: MEAN, colour: "series-2" }],
};
const TIMER_CHART: ChartOf<BusinessFigures> = {
  id: "values",
  title: "Latency",
  lines: [
    { figure: timed("mean", "Mean", (metric) => metric.mean), colour: "series-2" },
    { figure: P99, colour: "series-3" },
  ],
};

/** The sum of a gauge or a timer mostly tells how often it was recorded. */
function mainFigureOf({ kind }: BusinessFigures): Figure<BusinessFigures> {
  return kind === "gauge" || kind === "updown" || kind === "timer" ? MEAN : SUM;
}

function shownFor({ kind, percentiles }: BusinessFigures): {
  tiles: Figure<BusinessFigures>[];
  charts: ChartOf<BusinessFigures>[];
} {
  if (percentiles) {
    const mean = kind === "timer" ? timed<BusinessFigures>("mean", "Mean", (metric) => metric.mean) : MEAN;
    const bounded = (label: Phrase, rank: string, field: keyof BoundedPercentile) =>
      (kind === "timer" ? timed : reading)<BusinessFigures>(
        `${rank}-${field}`,
        label,
        (metric) => metric.percentiles?.[rank]?.[field] ?? null,
      );
    const p99 = bounded("p99", "p99", "value");
    return {
      tiles: [
        RECORDS,
        mean,
        bounded("p50", "p50", "value"),
        p99,
        bounded("p99, at least", "p99", "atLeast"),
        bounded("p99, at most", "p99", "atMost"),
      ],
      charts: [
        COUNT_CHART,
        {
          id: "values",
          title: kind === "timer" ? "Latency" : "Values",
          lines: [
            { figure: mean, colour: "series-2" },
            { figure: p99, colour: "series-3" },
          ],
        },
      ],
    };
  }
  switch (kind) {
    case "counter":
      return { tiles: [SUM], charts: [SUM_CHART] };
    case "gauge":
    case "updown":
      return { tiles: [LAST, MEAN, MIN, MAX], charts: [MEAN_CHART] };
    case "timer":
      return {
        tiles: [RECORDS, timed("mean", "Mean", (metric) => metric.mean), P50, P99],
        charts: [COUNT_CHART, TIMER_CHART],
      };
    default:
      return { tiles: [RECORDS, SUM, MEAN], charts: [SUM_CHART, COUNT_CHART] };
  }
}

export function BusinessPage({ service }: { service: string }) {
  return <Drilldown view={businessView(service)} />;
}

export function businessView(service: string): ReportView<BusinessFigures> {
  const kind: Column<Row<BusinessFigures>> = {
    id: "kind",
    label: t("Kind"),
    kind: "fixed",
    value: (row) => (row.kind ? labelFor(KINDS, row.kind) : NO_VALUE),
  };
  return {
    report: "business",
    title: t("Business metrics"),
    about: t("The application's own counters, gauges and timers. Timers are in milliseconds."),
    service,
    levels: [["name"], ["name", "tags"], ["name", "host"]],
    summaryFrom: ({ name }) => (name === undefined ? undefined : "business"),
    tiles: (total) => shownFor(total).tiles,
    charts: (total) => shownFor(total).charts,
    otherCharts: [SUM_CHART, COUNT_CHART, MEAN_CHART],
    columns: () => [kind, ...[minor(RECORDS), SUM, MEAN, minor(MIN), minor(MAX), minor(LAST)].map(figureColumn)],
    topRowCharts: (rows) =>
      rows.map((row) => {
        const figure = mainFigureOf(row);
        const name = dimensionOf(row, "name");
        return {
          title: name,
          figure,
          lines: [{ label: t(figure.label), row }],
          pin: { panel: figure.id, picked: { name } },
        };
      }),
    examples: () => [],
    trend: (metric) => mainFigureOf(metric).id,
    whenEmpty: t("The service sent no such metrics. Try a longer range."),
  };
}
