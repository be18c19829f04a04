import type { ComponentChildren } from "preact";
import type { Answers, DomainName } from "../api/generated";
import { type Load, useCurrent } from "../api/useLoad";
import { t } from "../i18n/translate";
import { linkHere, linkTo, param, servicesHere } from "../state/route";
import { isCalled, nameOf } from "../state/services";
import { Empty, Loaded, Page, Panel } from "./Panel";
import { Filter, Table, textColumn } from "./Table";
import { Notice, shortened } from "./Text";

/** For a page that is about one service. Until there is one, it asks which. */
export function RequireService({ children }: { children(service: string): ComponentChildren }) {
  const service = param("service");
  const load = useCurrent<Answers["domains"]>("domains");
  if (!service) {
    return <ServiceList load={load} />;
  }
  return (
    <>
      {load.data && <AbsentService service={service} domains={load.data.domains} />}
      {children(service)}
    </>
  );
}

/** Warns of a service that the chosen environment lacks, whose empty charts would look like a quiet one's. */
export function AbsentService({ service, domains }: { service: string; domains: DomainName[] }) {
  return service.endsWith("}") || servicesHere(domains).some((one) => isCalled(one, service)) ? null : (
    <Notice tone="warn">
      {t(
        domains.some((one) => isCalled(one, service))
          ? "{service} reports only in other environments."
          : "No service named {service} has reported.",
        { service: shortened(service, 80) },
      )}
    </Notice>
  );
}

function ServiceList({ load }: { load: Load<Answers["domains"]> }) {
  const column = textColumn<{ name: string }>(
    "name",
    t("Service"),
    (row) => row.name,
    (row) => linkHere({ service: row.name, filter: undefined, page: undefined }),
  );
  return (
    <Page title={t("Pick a service")} about={t("This page is about one service at a time.")}>
      <Panel title={t("Services")} actions={<Filter />}>
        <Loaded load={load}>
          {({ domains }) =>
            domains.length === 0 ? (
              <Empty title={t("No service has reported yet")}>
                <a href={linkTo("connect")}>{t("Connect an application")}</a>
              </Empty>
            ) : (
              <Table
                label={t("Services")}
                rows={servicesHere(domains).map((one) => ({ name: nameOf(one) }))}
                columns={[column]}
              />
            )
          }
        </Loaded>
      </Panel>
    </Page>
  );
}
