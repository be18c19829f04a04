import type { ComponentChildren } from "preact";
import type { DashboardPanel } from "../api/generated";
import { t } from "../i18n/translate";
import { PinnedPage } from "../state/pageView";
import { param } from "../state/route";
import { hasRole } from "../state/session";
import { IconLink } from "../ui/Icon";
import { Empty } from "../ui/Panel";
import { Clipped } from "../ui/Text";
import { ALL_SERVICES, subjectOf, titleOf, widthOf } from "./labels";
import { PanelContent } from "./PanelContent";
import { ruleLinkFor } from "./panelRule";
import { pinnedPage } from "./pinnedPage";

export function PanelGrid(props: {
  panels: DashboardPanel[];
  /** Drawn in place of a panel's heading. */
  controls?(panel: DashboardPanel, index: number): ComponentChildren;
}) {
  if (props.panels.length === 0) {
    return (
      <div class="panel">
        <Empty icon="pin" title={t("This dashboard has no panels")}>
          {t("Pin a chart or a table from the overview, a report, the heartbeats, the SLOs or Explore.")}
        </Empty>
      </div>
    );
  }
  // A panel is known by its question, so that it keeps its numbers while it is renamed or moved.
  const questions = props.panels.map(({ page, panel, params }) => JSON.stringify([page, panel, params]));
  return (
    <div class="dashboard">
      {props.panels.map((panel, index) => (
        <PinnedPanel
          key={`${questions[index]} ${questions.slice(0, index).filter((one) => one === questions[index]).length}`}
          panel={panel}
          index={index}
          controls={props.controls?.(panel, index)}
        />
      ))}
    </div>
  );
}

function PinnedPanel({
  panel,
  index,
  controls,
}: {
  panel: DashboardPanel;
  index: number;
  controls: ComponentChildren;
}) {
  const isOfAll = panel.service === ALL_SERVICES;
  const service = isOfAll ? undefined : (panel.service ?? (param("service") || undefined));
  const page = pinnedPage(panel, service, index);
  const ruleLink = hasRole("editor") && ruleLinkFor(panel, service);
  return (
    <section class={`panel pinned ${widthOf(panel)}`} data-panel={`${panel.page}.${panel.panel}`}>
      {controls ?? (
        <div class="pinned-head">
          <div class="subject">
            <h2>
              <Clipped text={titleOf(panel)} />
            </h2>
            <small>
              <Clipped text={subjectOf(panel, isOfAll ? t("All services") : service) || t("Pick a service")} />
            </small>
          </div>
          {ruleLink && <IconLink icon="bell" label={t("Make an alert rule")} href={ruleLink} />}
          <IconLink icon="open" label={t("Open its page")} href={page.linkHere({})} />
        </div>
      )}
      {service || isOfAll ? (
        <PinnedPage.Provider value={page}>
          <PanelContent of={panel} service={service} />
        </PinnedPage.Provider>
      ) : (
        <Empty title={t("Pick a service")} />
      )}
    </section>
  );
}
