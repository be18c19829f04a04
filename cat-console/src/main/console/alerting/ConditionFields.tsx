import type { Condition, Rule } from "../api/generated";
import { Field, optionalText, Select } from "../forms/Form";
import { ListEditor } from "../forms/ListEditor";
import { NumberField, requiredNumber } from "../forms/NumberField";
import { MILLISECONDS } from "../forms/units";
import { labelFor, optionsOf, t } from "../i18n/translate";
import { AGGREGATIONS, BASELINES, COMPARISON_LABELS, MEASURES, SEVERITIES, SOURCES, type Source } from "./labels";
import { type Comparison, comparisonOf, quantityOf, thresholdFor } from "./thresholds";

export function blankTest(source: Source): Condition {
  const measure = SOURCES[source].measures[0] ?? "count";
  return { measure, atLeast: measure === "failureRate" ? 0.05 : 1, minutes: 3 };
}

export function ConditionFields(props: {
  source: Source;
  condition: Rule["conditions"][number];
  change(fields: Partial<Rule["conditions"][number]>): void;
}) {
  const { source, condition, change } = props;
  return (
    <div class="condition">
      <div class="edited-row">
        <Select
          label={t("Severity")}
          value={condition.severity ?? "warning"}
          options={optionsOf(SEVERITIES)}
          onChange={(severity) => change({ severity })}
        />
        <TestFields source={source} test={condition} change={change} />
        <Field
          label={t("Active hours")}
          name="hours"
          placeholder="00:00-23:59"
          {...optionalText(condition.hours, (hours) => change({ hours }))}
        />
      </div>
      <ListEditor
        title={t("And at the same time")}
        name="and"
        items={condition.and ?? []}
        blank={blankTest(source)}
        onChange={(and) => change({ and })}
      >
        {(test, set) => <TestFields source={source} test={test} change={set} />}
      </ListEditor>
    </div>
  );
}

function TestFields({
  source,
  test,
  change,
}: {
  source: Source;
  test: Condition;
  change(fields: Partial<Condition>): void;
}) {
  const comparison = comparisonOf(test);
  const { label, unit } = quantityOf(source, test);
  const measures = new Set([...SOURCES[source].measures, test.measure]);
  const compareBy = (other: Comparison) =>
    change({
      ...thresholdFor(source, test, test.measure, other),
      against: /^(rise|fall)/.test(other) ? (test.against ?? "hour") : undefined,
    });
  return (
    <>
      <Select
        label={t("Measure")}
        name="measure"
        value={test.measure}
        options={[...measures].map((measure) => [measure, labelFor(MEASURES, measure)])}
        onChange={(measure) =>
          change({
            ...thresholdFor(source, test, measure, comparison),
            measure,
            slowMs: measure === "slowRate" ? 1000 : undefined,
          })
        }
      />
      {test.measure === "slowRate" && (
        <NumberField
          required
          label={t("Slow threshold (ms)")}
          name="slowMs"
          unit={MILLISECONDS}
          value={test.slowMs}
          onChange={(slowMs) => change({ slowMs })}
        />
      )}
      <Select
        label={t("Comparison")}
        value={comparison}
        options={optionsOf(COMPARISON_LABELS).filter(([one]) => one !== "unseenDays" || source === "exception")}
        onChange={compareBy}
      />
      <NumberField
        label={t(label)}
        name={comparison}
        unit={unit}
        whole={comparison === "unseenDays"}
        {...requiredNumber(test[comparison], (value) => change({ [comparison]: value }))}
      />
      {test.against && (
        <Select
          label={t("Compare with")}
          name="against"
          value={test.against}
          options={optionsOf(BASELINES)}
          onChange={(against) => change({ against })}
        />
      )}
      <NumberField
        label={t("Minutes")}
        name="minutes"
        whole
        placeholder="1"
        value={test.minutes}
        onChange={(minutes) => change({ minutes })}
      />
      <Select
        label={t("Aggregation")}
        value={test.over ?? "each"}
        options={optionsOf(AGGREGATIONS)}
        onChange={(over) => change({ over })}
      />
      <NumberField
        label={t("Minimum calls")}
        name="minCount"
        whole
        value={test.minCount}
        onChange={(minCount) => change({ minCount })}
      />
    </>
  );
}
