import type { Condition, Rule } from "../api/generated";
import { labelled } from "../forms/describe";
import { inUnit, MILLISECONDS } from "../forms/units";
import { DIMENSIONS } from "../i18n/labels";
import { labelFor, t } from "../i18n/translate";
import { AGGREGATIONS, BASELINES, COMPARISON_LABELS, MEASURES, SEVERITIES, SOURCES, type Source } from "./labels";
import { comparisonOf, quantityOf } from "./thresholds";

/** A line for each setting and each condition, as the editor words them. */
export function describeRule(rule: Rule): string[] {
  const nameOf = (dimension: string) => labelFor(DIMENSIONS, dimension);
  return [
    ...labelled(
      [t("Name"), rule.name],
      [t("Description"), rule.description],
      [t("Status"), rule.enabled ?? true],
      [t("Source"), t(SOURCES[rule.source].label)],
      [t("Service"), rule.domain],
      [t("Environment"), rule.environment],
      [t("Namespace"), rule.namespace],
      [t("Healthy minutes to recover"), rule.recoverMinutes],
      [t("Time zone of active hours"), rule.zone],
      [t("Evaluate each separately"), rule.per?.map(nameOf).join(", ") || undefined],
    ),
    ...Object.entries(rule.where ?? {}).flatMap(([dimension, pattern]) =>
      labelled([t("{dimension} matches", { dimension: nameOf(dimension) }), pattern]),
    ),
    ...Object.entries(rule.except ?? {}).flatMap(([dimension, patterns]) =>
      labelled([t("{dimension} excludes", { dimension: nameOf(dimension) }), patterns.join("|")]),
    ),
    ...rule.conditions.map((condition) => describeCondition(rule.source, condition)),
  ];
}

function describeCondition(source: Source, condition: Rule["conditions"][number]): string {
  return [
    labelFor(SEVERITIES, condition.severity ?? "warning"),
    ...describeTest(source, condition),
    ...labelled([t("Active hours"), condition.hours]),
    ...(condition.and ?? []).flatMap((test) =>
      labelled([t("And at the same time"), describeTest(source, test).join(" · ")]),
    ),
  ].join(" · ");
}

function describeTest(source: Source, test: Condition): string[] {
  const comparison = comparisonOf(test);
  const threshold = inUnit(test[comparison] ?? Number.NaN, quantityOf(source, test).unit);
  return [
    `${labelFor(MEASURES, test.measure)} ${t(COMPARISON_LABELS[comparison])} ${threshold}`,
    ...labelled(
      [t("Slow threshold (ms)"), test.slowMs, MILLISECONDS],
      [t("Compare with"), test.against && labelFor(BASELINES, test.against)],
      [t("Minutes"), test.minutes],
      [t("Aggregation"), test.over && labelFor(AGGREGATIONS, test.over)],
      [t("Minimum calls"), test.minCount],
    ),
  ];
}
