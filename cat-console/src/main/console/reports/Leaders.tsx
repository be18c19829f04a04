import type { Report } from "../api/reports";
import { useReport } from "../api/useLoad";
import { TimeChart } from "../charts/TimeChart";
import { Loaded } from "../parts/Panel";
import type { Params } from "../state/place";
import type { ReportView } from "./ReportView";
import { stepForRows } from "./trends";

const MOST_LEADERS = 6;

/** The busiest rows side by side, where a chart of their total would mix unlike things. */
export function Leaders<F>(props: { view: ReportView<F>; query: Params; table: Report<F> | undefined }) {
  const { view, table } = props;
  const step = stepForRows(table);
  const params = { ...props.query, compare: undefined, step, series: "rows", limit: MOST_LEADERS };
  const load = useReport<F>(view.report, step && params);
  if (table && !step) {
    return null;
  }
  return (
    <Loaded load={load} height={250}>
      {({ from, to, rows, series = [] }) => (
        <div class="charts">
          {view.leaders?.(rows).map(({ title, figure, lines }) => (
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
