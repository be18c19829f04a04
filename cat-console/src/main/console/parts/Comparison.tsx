import { param } from "../state/place";
import { t } from "../text/translate";
import { Choices } from "./Choices";

export function chosenComparison(): string | undefined {
  return ["day", "week"].find((one) => one === param("compare"));
}

export function ComparisonChoices({ otherwise }: { otherwise: string }) {
  const options = [
    [undefined, otherwise],
    ["day", t("Yesterday")],
    ["week", t("Last week")],
  ] as const;
  return (
    <Choices
      label={t("Compare with")}
      choices={options.map(([compare, label]) => ({
        label,
        params: { compare },
        chosen: compare === chosenComparison(),
      }))}
    />
  );
}
