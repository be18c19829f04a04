import { useLayoutEffect, useState } from "preact/hooks";
import type { Answers, Dashboard } from "../api/generated";
import { apiUrl, nameInPath, send } from "../api/http";
import { useCurrent } from "../api/useLoad";
import { ActionDialog } from "../forms/ActionDialog";
import { Select } from "../forms/Form";
import type { Stored } from "../forms/useDraft";
import { t } from "../i18n/translate";
import { hasDraft } from "../state/drafts";
import { go, goWithoutAsking, linkHere, linkTo, param, servicesHere, updateParams } from "../state/route";
import { fleet, nameOf } from "../state/services";
import { Icon } from "../ui/Icon";
import { Empty, Failed, Loading, Page } from "../ui/Panel";
import { AbsentService, RequireService } from "../ui/RequireService";
import { shortened } from "../ui/Text";
import { createDashboard, dashboardLink, defaultsOf, mayChange, mayCreate, storedIn } from "./api";
import { DashboardEditor } from "./DashboardEditor";
import { defaultDashboard } from "./defaultDashboard";
import { ALL_SERVICES } from "./labels";
import { NewDashboardFields, newDashboard } from "./NewDashboardFields";
import { PanelGrid } from "./PanelGrid";
import { isWallScreen, WallScreen } from "./WallScreen";

/** Without a name, it is the chosen service's default dashboard. */
export function DashboardPage() {
  const name = param("name");
  return name ? (
    <SavedDashboard key={name} name={name} />
  ) : (
    <RequireService>
      {(service) => (
        <DashboardView dashboard={defaultDashboard(service)} about={t("The dashboard that every service has.")} />
      )}
    </RequireService>
  );
}

function SavedDashboard({ name }: { name: string }) {
  const load = useCurrent<Answers["dashboards"]>("dashboards", { name });
  // It outlasts a failed refresh, so that the panels stay to try again. A draft outlasts a removal too.
  const [known, setKnown] = useState<{ stored: Stored<Dashboard> | undefined }>();
  const [editing, setEditing] = useState(false);
  useLayoutEffect(() => {
    const stored = load.data && storedIn(load.data);
    if (load.data && (stored || !hasDraft())) {
      setKnown({ stored });
    }
  }, [load.data]);

  // Defaults are written into the URL, so that it shares this view even after they have changed.
  const stored = known?.stored;
  const missing = Object.entries(stored ? defaultsOf(stored.value) : {}).filter(
    ([variable, value]) => value && !param(variable) && !(variable === "range" && param("from")),
  );
  useLayoutEffect(() => {
    if (missing.length > 0) {
      updateParams(Object.fromEntries(missing));
    }
  });

  if (!known || missing.length > 0) {
    return load.error ? <Failed error={load.error} retry={load.reload} /> : <Loading height={420} />;
  }
  if (!stored) {
    return <NoSuchDashboard />;
  }
  const { value: dashboard, revision } = stored;
  if (editing) {
    const remove = async () => {
      await send("DELETE", apiUrl(`dashboards/${nameInPath(name)}`, { revision }));
      goWithoutAsking(linkTo("dashboards"));
    };
    return (
      <Page
        title={dashboard.title}
        actions={
          <ActionDialog
            label={t("Remove")}
            title={t("Remove {name}?", { name: shortened(dashboard.title, 80) })}
            onSubmit={remove}
          />
        }
      >
        <DashboardEditor
          stored={stored}
          pagesAcrossServices={load.data?.pagesAcrossServices ?? []}
          onSaved={(saved) => setKnown({ stored: saved })}
          onDone={() => {
            setEditing(false);
            load.reload();
          }}
        />
      </Page>
    );
  }
  const services = new Set(dashboard.panels.map((panel) => panel.service ?? param("service")));
  return (
    <>
      {[...services].map(
        (service) =>
          service &&
          service !== ALL_SERVICES && <AbsentService key={service} service={service} domains={fleet.value.domains} />,
      )}
      <DashboardView
        dashboard={dashboard}
        about={dashboard.team && t("{label}: {value}", { label: t("Team"), value: dashboard.team })}
        onEdit={mayChange(dashboard) ? () => setEditing(true) : undefined}
      />
    </>
  );
}

function DashboardView(props: { dashboard: Dashboard; about: string | undefined; onEdit?: () => void }) {
  const { dashboard } = props;
  if (isWallScreen()) {
    return <WallScreen dashboard={dashboard} />;
  }
  const copy = async (field: (name: string) => string) =>
    goWithoutAsking(dashboardLink(await createDashboard(newDashboard(field, dashboard.panels))));
  return (
    <Page
      title={dashboard.title}
      about={props.about}
      actions={
        <>
          {dashboard.panels.some(({ service }) => !service) && <ServiceSelect />}
          <a class="button" href={linkHere({ wall: "true" })}>
            <Icon name="screen" />
            {t("Wall screen")}
          </a>
          {mayCreate() && (
            <ActionDialog label={t("Save a copy")} title={t("Save a copy")} submit={t("Save")} onSubmit={copy}>
              <NewDashboardFields title={dashboard.title} />
            </ActionDialog>
          )}
          {props.onEdit && (
            <button type="button" class="button" onClick={props.onEdit}>
              {t("Edit")}
            </button>
          )}
        </>
      }
    >
      <PanelGrid panels={dashboard.panels} />
    </Page>
  );
}

function ServiceSelect() {
  const chosen = param("service") ?? "";
  const services = new Set([...servicesHere(fleet.value.domains).map(nameOf), chosen]);
  return (
    <Select
      bare
      label={t("Service")}
      value={chosen}
      options={[...services].map((service) => [service, service ? shortened(service, 40) : t("Pick a service")])}
      onChange={(service) => go(linkHere({ service }))}
    />
  );
}

function NoSuchDashboard() {
  return (
    <Page title={t("There is no such dashboard")}>
      <div class="panel">
        <Empty title={t("It may have been removed, or be another team's")}>
          <a href={linkTo("dashboards")}>{t("Dashboards")}</a>
        </Empty>
      </div>
    </Page>
  );
}
