import type { Calls } from "../api/reports";
import { Drilldown } from "../reports/Drilldown";
import { callExamples } from "../reports/Examples";
import { figureColumn } from "../reports/FigureValue";
import { COUNT, FAILED_SHARE, FAILURE_CHART, FAILURES, type Figure, minor, RATE, RATE_CHART } from "../reports/figures";
import { t } from "../text/translate";

const FIGURES: Figure<Calls>[] = [{ ...COUNT, label: "Count" }, minor(RATE), minor(FAILURES), FAILED_SHARE];

export function Events({ service }: { service: string }) {
  return (
    <Drilldown<Calls>
      view={{
        report: "event",
        title: t("Events"),
        about: t("How often each thing happened."),
        service,
        levels: [["type"], ["type", "name"], ["host"]],
        summaryFrom: () => "event",
        tiles: () => FIGURES,
        charts: () => [{ ...RATE_CHART, title: "Events per second" }, FAILURE_CHART],
        columns: () => FIGURES.map(figureColumn),
        examples: (calls, { type, name, host }) =>
          callExamples(calls, { domain: service, host, type, name, role: "event" }).slice(1),
        trend: () => "perSecond",
        whenEmpty: t("The service sent no such events. Try a longer range."),
      }}
    />
  );
}
