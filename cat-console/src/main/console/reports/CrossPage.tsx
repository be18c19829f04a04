import type { CrossFigures, TimedCalls } from "../api/generated";
import { t } from "../i18n/translate";
import { dimensionOf } from "./api";
import { Drilldown } from "./Drilldown";
import { callExamples } from "./Examples";
import { figureColumn } from "./FigureValue";
import { COUNT, FAILED_SHARE, MEAN, minor, P99, RATE, timed, within } from "./figures";
import type { ReportView } from "./ReportView";

const caller = (ends: CrossFigures) => ends.client;
const callee = (ends: CrossFigures) => ends.server;
const either = (ends: CrossFigures) => ends.client ?? ends.server;

const MADE = within<CrossFigures, TimedCalls>(caller, COUNT, "made", "Sent by caller");
const SERVED = within<CrossFigures, TimedCalls>(callee, COUNT, "served", "Received by callee");
const FAILED = within<CrossFigures, TimedCalls>(either, FAILED_SHARE, "failed", "Failure rate");
const CALLER_MEAN = within<CrossFigures, TimedCalls>(caller, MEAN, "callerMean", "Caller's mean");
const CALLEE_MEAN = within<CrossFigures, TimedCalls>(callee, MEAN, "calleeMean", "Callee's mean");
const CALLER_P99 = within(caller, P99, "callerP99", "Caller's p99");
const PER_SECOND = within<CrossFigures, TimedCalls>(either, RATE, "rate", "Per second");
const GAP = timed<CrossFigures>("gapMs", "Network and queue", (ends) => ends.gapMs);

export function CrossPage({ service }: { service: string }) {
  return <Drilldown view={crossView(service)} />;
}

export function crossView(service: string): ReportView<CrossFigures> {
  return {
    report: "cross",
    title: t("Cross calls"),
    about: t("Remote calls, timed by both caller and callee. The difference is time in the network and in queues."),
    service,
    levels: [["caller", "callee"], ["method"], ["calleeHost"], ["callerHost"]],
    summaryFrom: (picked) => (picked.callee === undefined ? undefined : "cross"),
    tiles: () => [MADE, SERVED, FAILED, CALLER_MEAN, CALLEE_MEAN, GAP],
    charts: () => [
      {
        id: "rate",
        title: "Calls per second",
        lines: [{ figure: PER_SECOND, colour: "series-1", style: "area" }],
      },
      {
        id: "latency",
        title: "Latency",
        lines: [
          { figure: CALLEE_MEAN, colour: "series-2" },
          { figure: CALLER_MEAN, colour: "series-3" },
        ],
      },
    ],
    columns: () =>
      [MADE, minor(SERVED), FAILED, CALLER_MEAN, minor(CALLEE_MEAN), minor(GAP), minor(CALLER_P99)].map(figureColumn),
    topRowCharts: (rows) => {
      const lines = rows.map((row) => ({
        label: `${dimensionOf(row, "caller")} → ${dimensionOf(row, "callee")}`,
        row,
      }));
      return [
        { title: t("Calls per second"), figure: PER_SECOND, lines, pin: { panel: "top-rate" } },
        { title: t("Caller's mean"), figure: CALLER_MEAN, lines, pin: { panel: "top-latency" } },
      ];
    },
    examples: ({ client, server }, key) => {
      const focus = client
        ? { domain: key.caller, role: "call", peer: key.callee, address: key.calleeHost }
        : { domain: key.callee, role: "request", peer: key.caller, address: key.callerHost };
      const calls = client ?? server;
      return calls ? callExamples(calls, { ...focus, operation: key.method }).slice(0, 2) : [];
    },
    whenEmpty: t("The service sent and received no such remote calls."),
  };
}
