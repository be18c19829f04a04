import type { ComponentChildren } from "preact";
import type { Load } from "../api/useLoad";
import { TimeChart } from "../charts/TimeChart";
import { PinButton } from "../dashboards/PinButton";
import type { Params } from "../state/route";
import { Loaded } from "../ui/Panel";
import type { Report } from "./api";
import { asPageParams, type ChartOfRows, type Picked, type ReportView } from "./ReportView";
import { stepForRows } from "./trends";
import { useReport } from "./useReport";

const MAX_CHARTED_ROWS = 6;

/** Loads nothing until the table has come, or if it has no rows or too many. */
export function useTopRows<F>(view: ReportView<F>, query: Params, table: Report<F> | undefined): Load<Report<F>> {
  const step = stepForRows(table);
  const params = { ...query, compare: undefined, step, series: "rows", limit: MAX_CHARTED_ROWS };
  return useReport<F>(view.report, step && params);
}

/** Charts of the busiest rows, for a view whose total would be meaningless. */
export function TopRowCharts<F>(props: {
  view: ReportView<F>;
  picked: Picked;
  query: Params;
  table: Report<F> | undefined;
}) {
  const { view, table } = props;
  const load = useTopRows(view, props.query, table);
  if (table && !stepForRows(table)) {
    return null;
  }
  return (
    <Loaded load={load} height={250}>
      {(report) => (
        <div class="charts">
          {view.topRowCharts?.(report.rows).map((chart) => (
            <TopRowChart
              report={report}
              chart={chart}
              actions={
                <PinButton
                  panel={chart.pin.panel}
                  service={view.service}
                  params={asPageParams({ ...props.picked, ...chart.pin.picked })}
                />
              }
            />
          ))}
        </div>
      )}
    </Loaded>
  );
}

export function TopRowChart<F>(props: { report: Report<F>; chart: ChartOfRows<F>; actions?: ComponentChildren }) {
  const { from, to, series = [] } = props.report;
  const { title, figure, lines } = props.chart;
  return (
    <TimeChart
      title={title}
      times={series.map(({ time }) => time)}
      covered={{ from, to }}
      format={figure.format}
      lines={lines.map(({ label, row }, index) => ({
        label,
        values: row.series?.map((point) => figure.of(point)) ?? [],
        colour: `series-${index + 1}`,
        style: figure.sums && "bars",
      }))}
      actions={props.actions}
    />
  );
}
