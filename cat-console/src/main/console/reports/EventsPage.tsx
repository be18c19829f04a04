import type { Calls } from "../api/generated";
import { t } from "../i18n/translate";
import { Drilldown } from "./Drilldown";
import { callExamples } from "./Examples";
import { figureColumn } from "./FigureValue";
import { COUNT, FAILED_SHARE, FAILURE_CHART, FAILURES, type Figure, minor, RATE, RATE_CHART } from "./figures";
import type { ReportView } from "./ReportView";

const FIGURES: Figure<Calls>[] = [{ ...COUNT, label: "Count" }, minor(RATE), minor(FAILURES), FAILED_SHARE];

export function EventsPage({ service }: { service: string }) {
  return <Drilldown view={eventsView(service)} />;
}

export function eventsView(service: string): ReportView<Calls> {
  return {
    report: "event",
    title: t("Events"),
    about: t("Event counts, by type and name."),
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
  };
}
