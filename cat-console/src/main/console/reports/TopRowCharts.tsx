import { TimeChart } from "../charts/TimeChart";
import type { Params } from "../state/route";
import { Loaded } from "../ui/Panel";
import type { Report } from "./api";
import type { ReportView } from "./ReportView";
import { stepForRows } from "./trends";
import { useReport } from "./useReport";

const MAX_CHARTED_ROWS = 6;

/** Charts of the busiest rows, for a view whose total would be meaningless. */
export function TopRowCharts<F>(props: { view: ReportView<F>; query: Params; table: Report<F> | undefined }) {
  const { view, table } = props;
  const step = stepForRows(table);
  const params = { ...props.query, compare: undefined, step, series: "rows", limit: MAX_CHARTED_ROWS };
  const load = useReport<F>(view.report, step && params);
  if (table && !step) {
    return null;
  }
  return (
    <Loaded load={load} height={250}>
      {({ from, to, rows, series = [] }) => (
        <div class="charts">
          {view.topRowCharts?.(rows).map(({ title, figure, lines }) => (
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
            />
          ))}
        </div>
      )}
    </Loaded>
  );
}
