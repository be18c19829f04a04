import { t } from "../i18n/translate";
import { param } from "../state/route";
import { ViewSwitch } from "../ui/ViewSwitch";

export function chosenComparison(given = param("compare")): string | undefined {
  return ["day", "week"].find((one) => one === given);
}

export function ComparisonChoices({ otherwise }: { otherwise: string }) {
  const options = [
    [undefined, otherwise],
    ["day", t("Yesterday")],
    ["week", t("Last week")],
  ] as const;
  return (
    <ViewSwitch
      label={t("Compare with")}
      choices={options.map(([compare, label]) => ({
        label,
        params: { compare },
        chosen: compare === chosenComparison(),
      }))}
    />
  );
}
