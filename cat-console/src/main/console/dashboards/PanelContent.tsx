import type { JSX } from "preact";
import { SloPanel } from "../alerting/SlosTab";
import type { Answers, DashboardPanel } from "../api/generated";
import { useOnce } from "../api/useLoad";
import { ExplorePanel } from "../explore/ExplorePage";
import { t } from "../i18n/translate";
import { ServicePanel } from "../overview/ServiceTable";
import { businessView } from "../reports/BusinessPage";
import { costView } from "../reports/CostPage";
import { crossView } from "../reports/CrossPage";
import { eventsView } from "../reports/EventsPage";
import { HeartbeatPanel } from "../reports/HeartbeatsPage";
import { pluginView } from "../reports/PluginReportPage";
import { problemsView } from "../reports/ProblemsPage";
import { ReportPanel } from "../reports/ReportPanel";
import { storageView } from "../reports/StoragePage";
import { transactionsView } from "../reports/TransactionsPage";
import { Empty, Loaded } from "../ui/Panel";
import { PLUGIN_PAGE } from "./labels";

/**
 * Draws a panel with its page's own component. The server's `PinnablePage` lists the same pages and panels.
 *
 * @param service undefined for all services
 */
export function PanelContent({ of: { page, panel }, service }: { of: DashboardPanel; service: string | undefined }) {
  if (page.startsWith(PLUGIN_PAGE)) {
    return <PluginPanel report={page.slice(PLUGIN_PAGE.length)} panel={panel} service={service} />;
  }
  const one = service ?? "";
  const pages: Record<string, () => JSX.Element> = {
    overview: () => <ServicePanel service={service} />,
    transactions: () => <ReportPanel view={transactionsView(one)} panel={panel} />,
    events: () => <ReportPanel view={eventsView(one)} panel={panel} />,
    problems: () => <ReportPanel view={problemsView(one)} panel={panel} />,
    cross: () => <ReportPanel view={crossView(one)} panel={panel} />,
    cost: () => <ReportPanel view={costView(one)} panel={panel} />,
    storage: () => <ReportPanel view={storageView(service)} panel={panel} />,
    business: () => <ReportPanel view={businessView(one)} panel={panel} />,
    heartbeats: () => <HeartbeatPanel service={one} panel={panel} />,
    slos: () => <SloPanel service={service} />,
    explore: () => <ExplorePanel panel={panel} />,
  };
  return pages[page]?.() ?? <Empty title={t("There is no such page")} />;
}

function PluginPanel({ report, panel, service }: { report: string; panel: string; service: string | undefined }) {
  return (
    <Loaded load={useOnce<Answers["reports"]>("reports")}>
      {({ reports }) => {
        const kind = reports.find(({ name }) => name === report);
        return kind ? (
          <ReportPanel view={pluginView(kind, service)} panel={panel} />
        ) : (
          <Empty icon="plugin" title={t("This server lacks the plug-in")} />
        );
      }}
    </Loaded>
  );
}
