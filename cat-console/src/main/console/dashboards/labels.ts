import type { DashboardPanel, PanelWidth } from "../api/generated";
import { KINDS } from "../i18n/labels";
import { labelFor, type Phrase, t } from "../i18n/translate";
import { NO_LABEL } from "../state/services";

/** A panel's service, where it is about all. */
export const ALL_SERVICES = "*";

export const PLUGIN_PAGE = "report/";

export const WIDTHS: Record<PanelWidth, Phrase> = { third: "A third", half: "Half", full: "Full width" };

const PAGES: Record<string, Phrase> = {
  overview: "Overview",
  transactions: "Transactions",
  events: "Events",
  problems: "Problems",
  cross: "Cross calls",
  cost: "Request cost",
  storage: "Databases and caches",
  business: "Business metrics",
  heartbeats: "Heartbeats",
  slos: "SLOs",
  explore: "Explore",
};

/** By `page.panel`, or else by panel. A table has its page's title. */
const PANELS: Record<string, Phrase> = {
  totals: "Totals",
  rate: "Calls per second",
  "events.rate": "Events per second",
  latency: "Latency",
  failures: "Failures",
  distribution: "Latency distribution",
  count: "Count",
  "problems.count": "Problems",
  calls: "Calls per request",
  time: "Time per request",
  sum: "Sum",
  mean: "Mean",
  values: "Values",
  "top-rate": "Calls per second",
  "cross.top-latency": "Caller's mean",
  "storage.top-latency": "p99",
  "top-sql": "SQL calls",
  "top-cache": "Cache calls",
  "top-call": "Remote calls",
  heap: "Heap used",
  cpu: "Process CPU",
  gc: "GC time",
  threads: "Threads",
  load: "Load average",
  memory: "Free host memory",
  instances: "Instances",
  "heat-map": "Spans by time and duration",
};

/** They do not narrow what is counted, or mean nothing to a reader. */
const UNSAID = /^(by|sort|retired|fingerprint|compare|show)$/;

/** The server sorts parameters by name. A reader expects these first, from the last of them back. */
const LEADING = ["name", "group", "type", "resource", "kind", "callee", "caller"];

function pageTitleOf(page: string): string {
  return labelFor(PAGES, page).replace(PLUGIN_PAGE, "");
}

export function titleOf({ title, page, panel, params = {} }: DashboardPanel): string {
  if (title || panel === "table") {
    return title || pageTitleOf(page);
  }
  if (panel === "chart") {
    return params.name ?? "";
  }
  const label = labelFor(PANELS, Object.hasOwn(PANELS, `${page}.${panel}`) ? `${page}.${panel}` : panel);
  return page === "business" ? `${params.name} · ${label}` : label.replace(/^figure\./, "");
}

/** Says what the panel counts, whatever its title has been changed to. */
export function subjectOf(panel: DashboardPanel, service: string | undefined): string {
  const filters = Object.entries(panel.params ?? {})
    .filter(([name]) => !UNSAID.test(name))
    .sort(([one], [other]) => LEADING.indexOf(other) - LEADING.indexOf(one))
    .map(([name, value]) => filterText(name, value || NO_LABEL));
  const page = pageTitleOf(panel.page);
  return [service, page !== titleOf(panel) && page, ...filters].filter(Boolean).join(" · ");
}

function filterText(name: string, value: string): string {
  const [, test, key] = /^(where|not)\.(.*)$/s.exec(name) ?? [];
  if (test) {
    return `${key} ${test === "not" ? "≠" : "="} ${value}`;
  }
  if (name === "filter" || name === "minMs") {
    return t("{label}: {value}", { label: t(name === "filter" ? "Filter" : "At least (ms)"), value });
  }
  return name === "spans" ? t("All spans") : name === "kind" ? labelFor(KINDS, value) : value;
}

export function widthOf({ width, panel }: DashboardPanel): PanelWidth {
  return width ?? (["totals", "table", "instances", "heat-map"].includes(panel) ? "full" : "third");
}
