import uPlot from "uplot";
import { formatBytes } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { DAY, MINUTE } from "../state/range";

export const PLOT_HEIGHT = 176;

const POWERS_OF_TWO = Array.from({ length: 53 }, (_, power) => 2 ** power);

export interface Line {
  label: string;
  values: (number | null)[];
  /** The name of a colour in the theme. */
  colour: string;
  /** For readings that come less often than the steps. */
  joined?: boolean;
  style?: "area" | "bars" | "band" | "dashed" | undefined;
}

/** A canvas cannot follow the style sheet, so the plot is made anew when the theme changes. */
export function plotOptions(
  lines: Line[],
  formatAxis: (value: number) => string,
  timeSpan: () => [number, number],
  onHover: (index: number | undefined) => void,
  marks: () => number[],
): uPlot.Options {
  const theme = getComputedStyle(document.body);
  const colour = (name: string) => theme.getPropertyValue(`--${name}`).trim();
  const axis = { stroke: colour("muted"), font: `11px ${theme.fontFamily}`, ticks: { show: false } };
  return {
    width: 0,
    height: PLOT_HEIGHT,
    ms: 1,
    padding: [8, 20, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      drag: { x: false, y: false },
      sync: { key: "time" },
      bind: { dblclick: () => null, mousedown: () => null },
    },
    scales: {
      x: { range: timeSpan },
      y: { range: (_, least, most) => [Math.min(0, least ?? 0), (most ?? 0) > 0 ? most * 1.08 : 1] },
    },
    axes: [
      { ...axis, size: 26, space: 64, grid: { show: false }, values: timeLabels },
      {
        ...axis,
        size: 58,
        space: 32,
        ...(formatAxis === formatBytes && { incrs: POWERS_OF_TWO }),
        grid: { stroke: colour("line"), width: 1 },
        values: (_, splits) => splits.map(formatAxis),
      },
    ],
    series: [{}, ...lines.map((line) => seriesFor(line, colour(line.colour)))],
    hooks: {
      setCursor: [(plot) => onHover(plot.cursor.idx ?? undefined)],
      draw: [(plot) => drawMarks(plot, marks(), colour("muted"))],
    },
  };
}

function drawMarks(plot: uPlot, times: number[], colour: string): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.strokeStyle = colour;
  ctx.lineWidth = uPlot.pxRatio;
  ctx.setLineDash([3 * uPlot.pxRatio, 3 * uPlot.pxRatio]);
  ctx.beginPath();
  for (const x of times.map((time) => plot.valToPos(time, "x", true))) {
    ctx.moveTo(x, bbox.top);
    ctx.lineTo(x, bbox.top + bbox.height);
  }
  ctx.stroke();
  ctx.restore();
}

function timeLabels(_: uPlot, splits: number[], _axis: number, _space: number, apart: number): string[] {
  return splits.map((time) => {
    const midnight = new Date(time).setHours(0, 0, 0, 0) === time;
    return formatTime(time, apart < MINUTE ? "seconds" : apart >= DAY || midnight ? "day" : "clock");
  });
}

function seriesFor({ style, joined }: Line, stroke: string): uPlot.Series {
  if (style === "bars" || style === "band") {
    return {
      stroke,
      fill: stroke,
      width: 0,
      paths: uPlot.paths.bars?.({ size: style === "band" ? [1, 24, 3] : [0.7, 24, 1] }),
      points: { show: false },
    };
  }
  return {
    stroke,
    width: style === "dashed" ? 1.25 : 1.75,
    spanGaps: !!joined,
    dash: style === "dashed" ? [5, 5] : [],
    fill: style === "area" ? `${stroke}22` : undefined,
    points: { show: false, filter: lonePoints, size: 4, fill: stroke },
  };
}

/** A value between two gaps has no line to show it. */
function lonePoints(plot: uPlot, series: number): number[] {
  const values = Array.from<number | null | undefined>(plot.data[series] ?? []);
  const has = (index: number) => typeof values[index] === "number";
  return [...values.keys()].filter((index) => has(index) && !has(index - 1) && !has(index + 1));
}
