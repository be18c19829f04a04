import type { Condition, Rule } from "../api/generated";
import { keysOf } from "../i18n/translate";
import { zone } from "../state/range";
import { linkTo, param } from "../state/route";
import { blankTest } from "./ConditionFields";
import { SOURCES, type Source } from "./labels";

const MAX_NAME_CHARS = 100;

/** By heartbeat. A chart has the CPU in percent, and a rule from 0 to 1. Free memory is bad when it is low. */
const HEARTBEAT_THRESHOLDS = new Map<string | undefined, Partial<Condition>>([
  ["processCpuShare", { atLeast: 0.9 }],
  ["freeMemoryBytes", { atLeast: undefined, atMost: Number.NaN }],
]);

/** Opens the editor on a new rule. The service and the values of `where` are exact, and no patterns. */
export function newRuleLink(rule: {
  title: string;
  service: string;
  source: Source;
  where: Record<string, string>;
  per: string[];
  measure: string;
}): string {
  const { where, per, ...fields } = rule;
  const filters = Object.entries(where).map(([dimension, value]) => [`where.${dimension}`, value]);
  return linkTo("rule", { ...fields, ...Object.fromEntries(filters), per: per.join() || undefined });
}

/** What the editor starts from: the rule of a {@link newRuleLink}, or else one on the chosen service's requests. */
export function newRule(): Rule {
  const source = keysOf(SOURCES).find((one) => one === param("source"));
  if (!source) {
    return { name: "", source: "requests", domain: param("service"), zone, conditions: [blankTest("requests")] };
  }
  const { dimensions, measures } = SOURCES[source];
  const where = dimensions.flatMap((dimension) => {
    const value = param(`where.${dimension}`);
    return value === undefined ? [] : [[dimension, value.replaceAll("*", "\\*")]];
  });
  const per = dimensions.filter((dimension) => param("per")?.split(",").includes(dimension));
  const test = blankTest(source);
  const measure = measures.find((one) => one === param("measure")) ?? test.measure;
  const words = param("title")?.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*/gu) ?? [];
  const literal = (text: string | undefined) => text?.replace(/[*,，、;；]/g, "\\$&");
  return {
    name: [...words.join(" ")].slice(0, MAX_NAME_CHARS).join("").trim(),
    source,
    domain: literal(param("service")),
    environment: literal(param("environment")),
    where: where.length > 0 ? Object.fromEntries(where) : undefined,
    per: per.length > 0 ? per : undefined,
    zone,
    conditions: [
      {
        ...test,
        measure,
        // Few thresholds suit any service. NaN leaves the field empty.
        atLeast: measure === "failureRate" ? blankTest("requests").atLeast : Number.NaN,
        ...(source === "heartbeat" && HEARTBEAT_THRESHOLDS.get(param("where.name"))),
      },
    ],
  };
}
