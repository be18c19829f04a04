import type { JSX } from "preact";
import { AlertPage } from "../alerts/AlertPage";
import { AlertsPage } from "../alerts/AlertsPage";
import { RuleEditor } from "../alerts/RuleEditor";
import type { ReportKind } from "../api/reports";
import { WhatChanged } from "../changes/WhatChanged";
import { Connect } from "../connect/Connect";
import { LimitsPage } from "../limits/LimitsPage";
import { ServiceMap } from "../map/ServiceMap";
import { Overview } from "../overview/Overview";
import { Business } from "../pages/Business";
import { Cost } from "../pages/Cost";
import { Cross } from "../pages/Cross";
import { Events } from "../pages/Events";
import { Heartbeats } from "../pages/Heartbeats";
import { Live } from "../pages/Live";
import { PluginReport } from "../pages/PluginReport";
import { Problems } from "../pages/Problems";
import { Storage } from "../pages/Storage";
import { Transactions } from "../pages/Transactions";
import type { IconName } from "../parts/Icon";
import { ChosenService } from "../reports/ChosenService";
import { ServerPage } from "../server/ServerPage";
import { Settings } from "../settings/Settings";
import { type Phrase, t } from "../text/translate";
import { Search } from "../trace/Search";
import { TracePage } from "../trace/TracePage";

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
export const TIMELESS = ["live", "trace", "connect", "settings", "alerts", "alert", "rule"];

export function pagesWith(reports: ReportKind[]): PageEntry[] {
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
    draw: () => <ChosenService>{(service) => <Content key={service} service={service} />}</ChosenService>,
  });
  return [
    page("all", "", "Overview", "overview", Overview),
    page("all", "alerts", "Alerts", "bell", AlertsPage),
    page("all", "map", "Service map", "map", ServiceMap),
    page("all", "storage", "Databases and caches", "storage", Storage),
    ofService("transactions", "Transactions", "transactions", Transactions),
    ofService("changes", "What changed?", "changes", WhatChanged),
    ofService("problems", "Problems", "warning", Problems),
    ofService("traces", "Traces", "traces", Search),
    ofService("live", "Live", "live", Live),
    ofService("limits", "Limits", "limits", LimitsPage),
    ofService("events", "Events", "events", Events),
    ofService("cross", "Cross calls", "cross", Cross),
    ofService("cost", "Request cost", "cost", Cost),
    ofService("heartbeats", "Heartbeats", "heart", Heartbeats),
    ofService("business", "Business metrics", "business", Business),
    ...reports
      .filter(({ plugin }) => plugin)
      .map((kind) => ({
        section: "service" as const,
        path: `report/${encodeURIComponent(kind.name)}`,
        title: kind.name,
        icon: "plugin" as const,
        draw: () => <PluginReport kind={kind} />,
      })),
    page("server", "server", "Server state", "server", ServerPage),
    page("server", "connect", "Connect an application", "plus", Connect),
    page("server", "settings", "Settings", "settings", Settings),
    page(undefined, "alert", "Alerts", "bell", AlertPage),
    page(undefined, "rule", "Rule", "bell", RuleEditor),
    page(undefined, "trace", "Trace", "traces", TracePage),
  ];
}
