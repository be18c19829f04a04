import type { Condition } from "../api/generated";
import { MILLISECONDS, NO_UNIT, PERCENT, PERCENT_AS_IS, type Unit } from "../forms/units";
import type { Phrase } from "../i18n/translate";
import type { Source } from "./labels";

const COMPARISONS = ["atLeast", "atMost", "risePercent", "fallPercent", "riseBy", "fallBy", "unseenDays"] as const;

export type Comparison = (typeof COMPARISONS)[number];

const QUANTITIES = {
  share: { label: "Threshold (%)", unit: PERCENT },
  change: { label: "Threshold (%)", unit: PERCENT_AS_IS },
  duration: { label: "Threshold (ms)", unit: MILLISECONDS },
  days: { label: "Days", unit: NO_UNIT },
  calls: { label: "Threshold", unit: NO_UNIT },
  perSecond: { label: "Threshold", unit: NO_UNIT },
  value: { label: "Threshold", unit: NO_UNIT },
} satisfies Record<string, { label: Phrase; unit: Unit }>;

export function comparisonOf(test: Partial<Condition>): Comparison {
  return COMPARISONS.find((one) => test[one] !== undefined) ?? "atLeast";
}

/** The label and unit of a test's threshold. */
export function quantityOf(source: Source, test: Condition): { label: Phrase; unit: Unit } {
  const comparison = comparisonOf(test);
  if (comparison === "unseenDays") {
    return QUANTITIES.days;
  }
  if (comparison.endsWith("Percent")) {
    return QUANTITIES.change;
  }
  if (test.measure.endsWith("Rate")) {
    return QUANTITIES.share;
  }
  if (test.measure === "perSecond") {
    return QUANTITIES.perSecond;
  }
  if (["count", "failures", "blocked"].includes(test.measure)) {
    return QUANTITIES.calls;
  }
  return source === "requests" || source === "transaction" ? QUANTITIES.duration : QUANTITIES.value;
}

/** The threshold's fields for another measure or comparison. If the unit changes, the threshold is emptied, as NaN. */
export function thresholdFor(
  source: Source,
  test: Condition,
  measure: string,
  comparison: Comparison,
): Partial<Condition> {
  const fits = quantityOf(source, test) === quantityOf(source, { measure, [comparison]: 0 });
  return {
    ...Object.fromEntries(COMPARISONS.map((one) => [one, undefined])),
    [comparison]: fits ? test[comparisonOf(test)] : Number.NaN,
  };
}
