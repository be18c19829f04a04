import type { ComponentChildren } from "preact";
import type { Line } from "../charts/plot";
import { TimeChart } from "../charts/TimeChart";
import { formatBriefly, formatCount } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { IncompleteMark } from "../ui/Caveats";
import { Tile } from "../ui/Text";
import type { Report } from "./api";
import { Change, FigureValue } from "./FigureValue";
import type { ChartOf, Figure } from "./figures";

export function Tiles<F>({ report, figures }: { report: Report<F>; figures: Figure<F>[] }) {
  return (
    <dl class="tiles">
      {figures.map((figure) => (
        <Tile id={figure.id} label={t(figure.label)}>
          <FigureValue figure={figure} of={report.total} />
          <IncompleteMark of={report.completeness} />
          {report.earlier && <Change figure={figure} now={report.total} before={report.earlier.total} />}
        </Tile>
      ))}
    </dl>
  );
}

/** In a comparison, the last line is drawn again as it was earlier. */
export function ReportChart<F>(props: { report: Report<F>; chart: ChartOf<F>; actions?: ComponentChildren }) {
  const { report, chart } = props;
  const points = report.series ?? [];
  const last = chart.lines.at(-1)?.figure;
  if (!last) {
    return null;
  }
  const lines: Line[] = chart.lines.map(({ figure, colour, style }) => ({
    label: t(figure.label),
    values: points.map((point) => figure.of(point)),
    colour,
    style,
  }));
  const earlier = report.earlier?.series;
  if (earlier) {
    lines.push({
      label: t("{figure}, baseline", { figure: t(last.label) }),
      values: points.map((_, index) => (earlier[index] ? last.of(earlier[index]) : null)),
      colour: "muted",
      style: "dashed",
    });
  }
  return (
    <TimeChart
      title={t(chart.title)}
      times={points.map((point) => point.time)}
      covered={{ from: report.from, to: report.to }}
      lines={lines}
      format={last.format}
      formatAxis={last.format === formatCount ? wholeBriefly : undefined}
      actions={props.actions}
    />
  );
}

function wholeBriefly(value: number): string {
  return Number.isInteger(value) ? formatBriefly(value) : "";
}
