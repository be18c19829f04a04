import { language } from "../state/preferences";
import { chinese } from "./chinese";

/** The English text is the key, so the type check finds any that has no translation. */
export type Phrase = keyof typeof chinese;

/** Whether a text from the server has a translation. */
export function isPhrase(text: string): text is Phrase {
  return Object.hasOwn(chinese, text);
}

export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  const text: string = language.value === "zh" && Object.hasOwn(chinese, phrase) ? chinese[phrase] : phrase;
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole));
}

/** The translated label of an API value. An unknown value, such as a plug-in's, is shown as it is. */
export function labelFor(labels: Record<string, Phrase>, word: string): string {
  const phrase = Object.hasOwn(labels, word) ? labels[word] : undefined;
  return phrase ? t(phrase) : word;
}

/** The options of a select: each value with its translated label. */
export function optionsOf<V extends string>(labels: Record<V, Phrase>): [V, string][] {
  return keysOf(labels).map((value) => [value, t(labels[value])]);
}

export function keysOf<V extends string>(labels: Record<V, unknown>): V[] {
  return Object.keys(labels) as V[];
}

export function locale(): string {
  return language.value === "zh" ? "zh-CN" : navigator.language.startsWith("en") ? navigator.language : "en-US";
}
