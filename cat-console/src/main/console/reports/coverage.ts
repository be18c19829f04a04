import type { Completeness, Covered } from "../api/generated";
import { tick } from "../state/clock";
import { recordsBegin } from "../state/session";
import type { Report } from "./api";

/** Adds the console's own caveat for a range that starts before the first record, and drops points in the future. */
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

function completenessOf({ from, to, completeness }: Covered, staysComplete: boolean): Completeness {
  const reasons = completeness.reasons.map((one) => ({ ...one, range: { from, to } }));
  if (from >= recordsBegin.value) {
    return { ...completeness, reasons };
  }
  const message = "Rates are averaged over the whole range, also over the time before the first record.";
  const beforeRecords = { reason: "beforeRecords", message, range: { from: recordsBegin.value, to } };
  return {
    complete: completeness.complete && staysComplete,
    exact: false,
    reasons: [...reasons, beforeRecords],
  };
}
