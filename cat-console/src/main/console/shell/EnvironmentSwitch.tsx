import { useEffect } from "preact/hooks";
import type { Answers } from "../api/generated";
import { useCurrent } from "../api/useLoad";
import { Select } from "../forms/Form";
import { t } from "../i18n/translate";
import { chosenEnvironment, go, linkHere } from "../state/route";
import { fleet, NO_LABEL } from "../state/services";
import { recordsBegin } from "../state/session";

/** It also keeps the list of services current, and so is mounted even where it shows nothing. */
export function EnvironmentSwitch({ hidden }: { hidden: boolean }) {
  const { data } = useCurrent<Answers["domains"]>("domains");
  useEffect(() => {
    if (data && data.recordsBegin !== recordsBegin.value) {
      recordsBegin.set(data.recordsBegin);
    }
    if (
      data &&
      JSON.stringify([data.domains, data.environments]) !==
        JSON.stringify([fleet.value.domains, fleet.value.environments])
    ) {
      fleet.set(data);
    }
  }, [data]);
  const chosen = chosenEnvironment();
  const choices = [...new Set([...fleet.value.environments, ...(chosen ? [chosen] : [])])];
  return hidden || choices.length < 2 ? null : (
    <div class="environment-switch">
      <Select
        bare
        label={t("Environment")}
        value={chosen}
        options={choices.map((one) => [one, one === NO_LABEL ? t("No environment") : one])}
        onChange={(environment) => go(linkHere({ environment, next: undefined, page: undefined, host: undefined }))}
      />
    </div>
  );
}
