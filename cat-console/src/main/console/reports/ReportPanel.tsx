import type { ComponentChildren } from "preact";
import { t } from "../i18n/translate";
import { usePageView } from "../state/pageView";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded } from "../ui/Panel";
import type { Report } from "./api";
import { useSummary } from "./Drilldown";
import { ReportRows, useRows } from "./ReportTable";
import { groupingOf, type Question, questionOf, type ReportView } from "./ReportView";
import { ReportChart, Tiles } from "./Summary";
import { TopRowChart, useTopRows } from "./TopRowCharts";
import { stepForRows } from "./trends";
import { useReport } from "./useReport";

interface Props<F> {
  view: ReportView<F>;
  panel: string;
}

/** One part of a {@link Drilldown} by itself, for a dashboard. */
export function ReportPanel<F>(props: Props<F>) {
  const question = questionOf(props.view, usePageView());
  const Part = props.panel === "table" ? TablePart : props.panel.startsWith("top-") ? TopRowsPart : SummaryPart;
  return <Part {...props} question={question} />;
}

function TablePart<F>({ view, question }: Props<F> & { question: Question }) {
  return <ReportRows view={view} picked={question.picked} rows={useRows(view, question)} />;
}

function SummaryPart<F>({ view, panel, question }: Props<F> & { question: Question }) {
  const load = useSummary<F>(view.summaryFrom(question.picked) ?? view.report, question);
  const partOf = (report: Report<F>) => {
    if (panel === "totals") {
      return <Tiles report={report} figures={view.tiles(report.total)} />;
    }
    if (panel === "distribution") {
      return view.distribution?.(report, question.picked);
    }
    const chart = [...view.charts(report.total), ...(view.otherCharts ?? [])].find(({ id }) => id === panel);
    return chart && <ReportChart report={report} chart={chart} />;
  };
  return (
    <Loaded load={load} height={panel === "totals" ? 56 : 196}>
      {(report) => <Answer of={report}>{report.rowCount > 0 && partOf(report)}</Answer>}
    </Loaded>
  );
}

function TopRowsPart<F>({ view, panel, question }: Props<F> & { question: Question }) {
  const query = { ...question.params, by: groupingOf(view, question.picked, undefined).by.join(), compare: undefined };
  const table = useReport<F>(view.report, { ...query, limit: 0 });
  const top = useTopRows(view, query, table.data);
  return (
    <Loaded load={stepForRows(table.data) ? top : table} height={196}>
      {(report) => {
        const chart = report.series && view.topRowCharts?.(report.rows).find(({ pin }) => pin.panel === panel);
        return (
          <Answer of={report}>
            {chart ? (
              <TopRowChart report={report} chart={chart} />
            ) : (
              !report.series && report.rowCount > 0 && <Empty title={t("There are too many rows to chart")} />
            )}
          </Answer>
        );
      }}
    </Loaded>
  );
}

function Answer({ of, children }: { of: Report<unknown>; children: ComponentChildren }) {
  return (
    <>
      {children || <Empty title={t("No data in this range")} />}
      <Caveats of={of.completeness} />
      <Caveats of={of.earlier?.completeness} earlier />
    </>
  );
}
