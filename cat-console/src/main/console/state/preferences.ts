import { Signal } from "./Signal";

export type Theme = "light" | "dark";
export type Language = "en" | "zh";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** These belong to the viewer rather than the view, so they stay out of links. */
export const theme = remembered<Theme>("theme", ["light", "dark"], systemTheme(), (value) => {
  document.documentElement.dataset.theme = value;
});

export const language = remembered<Language>(
  "language",
  ["en", "zh"],
  navigator.language.startsWith("zh") ? "zh" : "en",
  (value) => {
    document.documentElement.lang = value === "zh" ? "zh-Hans" : "en";
  },
);

function systemTheme(): Theme {
  return systemIsDark.matches ? "dark" : "light";
}

function remembered<T extends string>(name: string, choices: T[], otherwise: T, apply: (value: T) => void): Signal<T> {
  const key = `catamount.${name}`;
  const signal = new Signal(choices.find((one) => one === localStorage.getItem(key)) ?? otherwise);
  apply(signal.value);
  signal.subscribe((value) => {
    localStorage.setItem(key, value);
    apply(value);
  });
  return signal;
}
