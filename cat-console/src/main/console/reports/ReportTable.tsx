import type { Marks } from "../api/generated";
import { apiUrl } from "../api/http";
import type { Load } from "../api/useLoad";
import { Sparkline } from "../charts/Sparkline";
import { PinButton } from "../dashboards/PinButton";
import { DIMENSIONS, KINDS } from "../i18n/labels";
import { formatCount } from "../i18n/numbers";
import { labelFor, t } from "../i18n/translate";
import { usePageView } from "../state/pageView";
import { chosenRange, zone } from "../state/range";
import { type Params, param } from "../state/route";
import { NO_LABEL } from "../state/services";
import { Caveats } from "../ui/Caveats";
import { Icon } from "../ui/Icon";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Filter, Table } from "../ui/Table";
import { Badge, Clipped } from "../ui/Text";
import { ViewSwitch } from "../ui/ViewSwitch";
import { dimensionOf, type Report, type Row } from "./api";
import { Examples } from "./Examples";
import { figureColumn } from "./FigureValue";
import { BLOCKED } from "./figures";
import { asPageParams, groupingOf, type Picked, paramFor, type Question, type ReportView } from "./ReportView";
import { TopRowCharts } from "./TopRowCharts";
import { useTrends } from "./trends";
import { useReport } from "./useReport";

const MAX_ROWS = 20_000;

/** The dimensions that a call need not have. */
const OPTIONAL = ["httpMethod", "httpStatus", "version"];

export const RESET_TABLE: Params = { by: undefined, filter: undefined, page: undefined };

interface Rows<F> {
  levels: string[][];
  by: string[];
  /** The report that they come from. */
  source: string;
  query: Params;
  load: Load<Report<F>>;
}

export function useRows<F>(view: ReportView<F>, { picked, params }: Question): Rows<F> {
  const { levels, by } = groupingOf(view, picked, usePageView().param("by"));
  const query = { ...params, by: by.join() };
  const source = view.rowsFrom?.(by, picked) ?? view.report;
  return { levels, by, source, query, load: useReport<F>(source, { ...query, limit: MAX_ROWS }) };
}

export function ReportTable<F>({ view, question }: { view: ReportView<F>; question: Question }) {
  const { picked } = question;
  const rows = useRows(view, question);
  const { levels, by, source, query, load } = rows;
  return (
    <>
      {view.topRowCharts && !view.summaryFrom(picked) && by === levels[0] && !load.error && (
        <TopRowCharts view={view} picked={picked} query={query} table={load.data} />
      )}
      <Panel
        title={titleOf(view, by)}
        actions={
          <>
            {levels.length > 1 && (
              <ViewSwitch
                label={t("Group by")}
                choices={levels.map((level) => ({
                  label: nameOf(view, level),
                  params: { ...RESET_TABLE, by: level.join() },
                  chosen: level === by,
                }))}
              />
            )}
            <Filter />
            <a
              class="button"
              download={`${source}.csv`}
              href={apiUrl(`reports/${encodeURIComponent(source)}`, {
                ...query,
                ...chosenRange(),
                zone,
                format: "csv",
              })}
            >
              <Icon name="download" />
              CSV
            </a>
            <PinButton
              panel="table"
              service={view.service}
              params={{
                ...asPageParams(picked),
                compare: question.params.compare,
                by: levels.length > 0 ? by.join() : undefined,
                sort: param("sort"),
                filter: param("filter"),
              }}
            />
          </>
        }
      >
        <ReportRows view={view} picked={picked} rows={rows} />
      </Panel>
    </>
  );
}

function nameOf<F>(view: ReportView<F>, level: string[]): string {
  return level
    .filter((name) => !view.unnamed?.includes(name))
    .map((name) => labelFor(DIMENSIONS, name))
    .join(" · ");
}

function titleOf<F>(view: ReportView<F>, by: string[]): string {
  return t("By {dimensions}", {
    dimensions: nameOf(view, by).replace(/\b[A-Z](?![A-Z])(?=[a-z])/g, (initial) => initial.toLowerCase()),
  });
}

export function ReportRows<F>(props: { view: ReportView<F>; picked: Picked; rows: Rows<F> }) {
  const { view, picked } = props;
  const { levels, by, source, query, load } = props.rows;
  const page = usePageView();
  const trendOf = useTrends(
    source,
    query,
    load.data,
    [...new Set(view.trend ? load.data?.rows.map(view.trend) : [])].sort(),
  );

  const link = (row: Row<F>) =>
    levels.length === 0
      ? undefined
      : page.linkHere({
          ...RESET_TABLE,
          ...Object.fromEntries(by.map((name) => [paramFor(name), dimensionOf(row, name)])),
        });

  const keyOf = (row: Row<F>): Picked => ({
    ...picked,
    ...Object.fromEntries(by.map((name) => [name, dimensionOf(row, name)])),
  });

  const columns = (rows: Row<F>[], total: F): Column<Row<F>>[] => {
    const subject = view.subject?.(by, link);
    const trend: Column<Row<F>> = {
      id: "trend",
      label: t("Trend"),
      kind: "fixed",
      minor: true,
      cell: (row) => <Sparkline values={trendOf(row)?.[view.trend?.(row) ?? ""]} />,
    };
    const traces: Column<Row<F>> = {
      id: "traces",
      label: t("Traces"),
      kind: "fixed",
      minor: true,
      cell: (row) => <Examples examples={view.examples(row, keyOf(row))} />,
    };
    return [
      ...(subject ? [subject] : by.map((name) => dimensionColumn(name, name === by.at(-1), link))),
      ...(rows[0] && trendOf(rows[0]) ? [trend] : []),
      ...view.columns(by, total),
      ...(BLOCKED.of(total) ? [figureColumn<F>(BLOCKED)] : []),
      ...(view.examples(total, picked).length > 0 ? [traces] : []),
    ];
  };

  return (
    <Loaded load={load} height={240}>
      {(report) => (
        <>
          <Caveats of={report.completeness} />
          <Caveats of={report.earlier?.completeness} earlier />
          {report.rows.length === 0 ? (
            <Empty title={t("No data in this range")}>{view.whenEmpty}</Empty>
          ) : (
            <Table
              label={titleOf(view, by)}
              rows={report.rows.toSorted((a, b) => (view.rank?.(a) ?? 0) - (view.rank?.(b) ?? 0))}
              columns={columns(report.rows, report.total)}
            />
          )}
          {view.footnote?.(report.total) && <p class="panel-foot">{view.footnote(report.total)}</p>}
          {report.rowCount > report.rows.length && (
            <p class="panel-foot">
              {t("These are the busiest {shown} of {all} rows. The CSV has them all.", {
                shown: formatCount(report.rows.length),
                all: formatCount(report.rowCount),
              })}
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}

export function RowMarks({ of }: { of: Marks }) {
  if (of.overflow) {
    return <Badge tone="warn">{t("over the name limit")}</Badge>;
  }
  return of.lowerBound ? <Badge tone="warn">{t("may have calls in (other)")}</Badge> : null;
}

function dimensionColumn<F>(name: string, leads: boolean, link: (row: Row<F>) => string | undefined): Column<Row<F>> {
  const text = (row: Row<F>) =>
    name === "kind"
      ? labelFor(KINDS, dimensionOf(row, name))
      : dimensionOf(row, name) || (OPTIONAL.includes(name) ? NO_LABEL : "");
  return {
    id: name,
    label: labelFor(DIMENSIONS, name),
    kind: name === "kind" ? "fixed" : "text",
    value: text,
    cell: (row) => (
      <div class="beside">
        <Clipped text={text(row)} href={leads ? link(row) : undefined} />
        {leads && <RowMarks of={row} />}
      </div>
    ),
  };
}
