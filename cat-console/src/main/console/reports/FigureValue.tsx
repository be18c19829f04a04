import type { Marks } from "../api/generated";
import { formatNumber, formatOrDash } from "../i18n/numbers";
import { t } from "../i18n/translate";
import type { Column } from "../ui/Table";
import type { Row } from "./api";
import type { Figure } from "./figures";

/** A smaller change is shown without a colour. */
const NOTABLE_CHANGE = 0.1;

export function FigureValue<F>({ figure, of }: { figure: Figure<F>; of: F & Marks & { estimated?: boolean } }) {
  const value = figure.of(of);
  const tone = value === null ? undefined : figure.tone?.(value);
  return (
    <span class={value ? `value ${tone ?? ""}` : "value none"}>
      {(of.lowerBound || of.estimated) && value !== null && (figure.sums && !of.estimated ? "≥ " : "≈ ")}
      {formatOrDash(value, figure.format)}
    </span>
  );
}

export function Change<F>({ figure, now, before }: { figure: Figure<F>; now: F; before: F }) {
  const [to, from] = [figure.of(now), figure.of(before)];
  const was = formatOrDash(from, figure.format);
  const title = `${t("Baseline")}: ${was}`;
  // Rounding would show a small change as 0%, and a fall to almost nothing as −100%.
  if (to === null || from === null || from <= 0 || Math.abs(to / from - 1) < 0.01 || (to > 0 && to < from / 100)) {
    return (
      <small class="change" title={title}>
        {formatOrDash(to, figure.format) === was ? "=" : t("was {value}", { value: was })}
      </small>
    );
  }
  const change = to / from - 1;
  const tone = !figure.riseIsBad || Math.abs(change) < NOTABLE_CHANGE ? "" : change > 0 ? "bad" : "good";
  return (
    <small class={`change ${tone}`} title={title}>
      {change >= 1
        ? `×${formatNumber(Number((to / from).toFixed(1)))}`
        : `${change > 0 ? "+" : "−"}${Math.abs(change * 100).toFixed(0)}%`}
    </small>
  );
}

export function figureColumn<F>(figure: Figure<F>): Column<Row<F>> {
  return {
    id: figure.id,
    label: t(figure.label),
    kind: "number",
    minor: figure.minor,
    value: figure.of,
    cell: (row) => (
      <>
        <FigureValue figure={figure} of={row} />
        {row.earlier && <Change figure={figure} now={row} before={row.earlier} />}
      </>
    ),
  };
}
