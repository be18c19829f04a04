import { tick } from "../state/clock";
import { recordsBegin } from "../state/records";
import type { Completeness, Covered, Report } from "./reports";

/** Adds what only the console minds: where a range lies before the records, or after now, and what it was widened to. */
export function withCoverage<T extends Covered>(answer: T): T {
  const { earlier, series, rows } = answer as T & Partial<Report<unknown>>;
  const passed = series?.filter(({ time }) => time <= tick.value.now).length;
  return {
    ...answer,
    completeness: completenessOf(answer, true),
    // A comparison with nothing would show a rise that never happened.
    ...(earlier && { earlier: { ...earlier, completeness: completenessOf(earlier, false) } }),
    ...(series && {
      series: series.slice(0, passed),
      rows: rows?.map((row) => ({
        ...row,
        series: row.series?.slice(0, passed),
        trend:
          row.trend &&
          Object.fromEntries(Object.entries(row.trend).map(([field, values]) => [field, values.slice(0, passed)])),
      })),
    }),
  };
}

function completenessOf({ from, to, completeness }: Covered, forgiven: boolean): Completeness {
  const reasons = completeness.reasons.map((one) => ({ ...one, range: { from, to } }));
  if (from >= recordsBegin.value) {
    return { ...completeness, reasons };
  }
  const message = "Rates are averaged over the whole range, also over the time before the first record.";
  return {
    complete: completeness.complete && forgiven,
    exact: false,
    reasons: [...reasons, { reason: "beforeRecords", message, range: { from: recordsBegin.value, to } }],
  };
}
