import type { Dashboard, DashboardPanel } from "../api/generated";
import { DocumentForm } from "../forms/DocumentForm";
import { labelled } from "../forms/describe";
import { Field, optionalText, requiredText, Select } from "../forms/Form";
import { FieldPath } from "../forms/fieldErrors";
import { ignoreRepeats } from "../forms/repeatedClicks";
import type { Stored } from "../forms/useDraft";
import { PRESET_NAMES } from "../i18n/labels";
import { labelFor, optionsOf, t } from "../i18n/translate";
import { askBeforeDiscarding } from "../state/drafts";
import { param } from "../state/route";
import { IconButton } from "../ui/Icon";
import { shortened } from "../ui/Text";
import { loadDashboard, saveDashboard } from "./api";
import { ALL_SERVICES, subjectOf, titleOf, WIDTHS, widthOf } from "./labels";
import { TeamSelect } from "./NewDashboardFields";
import { PanelGrid } from "./PanelGrid";

/** Edits a dashboard in place, with its panels showing. */
export function DashboardEditor(props: {
  stored: Stored<Dashboard>;
  pagesAcrossServices: string[];
  onSaved(stored: Stored<Dashboard>): void;
  onDone(): void;
}) {
  return (
    <div class="dashboard-editor">
      <DocumentForm<Stored<Dashboard>>
        stored={props.stored}
        load={({ value }) => loadDashboard(value.name)}
        save={async (value, { revision }) => {
          const saved = await saveDashboard({ ...value, service: value.service?.trim() || undefined }, revision);
          props.onSaved(saved);
          return saved;
        }}
        describe={describe}
        kindOf={({ page, panel, params }) => [page, panel, params]}
        onDone={props.onDone}
        besideSubmit={() => (
          <button type="button" class="button" onClick={() => askBeforeDiscarding(document, props.onDone)}>
            {t("Cancel")}
          </button>
        )}
      >
        {(dashboard, set) => (
          <>
            <DashboardFields dashboard={dashboard} set={set} />
            <PanelGrid
              panels={dashboard.panels}
              controls={(panel, index) => (
                <FieldPath.Provider value={`panels[${index}]`}>
                  <PanelControls
                    panel={panel}
                    index={index}
                    takesAll={props.pagesAcrossServices.includes(panel.page)}
                    panels={dashboard.panels}
                    set={(panels) => set({ panels })}
                  />
                </FieldPath.Provider>
              )}
            />
          </>
        )}
      </DocumentForm>
    </div>
  );
}

function DashboardFields({ dashboard, set }: { dashboard: Dashboard; set(fields: Partial<Dashboard>): void }) {
  return (
    <div class="panel padded edited-row">
      <Field label={t("Title")} name="title" {...requiredText(dashboard.title, (title) => set({ title }))} />
      <TeamSelect value={dashboard.team ?? ""} onChange={(team) => set({ team: team || undefined })} />
      <Field
        label={t("Default service")}
        name="service"
        {...optionalText(dashboard.service, (service) => set({ service }))}
      />
      <Field
        label={t("Default environment")}
        name="environment"
        {...optionalText(dashboard.environment, (environment) => set({ environment }))}
      />
      <Select<string>
        label={t("Default range")}
        name="range"
        value={dashboard.range ?? ""}
        options={[["", t("Any")], ...optionsOf(PRESET_NAMES)]}
        onChange={(range) => set({ range: range || undefined })}
      />
    </div>
  );
}

function PanelControls(props: {
  panel: DashboardPanel;
  index: number;
  takesAll: boolean;
  panels: DashboardPanel[];
  set(panels: DashboardPanel[]): void;
}) {
  const { panel, index, takesAll, panels, set } = props;
  const change = (fields: Partial<DashboardPanel>) => set(panels.with(index, { ...panel, ...fields }));
  const others = panels.toSpliced(index, 1);
  const rearrange = (arranged: DashboardPanel[]) => {
    ignoreRepeats();
    set(arranged);
  };
  const fixed = new Set([panel.service, param("service"), takesAll ? ALL_SERVICES : undefined]);
  return (
    <div class="pinned-controls" role="group" aria-label={shortened(titleOf(panel), 80)}>
      <small class="clipped">{shortened(subjectOf(panel, undefined))}</small>
      <Field
        label={t("Panel title")}
        name="title"
        placeholder={titleOf({ ...panel, title: undefined })}
        {...optionalText(panel.title, (title) => change({ title }))}
      />
      <div class="actions">
        <IconButton
          icon="left"
          label={t("Move earlier")}
          disabled={index === 0}
          onClick={() => rearrange(others.toSpliced(index - 1, 0, panel))}
        />
        <IconButton
          icon="right"
          label={t("Move later")}
          disabled={index === others.length}
          onClick={() => rearrange(others.toSpliced(index + 1, 0, panel))}
        />
        <IconButton icon="close" label={t("Remove the panel")} onClick={() => rearrange(others)} />
      </div>
      <Select
        label={t("Service")}
        name="service"
        value={panel.service ?? ""}
        options={[
          ["", t("Follows the dashboard")],
          ...[...fixed].flatMap((service) => (service ? [[service, nameOfFixed(service)] as const] : [])),
        ]}
        onChange={(service) => change({ service: service || undefined })}
      />
      <Select
        label={t("Width")}
        name="width"
        value={widthOf(panel)}
        options={optionsOf(WIDTHS)}
        onChange={(width) => change({ width })}
      />
    </div>
  );
}

function nameOfFixed(service: string): string {
  return service === ALL_SERVICES ? t("All services") : t("Always {service}", { service: shortened(service, 40) });
}

function describe({ title, team, service, environment, range, panels }: Dashboard): string[] {
  return [
    ...labelled(
      [t("Title"), title],
      [t("Team"), team],
      [t("Default service"), service],
      [t("Default environment"), environment],
      [t("Default range"), range && labelFor(PRESET_NAMES, range)],
    ),
    ...panels.map((panel, index) =>
      [`${index + 1}. ${titleOf(panel)}`, subjectOf(panel, panel.service), t(WIDTHS[widthOf(panel)])]
        .filter(Boolean)
        .join(" · "),
    ),
  ];
}
