import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answers, Dashboard, DashboardPanel } from "../api/generated";
import { useOnce } from "../api/useLoad";
import { Field, Form, Select } from "../forms/Form";
import { FormDialog } from "../forms/FormDialog";
import { t } from "../i18n/translate";
import { chosenEnvironment, currentRoute, type Params, queryString } from "../state/route";
import { fleet } from "../state/services";
import { Loaded } from "../ui/Panel";
import { Notice, shortened } from "../ui/Text";
import { createDashboard, dashboardLink, loadDashboard, mayChange, mayCreate, saveDashboard } from "./api";
import { ALL_SERVICES, titleOf } from "./labels";
import { NewDashboardFields, newDashboard } from "./NewDashboardFields";

/** Panels are mostly pinned to one dashboard after another. */
let lastPinnedTo: string | undefined;

/** Adds a chart or a table to a dashboard. */
export function PinButton(props: {
  /** By default the page in the URL. */
  page?: string;
  panel: string;
  /** Undefined for all services. */
  service: string | undefined;
  params: Params;
}) {
  const panel: DashboardPanel = {
    page: props.page ?? decodeURIComponent(currentRoute.value.page),
    panel: props.panel,
    service: props.service || ALL_SERVICES,
    params: Object.fromEntries(new URLSearchParams(queryString(props.params))),
  };
  return mayCreate() ? (
    <FormDialog
      icon="pin"
      label={t("Pin {title}", { title: shortened(titleOf(panel), 80) })}
      title={t("Pin to a dashboard")}
    >
      {(close, cancelButton) => <PinSteps panel={panel} close={close} cancelButton={cancelButton} />}
    </FormDialog>
  ) : null;
}

function PinSteps(props: { panel: DashboardPanel; close(): void; cancelButton: ComponentChildren }) {
  const load = useOnce<Answers["dashboards"]>("dashboards");
  const [pinnedTo, setPinnedTo] = useState<Dashboard>();
  const closeButton = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => closeButton.current?.focus(), [pinnedTo]);
  return pinnedTo ? (
    <>
      <Notice tone="good">{t("Pinned to {title}.", { title: shortened(pinnedTo.title, 80) })}</Notice>
      <div class="actions">
        <button type="button" class="button primary" ref={closeButton} onClick={props.close}>
          {t("Close")}
        </button>
        <a class="button" href={dashboardLink(pinnedTo)}>
          {t("Open the dashboard")}
        </a>
      </div>
    </>
  ) : (
    <Loaded load={load}>
      {({ dashboards }) => <PinForm {...props} dashboards={dashboards.filter(mayChange)} onPinned={setPinnedTo} />}
    </Loaded>
  );
}

function PinForm(props: {
  panel: DashboardPanel;
  dashboards: Dashboard[];
  cancelButton: ComponentChildren;
  onPinned(dashboard: Dashboard): void;
}) {
  const { panel, dashboards } = props;
  const [name, setName] = useState(dashboards.find((one) => one.name === lastPinnedTo)?.name ?? "");
  const chosen = dashboards.find((one) => one.name === name);
  const pin = async (field: (name: string) => string) => {
    const follows = field("follows") === "true";
    const title = field("panelTitle").trim() || undefined;
    const pinned = { ...panel, title, service: follows ? undefined : panel.service };
    const saved = chosen
      ? await addPanel(chosen.name, pinned, follows ? panel.service : undefined)
      : await createDashboard(newDashboard(field, [pinned]));
    lastPinnedTo = saved.name;
    props.onPinned(saved);
  };
  return (
    <Form layout="stacked" submit={t("Pin")} unsaved="typed" onSubmit={pin} besideSubmit={props.cancelButton}>
      <Select
        label={t("Dashboard")}
        value={name}
        options={[["", t("New dashboard")], ...dashboards.map((one) => [one.name, shortened(one.title, 80)] as const)]}
        onChange={setName}
      />
      {chosen ? <EnvironmentNotice there={chosen.environment} /> : <NewDashboardFields />}
      <Field label={t("Panel title")} name="panelTitle" autocomplete="off" placeholder={titleOf(panel)} />
      {panel.service !== ALL_SERVICES && (
        <Select
          key={name}
          label={t("Service")}
          name="follows"
          // At first, the dashboard is to show what was pinned.
          initially={String((chosen?.service ?? panel.service) === panel.service)}
          options={[
            ["true", t("Follows the dashboard")],
            ["false", t("Always {service}", { service: shortened(panel.service ?? "", 40) })],
          ]}
        />
      )}
    </Form>
  );
}

/** A panel has no environment of its own. A dashboard without a default stays in the viewer's. */
function EnvironmentNotice({ there }: { there: string | undefined }) {
  const here = chosenEnvironment() ?? fleet.value.environments[0];
  return here && there && here !== there ? (
    <Notice tone="warn">
      {t("This dashboard opens in {there}, so the panel will show that environment and not {here}.", {
        there: shortened(there, 40),
        here: shortened(here, 40),
      })}
    </Notice>
  ) : null;
}

/** The service becomes the default of a dashboard that has none. */
async function addPanel(name: string, panel: DashboardPanel, service: string | undefined): Promise<Dashboard> {
  const stored = await loadDashboard(name);
  if (!stored) {
    throw new Error(t("Somebody else removed or renamed this"));
  }
  const { value, revision } = stored;
  const added = { ...value, service: value.service ?? service, panels: [...value.panels, panel] };
  return (await saveDashboard(added, revision)).value;
}
