import type { Deploy, Deploys } from "../api/generated";
import { get } from "../api/http";
import { useLoad } from "../api/useLoad";
import { t } from "../i18n/translate";
import { tick } from "../state/clock";
import { usePageView } from "../state/pageView";
import { chosenRange, rangeKey } from "../state/range";
import { chosenEnvironment } from "../state/route";

/** All the charts of a service share one request, until the clock ticks. */
let latest = { now: 0, answers: new Map<string, Promise<Deploys>>() };

export function nameOfDeploy({ version, description }: Deploy): string {
  return version ? t("Version {version}", { version }) : description;
}

/** The page's service's deploys in the time picker's range. A chart does without them if they cannot be had. */
export function useDeployMarks(wanted: boolean): Deploy[] {
  const page = usePageView();
  const domain = wanted ? page.param("service") : undefined;
  const key = JSON.stringify([domain, chosenEnvironment(), rangeKey()]);
  const load = useLoad(domain && key, tick.value.now, () => {
    if (latest.now !== tick.value.now) {
      latest = { now: tick.value.now, answers: new Map() };
    }
    const answer = latest.answers.get(key) ?? get<Deploys>("deploys", { domain, ...chosenRange() });
    latest.answers.set(key, answer);
    return answer;
  });
  return load.data?.deploys ?? [];
}
