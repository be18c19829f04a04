import type { Condition, Rule, Test } from "../api/alerts";
import { labelled } from "../forms/describe";
import { inUnit, MILLISECONDS } from "../forms/errorWords";
import { t, wordFor } from "../text/translate";
import { DIMENSIONS } from "../text/words";
import { comparisonOf, quantityOf } from "./thresholds";
import { BASELINES, COMPARED, MEASURES, SEVERITIES, SOURCES, TAKEN } from "./words";

/** A line for each setting and each condition, as the editor words them. */
export function describeRule(rule: Rule): string[] {
  const nameOf = (dimension: string) => wordFor(DIMENSIONS, dimension);
  return [
    ...labelled(
      [t("Name"), rule.name],
      [t("Description"), rule.description],
      [t("Status"), rule.enabled ?? true],
      [t("Watches"), t(SOURCES[rule.source]?.label ?? "Any")],
      [t("Service"), rule.domain],
      [t("Healthy minutes to recover"), rule.recoverMinutes],
      [t("Time zone of its hours"), rule.zone],
      [t("Judge each apart"), rule.per?.map(nameOf).join(", ") || undefined],
    ),
    ...Object.entries(rule.where ?? {}).flatMap(([dimension, pattern]) =>
      labelled([t("{dimension} fits", { dimension: nameOf(dimension) }), pattern]),
    ),
    ...Object.entries(rule.except ?? {}).flatMap(([dimension, patterns]) =>
      labelled([t("{dimension}, except", { dimension: nameOf(dimension) }), patterns.join("|")]),
    ),
    ...rule.conditions.map((condition) => describeCondition(rule.source, condition)),
  ];
}

function describeCondition(source: string, condition: Condition): string {
  return [
    wordFor(SEVERITIES, condition.severity ?? "warning"),
    ...describeTest(source, condition),
    ...labelled([t("Hours"), condition.hours]),
    ...(condition.and ?? []).flatMap((test) =>
      labelled([t("And at the same time"), describeTest(source, test).join(" · ")]),
    ),
  ].join(" · ");
}

function describeTest(source: string, test: Test): string[] {
  const comparison = comparisonOf(test);
  const threshold = inUnit(test[comparison] ?? Number.NaN, quantityOf(source, test).unit);
  return [
    `${wordFor(MEASURES, test.measure)} ${t(COMPARED[comparison])} ${threshold}`,
    ...labelled(
      [t("Slow from (ms)"), test.slowMs, MILLISECONDS],
      [t("Compare with"), test.against && wordFor(BASELINES, test.against)],
      [t("Minutes"), test.minutes],
      [t("Taken"), test.over && wordFor(TAKEN, test.over)],
      [t("Fewest calls"), test.minCount],
    ),
  ];
}
