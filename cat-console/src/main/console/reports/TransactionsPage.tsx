import type { TransactionFigures } from "../api/generated";
import { Histogram } from "../charts/Histogram";
import { t } from "../i18n/translate";
import { linkTo } from "../state/route";
import { Icon } from "../ui/Icon";
import { Drilldown } from "./Drilldown";
import { callExamples } from "./Examples";
import { figureColumn } from "./FigureValue";
import * as figures from "./figures";
import { COUNT, FAILED_SHARE, FAILURES, MAX, MEAN, minor, P50, P95, P99, RATE, TOTAL_TIME } from "./figures";
import type { Picked, ReportView } from "./ReportView";

const COLUMNS: figures.Figure<TransactionFigures>[] = [
  COUNT,
  minor(FAILURES),
  FAILED_SHARE,
  minor(MEAN),
  minor(figures.timed("meanSelfMs", "Self time", (calls) => calls.meanSelfMs ?? null)),
  minor(P95),
  P99,
  minor(MAX),
  minor(TOTAL_TIME),
];

const searchable = ({ type, name, host }: Picked) => ({ type, name, host });
const isOfRequests = (picked: Picked) => Object.keys(picked).every((dimension) => dimension === "host");

export function TransactionsPage({ service }: { service: string }) {
  return <Drilldown view={transactionsView(service)} />;
}

export function transactionsView(service: string): ReportView<TransactionFigures> {
  return {
    report: "transaction",
    title: service,
    about: t("The service's incoming requests, then all its transactions by type."),
    service,
    levels: [["type"], ["type", "name"], ["host"], ["httpMethod"], ["httpStatus"], ["version"]],
    // A total over all types would count a request again for each call inside it.
    summaryFrom: (picked) => (isOfRequests(picked) ? "top" : "transaction"),
    rowsFrom: (by, picked) => (by[0] === "host" && isOfRequests(picked) ? "top" : undefined),
    tiles: (total) => [
      "slow" in total ? { ...COUNT, label: "Requests" } : COUNT,
      RATE,
      FAILED_SHARE,
      ...(total.blocked > 0 ? [figures.BLOCKED] : []),
      P50,
      P95,
      P99,
    ],
    charts: () => [figures.RATE_CHART, figures.LATENCY_CHART, figures.FAILURE_CHART],
    distribution: ({ total: { distribution } }, picked, actions) =>
      !!distribution?.length && (
        <Histogram
          distribution={distribution}
          link={(minMs) => linkTo("traces", { service, ...searchable(picked), minMs })}
          actions={actions}
        />
      ),
    columns: () => COLUMNS.map(figureColumn),
    examples: (calls, { type, name, host }) =>
      callExamples(calls, { domain: service, host, type, name, role: "slow" in calls ? "request" : "transaction" }),
    actions: (picked) => (
      <>
        <a class="button" href={linkTo("changes")}>
          <Icon name="changes" />
          {t("What changed?")}
        </a>
        <a class="button" href={linkTo("traces", searchable(picked))}>
          <Icon name="traces" />
          {t("Search traces")}
        </a>
        <a class="button" href={linkTo("profiles", { ...searchable(picked), version: picked.version })}>
          <Icon name="flame" />
          {t("Profiles")}
        </a>
        {picked.name !== undefined && (
          <a class="button" href={linkTo("limits", { type: picked.type, name: picked.name })}>
            <Icon name="limits" />
            {t("Propose a limit")}
          </a>
        )}
      </>
    ),
    whenEmpty: t("The service sent no such transactions. Try a longer range."),
  };
}
