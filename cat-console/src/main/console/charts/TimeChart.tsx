import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { formatOrDash } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { usePageView } from "../state/pageView";
import { language, theme } from "../state/preferences";
import { MINUTE, type Range } from "../state/range";
import { recordsBegin } from "../state/session";
import { shortened } from "../ui/Text";
import { nameOfDeploy, useDeployMarks } from "./deployMarks";
import { type Line, PLOT_HEIGHT, plotOptions } from "./plot";
import { RangeMenu, useBrush } from "./RangeMenu";

const MAX_DEPLOYS_NAMED = 3;

interface Props {
  title: string;
  /** The starts of the steps. The first and the last step may be shorter than the others. */
  times: number[];
  covered: Range;
  lines: Line[];
  format(value: number): string;
  formatAxis?: ((value: number) => string) | undefined;
  /** For a chart that does not follow the time picker. */
  fixed?: boolean;
  actions?: ComponentChildren;
}

export function TimeChart({ title, times, covered, lines, format, formatAxis, fixed, actions }: Props) {
  const page = usePageView();
  const container = useRef<HTMLDivElement>(null);
  const [plot, setPlot] = useState<uPlot>();
  const [hovered, setHovered] = useState<number>();
  const stepMs =
    Math.max(...times.slice(1, 3).map((time, index) => time - (times[index] ?? 0)), 0) || covered.to - covered.from;
  const endOf = (index: number) => times[index + 1] ?? Math.min(covered.to, (times[index] ?? 0) + stepMs);
  const brush = useBrush(fixed ? undefined : plot, endOf);
  // Each value is drawn at its step's start. Without the shift, the first bar would be cut in half,
  // and a last step that is short would be off the chart.
  const span = useRef<[number, number]>([0, 1]);
  span.current = [covered.from - stepMs / 2, Math.max(covered.to - stepMs / 2, (times.at(-1) ?? 0) + stepMs / 2)];
  const deploys = useDeployMarks(!fixed).filter(({ time }) => time >= covered.from && time < covered.to);
  const marks = useRef<number[]>([]);
  marks.current = deploys.map(({ time }) => time - stepMs / 2);
  const recorded = (value: number | null, index: number) =>
    value === 0 && !fixed && endOf(index) <= recordsBegin.value ? null : value;
  const appearanceKey = JSON.stringify([
    theme.value,
    language.value,
    title,
    lines.map((line) => [line.colour, line.style]),
  ]);
  const data: uPlot.AlignedData = [times, ...lines.map((line) => line.values.map(recorded))];
  const dataKey = JSON.stringify([covered, data, marks.current]);

  useLayoutEffect(() => {
    const element = container.current;
    if (!element) {
      return undefined;
    }
    const options = {
      ...plotOptions(
        lines,
        formatAxis ?? format,
        () => span.current,
        setHovered,
        () => marks.current,
      ),
      width: element.clientWidth,
    };
    const made = new uPlot(options, data, element);
    const sizes = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: PLOT_HEIGHT }));
    sizes.observe(element);
    setPlot(made);
    return () => {
      sizes.disconnect();
      made.destroy();
    };
  }, [appearanceKey]);

  useLayoutEffect(() => {
    if (plot?.series.length === data.length) {
      plot.setData(data);
    }
  }, [plot, dataKey]);

  const time = hovered === undefined ? undefined : times[hovered];
  return (
    <figure class="chart">
      <figcaption>
        <h2>{shortened(title)}</h2>
        {time !== undefined && <time>{formatTime(time, stepMs < MINUTE ? "seconds" : "minute")}</time>}
        {actions}
      </figcaption>
      <div ref={container} class={fixed ? "plot" : "plot brushable"} role="img" aria-label={shortened(title)} />
      <ul class="legend">
        {lines.map((line) => (
          <li>
            <i class={line.style} style={{ color: `var(--${line.colour})` }} />
            <bdi>{shortened(line.label, 40)}</bdi>
            {hovered !== undefined && line.style !== "band" && <b>{formatOrDash(line.values[hovered], format)}</b>}
          </li>
        ))}
        {deploys
          .slice(0, MAX_DEPLOYS_NAMED)
          .reverse()
          .map((deploy) => (
            <li>
              <i class="mark" />
              <a href={page.linkTo("deploys")} title={formatTime(deploy.time, "minute")}>
                {shortened(nameOfDeploy(deploy), 30)}
              </a>
            </li>
          ))}
      </ul>
      {brush.range && <RangeMenu range={brush.range} onClose={brush.clear} />}
    </figure>
  );
}
