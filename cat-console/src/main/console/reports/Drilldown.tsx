import type { Load } from "../api/useLoad";
import { PinButton } from "../dashboards/PinButton";
import { KINDS } from "../i18n/labels";
import { labelFor, t } from "../i18n/translate";
import { usePageView } from "../state/pageView";
import { chosenRange, stepFor } from "../state/range";
import { linkHere } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Icon } from "../ui/Icon";
import { Loaded, Page } from "../ui/Panel";
import { Clipped } from "../ui/Text";
import type { Report } from "./api";
import { ComparisonChoices } from "./Comparison";
import { Examples } from "./Examples";
import { RESET_TABLE, ReportTable } from "./ReportTable";
import { asPageParams, type Picked, paramFor, type Question, questionOf, type ReportView } from "./ReportView";
import { ReportChart, Tiles } from "./Summary";
import { useReport } from "./useReport";

export const MAX_CHART_POINTS = 1440;

export function Drilldown<F>({ view }: { view: ReportView<F> }) {
  const question = questionOf(view, usePageView());
  const { picked } = question;
  const summaryFrom = view.summaryFrom(picked);
  return (
    <Page
      title={view.title}
      about={Object.keys(picked).length > 0 ? <Breadcrumbs picked={picked} unnamed={view.unnamed} /> : view.about}
      actions={
        <>
          {view.actions?.(picked)}
          <ComparisonChoices otherwise={t("No comparison")} />
        </>
      }
    >
      {summaryFrom && <Summary view={view} report={summaryFrom} question={question} />}
      <ReportTable view={view} question={question} />
    </Page>
  );
}

export function useSummary<F>(report: string, { picked, params }: Question): Load<Report<F>> {
  return useReport<F>(report, {
    ...params,
    // Only the total is shown, so the server is asked for as few rows as there can be.
    by: Object.keys(picked)[0],
    limit: 0,
    step: stepFor(chosenRange(), MAX_CHART_POINTS),
    detail: "true",
  });
}

function Summary<F>(props: { view: ReportView<F>; report: string; question: Question }) {
  const { view, question } = props;
  const { picked } = question;
  const load = useSummary<F>(props.report, question);
  const pin = (panel: string) => (
    <PinButton
      panel={panel}
      service={view.service}
      params={{ ...asPageParams(picked), compare: question.params.compare }}
    />
  );
  return (
    <Loaded load={load} height={360}>
      {(report) => {
        const tiles = view.tiles(report.total);
        const examples = view.examples(report.total, picked);
        return (
          report.rowCount > 0 && (
            <>
              <Caveats of={report.completeness} />
              <Caveats of={report.earlier?.completeness} earlier />
              {tiles.length > 0 && (
                <div class="with-pin">
                  <Tiles report={report} figures={tiles} />
                  {pin("totals")}
                </div>
              )}
              <div class="charts">
                {view.charts(report.total).map((chart) => (
                  <ReportChart key={chart.title} report={report} chart={chart} actions={pin(chart.id)} />
                ))}
                {view.distribution?.(report, picked, pin("distribution"))}
              </div>
              <div class="under-charts">
                {examples.some(([, id]) => id) && (
                  <span>
                    {t("Example traces")}
                    <Examples examples={examples} />
                  </span>
                )}
                <span class="hint">{t("Drag across a chart to zoom in, or to ask what changed.")}</span>
              </div>
              {view.belowCharts?.(report, picked)}
            </>
          )
        );
      }}
    </Loaded>
  );
}

/** Each breadcrumb links to the view without the filters after it. */
function Breadcrumbs({ picked, unnamed = [] }: { picked: Picked; unnamed?: string[] }) {
  const steps = Object.entries(picked);
  const named = steps.filter(([dimension]) => !unnamed.includes(dimension));
  const backTo = (kept: number) =>
    linkHere({ ...RESET_TABLE, ...Object.fromEntries(steps.slice(kept).map(([name]) => [paramFor(name), undefined])) });
  return (
    <nav class="breadcrumbs" aria-label={t("Active filters")}>
      <a href={backTo(0)}>{t("All")}</a>
      {named.map(([dimension, value], index) => (
        <span>
          <Icon name="right" />
          <Clipped
            text={dimension === "kind" ? labelFor(KINDS, value) : value}
            href={index < named.length - 1 ? backTo(steps.findIndex(([one]) => one === dimension) + 1) : undefined}
          />
        </span>
      ))}
    </nav>
  );
}
