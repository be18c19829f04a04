import { dimensionOf, type TimedCalls } from "../api/reports";
import { Choices } from "../parts/Choices";
import { shortened } from "../parts/Text";
import { Drilldown } from "../reports/Drilldown";
import { callExamples, roleOfCallTo } from "../reports/Examples";
import { figureColumn } from "../reports/FigureValue";
import * as figures from "../reports/figures";
import { COUNT, FAILED_SHARE, type Figure, MEAN, minor, P99, RATE, TOTAL_TIME } from "../reports/figures";
import { param } from "../state/place";
import { t } from "../text/translate";

interface Load extends TimedCalls {
  slow: number;
}

const SLOW: Figure<Load> = { ...figures.counted("slow", "Slow", (load) => load.slow), riseIsBad: true };
const COLUMNS: Figure<Load>[] = [COUNT, FAILED_SHARE, minor(SLOW), minor(MEAN), P99, minor(TOTAL_TIME)];

export function Storage() {
  const chosen = param("service");
  const service = param("scope") === "service" ? chosen : undefined;
  return (
    <Drilldown<Load>
      view={{
        report: "storage",
        title: t("Databases and caches"),
        about: t("Who loads each one, and with what."),
        service,
        levels: [["kind", "resource"], ["caller"], ["operation"], ["server"]],
        summaryFrom: ({ resource }) => (resource === undefined ? undefined : "storage"),
        tiles: () => [COUNT, RATE, FAILED_SHARE, SLOW, MEAN, P99],
        charts: () => [figures.RATE_CHART, figures.LATENCY_CHART, figures.FAILURE_CHART],
        columns: () => COLUMNS.map(figureColumn),
        leaders: (rows) => {
          const lines = rows.map((row) => ({ label: dimensionOf(row, "resource"), row }));
          return [
            { title: t("Calls per second"), figure: RATE, lines },
            { title: t("p99"), figure: P99, lines },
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
            <Choices
              label={t("Caller")}
              choices={[
                { label: t("All services"), params: { scope: undefined }, chosen: !service },
                { label: shortened(chosen, 24), params: { scope: "service" }, chosen: !!service },
              ]}
            />
          ),
        whenEmpty: t("No service called such a database or cache."),
      }}
    />
  );
}
