import { ApiError, type ProblemDetails } from "../api/http";
import { formatExactly } from "../i18n/numbers";
import { isPhrase, type Phrase, t } from "../i18n/translate";
import { language } from "../state/preferences";
import { COMPLAINTS } from "./complaints";
import { inUnit, NO_UNIT, type Unit } from "./units";

const REASONS: Record<string, Phrase> = {
  required: "This field is required.",
  duplicate: "This is in the list already.",
  taken: "This name is taken.",
  conflict: "Somebody else changed this, so nothing was done. Review it and try again.",
  lastAdmin: "This is the last administrator. Add another one first.",
  literal: "A pattern needs {id} or * in it.",
  notNumber: "Enter a number.",
  notWhole: "Enter a whole number.",
};

/** What went wrong, in the viewer's language and the field's unit, and without the field's path. */
export function errorMessage(error: Error, unit = NO_UNIT): string {
  const problem: ProblemDetails = error instanceof ApiError ? error.problem : {};
  const reason = problem.reason !== undefined && Object.hasOwn(REASONS, problem.reason) && REASONS[problem.reason];
  const own = reason ? t(reason) : boundsMessage(problem, unit);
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

function boundsMessage(problem: ProblemDetails, unit: Unit): string | undefined {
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
  const problem: ProblemDetails = validity.badInput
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
