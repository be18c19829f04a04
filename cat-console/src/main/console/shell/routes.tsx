import type { JSX } from "preact";
import { AlertPage } from "../alerting/AlertPage";
import { AlertsPage } from "../alerting/AlertsPage";
import { RuleEditor } from "../alerting/RuleEditor";
import type { Answers } from "../api/generated";
import { ChangesPage } from "../changes/ChangesPage";
import { ConnectPage } from "../connect/ConnectPage";
import { DashboardPage } from "../dashboards/DashboardPage";
import { DashboardsPage } from "../dashboards/DashboardsPage";
import { DeploysPage } from "../deploys/DeploysPage";
import { DiagnosisPage } from "../diagnosis/DiagnosisPage";
import { ExplorePage } from "../explore/ExplorePage";
import { LimitsPage } from "../flowcontrol/LimitsPage";
import { type Phrase, t } from "../i18n/translate";
import { LivePage } from "../live/LivePage";
import { ServiceMapPage } from "../map/ServiceMapPage";
import { ServerPage } from "../operations/ServerPage";
import { OverviewPage } from "../overview/OverviewPage";
import { ProfilesPage } from "../profiles/ProfilesPage";
import { BusinessPage } from "../reports/BusinessPage";
import { CostPage } from "../reports/CostPage";
import { CrossPage } from "../reports/CrossPage";
import { EventsPage } from "../reports/EventsPage";
import { HeartbeatsPage } from "../reports/HeartbeatsPage";
import { PluginReportPage } from "../reports/PluginReportPage";
import { ProblemsPage } from "../reports/ProblemsPage";
import { StoragePage } from "../reports/StoragePage";
import { TransactionsPage } from "../reports/TransactionsPage";
import { TracePage } from "../traces/TracePage";
import { TraceSearchPage } from "../traces/TraceSearchPage";
import type { IconName } from "../ui/Icon";
import { RequireService } from "../ui/RequireService";
import { SettingsPage } from "./SettingsPage";

export type Section = "all" | "service" | "server";

export interface PageEntry {
  path: string;
  title: string;
  icon: IconName;
  /** Where the navigation lists it, if at all. */
  section: Section | undefined;
  draw(): JSX.Element;
}

/** The pages that have no use for the time picker. */
export const PAGES_WITHOUT_RANGE = ["dashboards", "live", "trace", "connect", "settings", "alerts", "alert", "rule"];

export const PAGES_OF_ALL_ENVIRONMENTS = ["trace", "connect", "settings", "alert", "rule"];

export function pagesWith(reports: Answers["reports"]["reports"][number][]): PageEntry[] {
  const page = (
    section: Section | undefined,
    path: string,
    title: Phrase,
    icon: IconName,
    Content: () => JSX.Element,
  ) => ({
    section,
    path,
    title: t(title),
    icon,
    draw: () => <Content />,
  });
  const ofService = (
    path: string,
    title: Phrase,
    icon: IconName,
    Content: (props: { service: string }) => JSX.Element,
  ) => ({
    section: "service" as const,
    path,
    title: t(title),
    icon,
    draw: () => <RequireService>{(service) => <Content key={service} service={service} />}</RequireService>,
  });
  return [
    page("all", "", "Overview", "overview", OverviewPage),
    page("all", "dashboards", "Dashboards", "dashboard", DashboardsPage),
    page("all", "diagnosis", "Diagnosis", "diagnosis", DiagnosisPage),
    page("all", "alerts", "Alerts", "bell", AlertsPage),
    page("all", "deploys", "Deploys", "deploys", DeploysPage),
    page("all", "explore", "Explore", "search", ExplorePage),
    page("all", "map", "Service map", "map", ServiceMapPage),
    page("all", "storage", "Databases and caches", "storage", StoragePage),
    ofService("transactions", "Transactions", "transactions", TransactionsPage),
    ofService("changes", "What changed?", "changes", ChangesPage),
    ofService("problems", "Problems", "warning", ProblemsPage),
    page("service", "traces", "Traces", "traces", TraceSearchPage),
    ofService("profiles", "Profiles", "flame", ProfilesPage),
    ofService("live", "Live", "live", LivePage),
    ofService("limits", "Limits", "limits", LimitsPage),
    ofService("events", "Events", "events", EventsPage),
    ofService("cross", "Cross calls", "cross", CrossPage),
    ofService("cost", "Request cost", "cost", CostPage),
    ofService("heartbeats", "Heartbeats", "heart", HeartbeatsPage),
    ofService("business", "Business metrics", "business", BusinessPage),
    ...reports
      .filter(({ plugin }) => plugin)
      .map((kind) => ({
        section: "service" as const,
        path: `report/${encodeURIComponent(kind.name)}`,
        title: kind.name,
        icon: "plugin" as const,
        draw: () => <PluginReportPage kind={kind} />,
      })),
    page("server", "server", "Server state", "server", ServerPage),
    page("server", "connect", "Connect an application", "plus", ConnectPage),
    page("server", "settings", "Settings", "settings", SettingsPage),
    page(undefined, "dashboard", "Dashboard", "dashboard", DashboardPage),
    page(undefined, "alert", "Alerts", "bell", AlertPage),
    page(undefined, "rule", "Rule", "bell", RuleEditor),
    page(undefined, "trace", "Trace", "traces", TracePage),
  ];
}
