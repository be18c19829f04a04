import type { Deploy, Deploys } from "../api/generated";
import { get } from "../api/http";
import { useLoad } from "../api/useLoad";
import { t } from "../i18n/translate";
import { tick } from "../state/clock";
import { chosenRange, rangeKey } from "../state/range";
import { chosenEnvironment, param } from "../state/route";

/** All the charts of a page share one request. */
let latest: { key: string; answer: Promise<Deploys> } | undefined;

export function nameOfDeploy({ version, description }: Deploy): string {
  return version ? t("Version {version}", { version }) : description;
}

/** The chosen service's deploys in the time picker's range. A chart does without them if they cannot be had. */
export function useDeployMarks(wanted: boolean): Deploy[] {
  const domain = wanted ? param("service") : undefined;
  const key = JSON.stringify([domain, chosenEnvironment(), rangeKey()]);
  const load = useLoad(domain && key, tick.value.now, () => {
    if (latest?.key !== key + tick.value.now) {
      latest = { key: key + tick.value.now, answer: get("deploys", { domain, ...chosenRange() }) };
    }
    return latest.answer;
  });
  return load.data?.deploys ?? [];
}
