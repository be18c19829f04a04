import type { Deploy, Deploys } from "../api/generated";
import { sharedGet } from "../api/sharedGet";
import { useLoad } from "../api/useLoad";
import { t } from "../i18n/translate";
import { tick } from "../state/clock";
import { usePageView } from "../state/pageView";
import { chosenRange, rangeKey } from "../state/range";
import { chosenEnvironment } from "../state/route";

export function nameOfDeploy({ version, description }: Deploy): string {
  return version ? t("Version {version}", { version }) : description;
}

/** The page's service's deploys in the time picker's range. A chart does without them if they cannot be had. */
export function useDeployMarks(wanted: boolean): Deploy[] {
  const page = usePageView();
  const domain = wanted ? page.param("service") : undefined;
  const key = JSON.stringify([domain, chosenEnvironment(), rangeKey()]);
  const load = useLoad(domain && key, tick.value.now, (signal) =>
    sharedGet<Deploys>("deploys", { domain, ...chosenRange() }, signal),
  );
  return load.data?.deploys ?? [];
}
