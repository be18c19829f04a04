import type { StorageFigures } from "../api/generated";
import { t } from "../i18n/translate";
import { param } from "../state/route";
import { roleOfCallTo } from "../traces/links";
import { shortened } from "../ui/Text";
import { ViewSwitch } from "../ui/ViewSwitch";
import { dimensionOf } from "./api";
import { Drilldown } from "./Drilldown";
import { callExamples } from "./Examples";
import { figureColumn } from "./FigureValue";
import * as figures from "./figures";
import { COUNT, FAILED_SHARE, type Figure, MEAN, minor, P99, RATE, TOTAL_TIME } from "./figures";
import type { ReportView } from "./ReportView";

const SLOW: Figure<StorageFigures> = { ...figures.counted("slow", "Slow", (load) => load.slow), riseIsBad: true };
const COLUMNS: Figure<StorageFigures>[] = [COUNT, FAILED_SHARE, minor(SLOW), minor(MEAN), P99, minor(TOTAL_TIME)];

export function StoragePage() {
  return <Drilldown view={storageView(param("scope") === "service" ? param("service") : undefined)} />;
}

export function storageView(service: string | undefined): ReportView<StorageFigures> {
  const chosen = param("service");
  return {
    report: "storage",
    title: t("Databases and caches"),
    about: t("The load on each database and cache, by caller and operation."),
    service,
    levels: [["kind", "resource"], ["caller"], ["operation"], ["server"]],
    summaryFrom: ({ resource }) => (resource === undefined ? undefined : "storage"),
    tiles: () => [COUNT, RATE, FAILED_SHARE, SLOW, MEAN, P99],
    charts: () => [figures.RATE_CHART, figures.LATENCY_CHART, figures.FAILURE_CHART],
    columns: () => COLUMNS.map(figureColumn),
    topRowCharts: (rows) => {
      const lines = rows.map((row) => ({ label: dimensionOf(row, "resource"), row }));
      return [
        { title: t("Calls per second"), figure: RATE, lines, pin: { panel: "top-rate" } },
        { title: t("p99"), figure: P99, lines, pin: { panel: "top-latency" } },
      ];
    },
    examples: (load, { kind, resource, operation, server, caller }) =>
      callExamples(load, {
        domain: caller ?? service,
        role: kind ? roleOfCallTo(kind) : "storage",
        peer: resource,
        operation,
        address: server,
      }),
    trend: () => "perSecond",
    actions: () =>
      chosen && (
        <ViewSwitch
          label={t("Caller")}
          choices={[
            { label: t("All services"), params: { scope: undefined }, chosen: !service },
            { label: shortened(chosen, 24), params: { scope: "service" }, chosen: !!service },
          ]}
        />
      ),
    whenEmpty: t("No service called such a database or cache."),
  };
}
