import type { Answers, Dashboard } from "../api/generated";
import { useCurrent } from "../api/useLoad";
import { NO_VALUE } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { linkTo, servicesHere } from "../state/route";
import { fleet, nameOf } from "../state/services";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { countColumn, Filter, Table, textColumn } from "../ui/Table";
import { dashboardLink } from "./api";

export function DashboardsPage() {
  const load = useCurrent<Answers["dashboards"]>("dashboards");
  const services = servicesHere(fleet.value.domains).map(nameOf);
  const columns = [
    textColumn<Dashboard>("title", t("Title"), ({ title }) => title, dashboardLink),
    textColumn<Dashboard>("team", t("Team"), ({ team }) => team ?? NO_VALUE),
    { ...textColumn<Dashboard>("service", t("Default service"), ({ service }) => service ?? NO_VALUE), minor: true },
    countColumn<Dashboard>("panels", t("Panels"), ({ panels }) => panels.length),
  ];
  const serviceColumn = textColumn<string>(
    "name",
    t("Service"),
    (service) => service,
    (service) => linkTo("dashboard", { service }),
  );
  return (
    <Page title={t("Dashboards")} about={t("Charts and tables from any page, over one time range.")}>
      <Panel title={t("Saved dashboards")} actions={<Filter />}>
        <Loaded load={load}>
          {({ dashboards }) =>
            dashboards.length > 0 ? (
              <Table label={t("Saved dashboards")} rows={dashboards} columns={columns} />
            ) : (
              <Empty icon="pin" title={t("None")}>
                {t("Pin a chart or a table from the overview, a report, the heartbeats, the SLOs or Explore.")}
              </Empty>
            )
          }
        </Loaded>
      </Panel>
      <Panel
        title={t("Services")}
        about={t("The dashboard that every service has.")}
        actions={<Filter scope="services." />}
      >
        {services.length > 0 ? (
          <Table label={t("Services")} scope="services." rows={services} columns={[serviceColumn]} />
        ) : (
          <Empty title={t("No service has reported yet")} />
        )}
      </Panel>
    </Page>
  );
}
