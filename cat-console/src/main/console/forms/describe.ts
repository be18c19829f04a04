import { t } from "../i18n/translate";
import { inUnit, NO_UNIT, type Unit } from "./units";

type Shown = string | number | boolean | undefined;

/** "Label: value" for each setting that has a value, to describe a document in a conflict. */
export function labelled(...settings: [label: string, value: Shown, unit?: Unit][]): string[] {
  return settings.flatMap(([label, value, unit = NO_UNIT]) => {
    if (value === undefined) {
      return [];
    }
    const text =
      typeof value === "number"
        ? inUnit(value, unit)
        : typeof value === "string"
          ? value.trim()
          : t(value ? "On" : "Off");
    return [t("{label}: {value}", { label, value: text })];
  });
}
