import type { ComponentChildren } from "preact";
import type { DetailFigures } from "../api/generated";
import { formatCount, formatMs } from "../i18n/numbers";
import { t } from "../i18n/translate";

type Distribution = NonNullable<DetailFigures["distribution"]>;

/** Round bounds, about equally far apart on a logarithmic scale. */
const BOUNDS_IN_A_DECADE = [1, 1.5, 2, 3, 5, 7];
const MIN_BARS = 9;
const MAX_BARS = 30;

interface Bar {
  fromMs: number;
  toMs: number;
  count: number;
}

/** Each bar leads to the traces that took at least so long. */
export function Histogram(props: {
  distribution: Distribution;
  link(minMs: number): string;
  actions?: ComponentChildren;
}) {
  const { distribution, link } = props;
  const bars = barsOf(distribution, BOUNDS_IN_A_DECADE);
  const shown = bars.length > MAX_BARS ? barsOf(distribution, [1, 3]) : bars;
  const most = Math.max(...shown.map((bar) => bar.count));
  const labelEvery = Math.ceil(shown.length / 5);
  return (
    <figure class="chart">
      <figcaption>
        <h2>{t("Latency distribution")}</h2>
        {props.actions}
      </figcaption>
      <ol class="histogram">
        {shown.map((bar, index) => {
          const label = `${formatMs(bar.fromMs)} – ${formatMs(bar.toMs)}: ${formatCount(bar.count)}`;
          return (
            <li data-count={bar.count}>
              {bar.count > 0 && (
                <a href={link(bar.fromMs)} title={label} aria-label={label}>
                  <i style={{ height: `${(100 * bar.count) / most}%` }} />
                </a>
              )}
              {index % labelEvery === 0 && <span aria-hidden="true">{formatMs(bar.fromMs)}</span>}
            </li>
          );
        })}
      </ol>
      <p class="legend">{t("Select a bar to see traces at least that slow.")}</p>
    </figure>
  );
}

function barsOf(distribution: Distribution, inADecade: number[]): Bar[] {
  const bounds = [0];
  for (let decade = -2; decade <= 16; decade++) {
    bounds.push(...inADecade.map((bound) => Number(`${bound}e${decade}`)));
  }
  const bars = bounds.slice(1).map((toMs, index) => ({ fromMs: bounds[index] ?? 0, toMs, count: 0 }));
  for (const [ms, count] of distribution) {
    const bar = bars.find(({ toMs }) => ms < toMs);
    if (bar) {
      bar.count += count;
    }
  }
  const used = (bar: Bar) => bar.count > 0;
  const [first, last] = [bars.findIndex(used), bars.findLastIndex(used)];
  const margin = Math.max(0, Math.ceil((MIN_BARS - (last - first + 1)) / 2));
  return bars.slice(Math.max(0, first - margin), last + 1 + margin);
}
