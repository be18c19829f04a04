import { dimensionOf, type TimedCalls } from "../api/reports";
import { Drilldown } from "../reports/Drilldown";
import { callExamples } from "../reports/Examples";
import { figureColumn } from "../reports/FigureValue";
import { COUNT, FAILED_SHARE, MEAN, minor, P99, RATE, timed, within } from "../reports/figures";
import { t } from "../text/translate";

interface BothEnds {
  client: TimedCalls | null;
  server: TimedCalls | null;
  gapMs: number | null;
}

const caller = (ends: BothEnds) => ends.client;
const callee = (ends: BothEnds) => ends.server;
const either = (ends: BothEnds) => ends.client ?? ends.server;

const MADE = within<BothEnds, TimedCalls>(caller, COUNT, "made", "Made");
const SERVED = within<BothEnds, TimedCalls>(callee, COUNT, "served", "Served");
const FAILED = within<BothEnds, TimedCalls>(either, FAILED_SHARE, "failed", "Failure rate");
const CALLER_MEAN = within<BothEnds, TimedCalls>(caller, MEAN, "callerMean", "Caller's mean");
const CALLEE_MEAN = within<BothEnds, TimedCalls>(callee, MEAN, "calleeMean", "Callee's mean");
const CALLER_P99 = within(caller, P99, "callerP99", "Caller's p99");
const PER_SECOND = within<BothEnds, TimedCalls>(either, RATE, "rate", "Per second");
const GAP = timed<BothEnds>("gapMs", "On the way", (ends) => ends.gapMs);

export function Cross({ service }: { service: string }) {
  return (
    <Drilldown<BothEnds>
      view={{
        report: "cross",
        title: t("Cross calls"),
        about: t("Remote calls as both ends timed them. The difference was spent in the network and in queues."),
        service,
        levels: [["caller", "callee"], ["method"], ["calleeHost"], ["callerHost"]],
        summaryFrom: (picked) => (picked.callee === undefined ? undefined : "cross"),
        tiles: () => [MADE, SERVED, FAILED, CALLER_MEAN, CALLEE_MEAN, GAP],
        charts: () => [
          {
            title: "Calls per second",
            lines: [{ figure: PER_SECOND, colour: "series-1", style: "area" }],
          },
          {
            title: "Latency",
            lines: [
              { figure: CALLEE_MEAN, colour: "series-2" },
              { figure: CALLER_MEAN, colour: "series-3" },
            ],
          },
        ],
        columns: () =>
          [MADE, minor(SERVED), FAILED, CALLER_MEAN, minor(CALLEE_MEAN), minor(GAP), minor(CALLER_P99)].map(
            figureColumn,
          ),
        leaders: (rows) => {
          const lines = rows.map((row) => ({
            label: `${dimensionOf(row, "caller")} → ${dimensionOf(row, "callee")}`,
            row,
          }));
          return [
            { title: t("Calls per second"), figure: PER_SECOND, lines },
            { title: t("Caller's mean"), figure: CALLER_MEAN, lines },
          ];
        },
        examples: ({ client, server }, key) => {
          const focus = client
            ? { domain: key.caller, role: "call", peer: key.callee, address: key.calleeHost }
            : { domain: key.callee, role: "request", peer: key.caller, address: key.callerHost };
          const calls = client ?? server;
          return calls ? callExamples(calls, { ...focus, operation: key.method }).slice(0, 2) : [];
        },
        whenEmpty: t("The service made and served no such remote calls."),
      }}
    />
  );
}
