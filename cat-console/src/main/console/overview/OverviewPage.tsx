import { useEffect } from "preact/hooks";
import type { Answers, Instances } from "../api/generated";
import { useCurrent } from "../api/useLoad";
import { PinButton } from "../dashboards/PinButton";
import { formatCount } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { HangingPanel } from "../profiles/HangingPanel";
import { chosenEnvironment, linkHere, linkTo, param, replace } from "../state/route";
import { NO_LABEL } from "../state/services";
import { session } from "../state/session";
import { Page, Panel } from "../ui/Panel";
import { Filter } from "../ui/Table";
import { Notice } from "../ui/Text";
import { ViewSwitch } from "../ui/ViewSwitch";
import { CurrentIssues } from "./CurrentIssues";
import { ServiceTable, useOwnership } from "./ServiceTable";

export function OverviewPage() {
  const domains = useCurrent<Answers["domains"]>("domains");
  const instances = useCurrent<Instances>("instances");
  const { hasOthers, onlyMine } = useOwnership(domains.data?.domains ?? []);
  const isNew = domains.data?.domains.length === 0 && !!session.value?.user?.allServices;
  const unlabelled = domains.data?.domains.filter((one) => !one.environment && !one.name.startsWith("(")).length ?? 0;

  useEffect(() => {
    if (isNew) {
      replace(linkTo("connect"));
    }
  }, [isNew]);

  return (
    <Page title={t("Overview")}>
      {domains.data?.domains.length === 0 && !isNew && (
        <Notice tone="warn">{t("None of your services has reported, or you are in no team.")}</Notice>
      )}
      <CurrentIssues instances={instances} />
      <HangingPanel />
      {unlabelled > 0 && (chosenEnvironment() ?? NO_LABEL) !== NO_LABEL && (
        <Notice tone="warn">
          <a href={linkHere({ environment: NO_LABEL })}>
            {t("Services that name no environment, and are not shown here: {count}", {
              count: formatCount(unlabelled),
            })}
          </a>
        </Notice>
      )}
      <Panel
        title={t(onlyMine || !session.value?.user?.allServices ? "My services" : "Services")}
        about={t("Requests in the selected range, worst service first.")}
        actions={
          <>
            {hasOthers && (
              <ViewSwitch
                label={t("Services")}
                choices={[
                  { label: t("My services"), params: { show: undefined }, chosen: onlyMine },
                  { label: t("All services"), params: { show: "all" }, chosen: !onlyMine },
                ]}
              />
            )}
            <Filter />
            <PinButton
              page="overview"
              panel="table"
              service={undefined}
              params={{
                show: param("show") === "all" ? "all" : undefined,
                sort: param("sort"),
                filter: param("filter"),
              }}
            />
          </>
        }
      >
        <ServiceTable domains={domains.data?.domains ?? []} instances={instances} />
      </Panel>
    </Page>
  );
}
