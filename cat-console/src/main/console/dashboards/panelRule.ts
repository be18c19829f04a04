import { SOURCES, type Source } from "../alerting/labels";
import { newRuleLink } from "../alerting/newRule";
import type { DashboardPanel } from "../api/generated";
import { commonGaugeName } from "../reports/HeartbeatsPage";
import { titleOf } from "./labels";

/** By page and panel, the measure that a rule starts from. */
const MEASURES: Record<string, Record<string, string>> = {
  transactions: {
    totals: "failureRate",
    rate: "perSecond",
    latency: "p99",
    failures: "failures",
    distribution: "p99",
    table: "failureRate",
  },
  events: { totals: "count", rate: "perSecond", failures: "failures", table: "count" },
  problems: { count: "count", table: "count" },
  business: { sum: "sum", count: "count", mean: "mean", values: "mean" },
  heartbeats: { chart: "mean", heap: "mean", cpu: "mean", threads: "mean", load: "mean", memory: "mean" },
};

/** Reports keep these together with the host only by the hour, and a rule goes by the minute. */
const NOT_WITH_HOST: Partial<Record<Source, string[]>> = {
  transaction: ["name", "httpMethod", "httpStatus", "version"],
  event: ["name"],
  business: ["tags"],
};

/** The link to a new rule on what the panel counts. Undefined if no rule can watch exactly that. */
export function ruleLinkFor(panel: DashboardPanel, service: string | undefined): string | undefined {
  const measure = MEASURES[panel.page]?.[panel.panel];
  const rows = rowsOf(panel);
  // A table's filter looks in every column, which a rule's patterns cannot.
  if (!measure || !rows || !service || panel.params?.filter) {
    return undefined;
  }
  const { source } = rows;
  const { dimensions } = SOURCES[source];
  const where = Object.fromEntries(Object.entries(rows.where).filter(([name]) => dimensions.includes(name)));
  const per = dimensions.filter((name) => rows.per.includes(name) && !Object.hasOwn(where, name));
  const used = [...Object.keys(where), ...per];
  return used.includes("host") && NOT_WITH_HOST[source]?.some((name) => used.includes(name))
    ? undefined
    : newRuleLink({ title: `${service} ${titleOf(panel)}`, service, source, where, per, measure });
}

/** `where` may have more than the source's dimensions, and `per` some that `where` fixes. */
function rowsOf({
  page,
  panel,
  params: where = {},
}: DashboardPanel): { source: Source; where: Record<string, string>; per: string[] } | undefined {
  const has = (name: string) => Object.hasOwn(where, name);
  const perRow = (...levels: string[]) =>
    panel === "table" ? ((where.by ?? levels.find((level) => !has(level)))?.split(",") ?? []) : [];
  switch (page) {
    case "transactions": {
      const per = perRow(...SOURCES.transaction.dimensions.toSpliced(2, 0, "host"));
      const ofRequests = SOURCES.transaction.dimensions.every(
        (name) => name === "host" || !(has(name) || per.includes(name)),
      );
      return { source: ofRequests ? "requests" : "transaction", where, per };
    }
    case "events":
      return { source: "event", where, per: perRow(...SOURCES.event.dimensions) };
    case "problems":
      // A rule knows exceptions by their name and stack, and no other kind of problem.
      return where.kind === "error" && (has("name") || !has("type"))
        ? { source: "exception", where, per: perRow("name", "host") }
        : undefined;
    case "business":
      return { source: "business", where, per: [] };
    case "heartbeats":
      return { source: "heartbeat", where: { ...where, ...commonGaugeName(panel) }, per: ["host"] };
    default:
      return undefined;
  }
}
