import { ApiError, type Problem } from "../api/http";
import { language } from "../state/preferences";
import { COMPLAINTS } from "../text/complaints";
import { formatExactly, NO_VALUE } from "../text/numbers";
import { isPhrase, type Phrase, t } from "../text/translate";

/** How a field shows the API's number: times the scale, and with the suffix. */
export interface Unit {
  scale: number;
  suffix: string;
}

export const PERCENT: Unit = { scale: 100, suffix: "%" };
/** For a number that the API has as a percentage already. */
export const PERCENT_AS_IS: Unit = { scale: 1, suffix: "%" };
export const MILLISECONDS: Unit = { scale: 1, suffix: " ms" };
export const NO_UNIT: Unit = { scale: 1, suffix: "" };

const REASONS: Record<string, Phrase> = {
  required: "Fill this in.",
  duplicate: "This is in the list already.",
  taken: "This name is taken.",
  conflict: "Somebody else changed this meanwhile, so nothing was done. Look at it again first.",
  lastAdmin: "This is the last administrator. Make another one first.",
  literal: "A pattern needs {id} or * in it.",
  notNumber: "Enter a number.",
  notWhole: "Enter a whole number.",
};

/** Twelve digits drop the dust that scaling leaves, as in 7.000000000000001. */
export function scaled(value: number, scale: number): number {
  return scale === 1 ? value : Number((value * scale).toPrecision(12));
}

export function inUnit(value: number, { scale, suffix }: Unit): string {
  return Number.isNaN(value) ? NO_VALUE : formatExactly(scaled(value, scale)) + suffix;
}

/** What went wrong, in the viewer's language and the field's unit, and without the field's path. */
export function errorWords(error: Error, unit = NO_UNIT): string {
  const problem: Problem = error instanceof ApiError ? error.problem : {};
  const reason = problem.reason !== undefined && Object.hasOwn(REASONS, problem.reason) && REASONS[problem.reason];
  const own = reason ? t(reason) : boundWords(problem, unit);
  if (own) {
    return own;
  }
  const text = problem.complaint ?? error.message;
  const phrase = Object.hasOwn(COMPLAINTS, text) ? COMPLAINTS[text] : isPhrase(text) && text;
  if (phrase || problem.complaint === undefined) {
    return phrase ? t(phrase) : text;
  }
  const sentence = text.replace(/^[a-z](?=[a-z]*\b)/, (first) => first.toUpperCase());
  return language.value === "en" ? sentence : `${t("This value is not accepted.")} ${sentence}`;
}

function boundWords(problem: Problem, unit: Unit): string | undefined {
  const [min, max, above, below] = [
    problem.minimum,
    problem.maximum,
    problem.exclusiveMinimum,
    problem.exclusiveMaximum,
  ].map((bound) => (bound === undefined ? undefined : inUnit(bound, unit)));
  if (min && max) {
    return t("Enter a value from {min} to {max}.", { min, max });
  }
  const sentences = [
    min && t("It must be at least {bound}.", { bound: min }),
    above && t("It must be above {bound}.", { bound: above }),
    max && t("It must be at most {bound}.", { bound: max }),
    below && t("It must be below {bound}.", { bound: below }),
    problem.minLength && t("Use at least {count} characters.", { count: problem.minLength }),
    problem.maxLength && t("Use at most {count} characters.", { count: formatExactly(problem.maxLength) }),
    problem.maxItems && t("There can be at most {count}.", { count: formatExactly(problem.maxItems) }),
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** What the browser finds wrong with a control, as the API would say it. Its own words ignore the console's language. */
export function browserError(control: HTMLInputElement): ApiError {
  const { validity } = control;
  const bound = (text: string) => (text === "" ? undefined : Number(text) / Number(control.dataset.scale ?? 1));
  const problem: Problem = validity.badInput
    ? { reason: control.type === "number" ? "notNumber" : "required" }
    : validity.valueMissing
      ? { reason: "required" }
      : validity.tooShort
        ? { minLength: control.minLength }
        : control.type !== "number"
          ? {}
          : validity.rangeUnderflow || validity.rangeOverflow
            ? { minimum: bound(control.min), maximum: bound(control.max) }
            : { reason: "notWhole" };
  return new ApiError(control.validationMessage, 400, problem);
}
