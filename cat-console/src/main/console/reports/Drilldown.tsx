import { KINDS } from "../i18n/labels";
import { labelFor, t } from "../i18n/translate";
import { chosenRange, stepFor } from "../state/range";
import { linkHere, type Params } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Icon } from "../ui/Icon";
import { Loaded, Page } from "../ui/Panel";
import { Clipped } from "../ui/Text";
import { ComparisonChoices, chosenComparison } from "./Comparison";
import { Examples } from "./Examples";
import { RESET_TABLE, ReportTable } from "./ReportTable";
import { asFilters, type Picked, paramFor, pickedAmong, type ReportView } from "./ReportView";
import { ReportChart, Tiles } from "./Summary";
import { useReport } from "./useReport";

export const MAX_CHART_POINTS = 1440;

export function Drilldown<F>({ view }: { view: ReportView<F> }) {
  const picked = pickedAmong(view.levels);
  const compare = chosenComparison();
  const params: Params = { domain: view.service, compare, ...asFilters(picked) };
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
      {summaryFrom && <Summary view={view} report={summaryFrom} params={params} picked={picked} />}
      <ReportTable view={view} params={params} picked={picked} />
    </Page>
  );
}

function Summary<F>(props: { view: ReportView<F>; report: string; params: Params; picked: Picked }) {
  const { view, picked } = props;
  const load = useReport<F>(props.report, {
    ...props.params,
    // Only the total is shown, so the server is asked for as few rows as there can be.
    by: Object.keys(picked)[0],
    limit: 0,
    step: stepFor(chosenRange(), MAX_CHART_POINTS),
    detail: "true",
  });
  return (
    <Loaded load={load} height={360}>
      {(report) => {
        const examples = view.examples(report.total, picked);
        return (
          report.rowCount > 0 && (
            <>
              <Caveats of={report.completeness} />
              <Caveats of={report.earlier?.completeness} earlier />
              <Tiles report={report} figures={view.tiles(report.total)} />
              <div class="charts">
                {view.charts(report.total).map((chart) => (
                  <ReportChart key={chart.title} report={report} chart={chart} />
                ))}
                {view.besideCharts?.(report, picked)}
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
