import type { DashboardPanel } from "../api/generated";
import type { PageView } from "../state/pageView";
import { currentRoute, linkTo, type Params, queryString, updateParams } from "../state/route";

/** Of the pages that a panel knows by another name. */
const PATHS = new Map([
  ["overview", ""],
  ["slos", "alerts"],
]);

/**
 * The page that a panel was pinned from, as its components see it. The time range and the environment are the dashboard's.
 * So are a table's order and page, which its URL has under names that start with the panel's number.
 */
export function pinnedPage(panel: DashboardPanel, service: string | undefined, index: number): PageView {
  const prefix = `${index + 1}.`;
  const ofTable = [...currentRoute.value.params]
    .filter(([name]) => name.startsWith(prefix) && /\.(sort|page)$/.test(name))
    .map(([name, value]) => [name.slice(prefix.length), value]);
  const own: Params = {
    ...panel.params,
    ...Object.fromEntries(ofTable),
    service,
    compare: panel.params?.compare,
    ...(panel.page === "storage" && service && { scope: "service" }),
    ...(panel.page === "slos" && { tab: "slos" }),
  };
  const params = new URLSearchParams(queryString(own));
  const path = PATHS.get(panel.page) ?? panel.page.split("/").map(encodeURIComponent).join("/");
  return {
    params,
    param: (name) => params.get(name) ?? undefined,
    linkTo: (page, more) => linkTo(page, { service, ...more }),
    linkHere: (changes) => linkTo(path, { ...own, ...changes }),
    updateParams: (changes) =>
      updateParams(Object.fromEntries(Object.entries(changes).map(([name, value]) => [prefix + name, value]))),
    onDashboard: true,
  };
}
