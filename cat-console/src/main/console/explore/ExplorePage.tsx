import type { Exploration, ExploredRow } from "../api/generated";
import { apiUrl } from "../api/http";
import { Sparkline } from "../charts/Sparkline";
import { PinButton } from "../dashboards/PinButton";
import { Field, Form } from "../forms/Form";
import { formatCount, formatMs, formatOrDash, formatShare, shareOf } from "../i18n/numbers";
import { formatRange } from "../i18n/times";
import { t } from "../i18n/translate";
import { usePageView } from "../state/pageView";
import { chosenRange, stepFor, zone } from "../state/range";
import { go, linkHere, type Params, param } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Icon } from "../ui/Icon";
import { Empty, Page, Panel } from "../ui/Panel";
import { type Column, countColumn, Table, textColumn } from "../ui/Table";
import { ViewSwitch } from "../ui/ViewSwitch";
import { chosenFilters, FilterBar, ServiceChoices, scannedService } from "./filters";
import { HeatMap, type Region } from "./HeatMap";
import { chosenRegion, RegionPanel, regionParams } from "./RegionPanel";
import { type Scan, Scanned, useScan } from "./useScan";

const MAX_COLUMNS = 180;
const MAX_ROWS = 100;

interface Exploring {
  spans: "all" | undefined;
  by: string;
  /** For the API. */
  selection: Params;
  scan: Scan<Exploration>;
  tracesLink(more: Params): string;
}

function useExploration(): Exploring {
  const page = usePageView();
  const domain = scannedService(page);
  const filters = { ...chosenFilters(page), minMs: page.param("minMs") || undefined };
  const spans = page.param("spans") === "all" ? "all" : undefined;
  const by = page.param("by") || (domain ? "name" : "domain");
  const selection = { domain, spans, ...filters };
  const step = stepFor(chosenRange(), MAX_COLUMNS);
  const scan = useScan<Exploration>("explore", { ...selection, by, step, series: "rows", limit: MAX_ROWS });
  const tracesLink = (more: Params) => page.linkTo("traces", { scope: page.param("scope"), ...filters, ...more });
  return { spans, by, selection, scan, tracesLink };
}

export function ExplorePage() {
  const { spans, by, selection, scan, tracesLink } = useExploration();
  const region = chosenRegion();
  const minMs = param("minMs") || undefined;
  const pin = (panel: string, params: Params) => (
    <PinButton panel={panel} service={scannedService()} params={{ spans, minMs, ...chosenFilters(), ...params }} />
  );
  const slowest = scan.data?.total.p95Ms;
  return (
    <Page
      title={t("Explore")}
      about={t("Counts and times, by any attribute of a span or of its process.")}
      actions={
        <>
          <ServiceChoices />
          <ViewSwitch
            label={t("Spans")}
            choices={[
              { label: t("Requests"), params: { spans: undefined }, chosen: !spans },
              { label: t("All spans"), params: { spans: "all" }, chosen: !!spans },
            ]}
          />
        </>
      }
    >
      <div class="panel padded explore-question">
        <FilterBar spans={spans} minMs={minMs} />
        <Form
          key={by}
          layout="inline"
          submit={t("Group")}
          onSubmit={async (field) => go(linkHere({ by: field("by").trim() || undefined }))}
        >
          <Field label={t("Group by")} name="by" list="attribute-keys" autocomplete="off" defaultValue={by} />
        </Form>
      </div>
      <Panel
        title={t("Spans by time and duration")}
        about={
          scan.data &&
          t("{count} spans in {range}. Drag over a region to see what sets it apart.", {
            count: formatCount(scan.data.total.count),
            range: formatRange(scan.data),
          })
        }
        actions={
          <>
            {scan.data && typeof slowest === "number" && (
              <a
                class="button"
                href={linkHere(
                  regionParams({
                    from: scan.data.from,
                    to: scan.data.to,
                    minMs: slowest,
                    maxMs: scan.data.bucketBoundsMs.at(-1) ?? 0,
                  }),
                )}
              >
                {t("The slowest 5%")}
              </a>
            )}
            {pin("heat-map", {})}
          </>
        }
      >
        <Scanned scan={scan}>
          {(answer) => (
            <>
              <Caveats of={answer.completeness} />
              <SpanHeatMap of={answer} region={region} />
            </>
          )}
        </Scanned>
      </Panel>
      {region && <RegionPanel region={region} selection={selection} tracesLink={tracesLink} />}
      {scan.data && scan.data.rows.length > 0 && (
        <Panel
          title={t("Groups")}
          about={t("The busiest {shown} of {all}. Each leads to its traces.", {
            shown: formatCount(scan.data.rows.length),
            all: formatCount(scan.data.rowCount),
          })}
          actions={
            <>
              <a
                class="button"
                download
                href={apiUrl("explore", { ...selection, by, ...chosenRange(), zone, limit: 5000, format: "csv" })}
              >
                <Icon name="download" />
                CSV
              </a>
              {pin("table", { by, sort: param("sort") })}
            </>
          }
        >
          <Table label={t("Groups")} rows={scan.data.rows} columns={columnsOf(scan.data, tracesLink)} />
        </Panel>
      )}
    </Page>
  );
}

/** The heat map or the table by itself, for a dashboard. It says which range it has, as a scan is seldom repeated. */
export function ExplorePanel({ panel }: { panel: string }) {
  const { scan, tracesLink } = useExploration();
  return (
    <Scanned scan={scan}>
      {(answer) => (
        <>
          {panel === "table" && answer.rows.length > 0 ? (
            <Table label={t("Groups")} rows={answer.rows} columns={columnsOf(answer, tracesLink)} />
          ) : (
            <SpanHeatMap of={answer} region={undefined} />
          )}
          <p class="panel-foot">
            {t("{count} spans in {range}.", { count: formatCount(answer.total.count), range: formatRange(answer) })}{" "}
            {panel === "table" &&
              answer.rowCount > answer.rows.length &&
              t("The busiest {shown} of {all}. Each leads to its traces.", {
                shown: formatCount(answer.rows.length),
                all: formatCount(answer.rowCount),
              })}
          </p>
          <Caveats of={answer.completeness} />
        </>
      )}
    </Scanned>
  );
}

function SpanHeatMap({ of, region }: { of: Exploration; region: Region | undefined }) {
  const page = usePageView();
  return of.total.count === 0 ? (
    <Empty title={t("No span matches")}>{t("Try fewer filters, or a longer range.")}</Empty>
  ) : (
    <HeatMap of={of} region={region} onPick={(picked) => go(page.linkHere(regionParams(picked)))} />
  );
}

function columnsOf({ by }: Exploration, tracesLink: (more: Params) => string): Column<ExploredRow>[] {
  const tracesOf = ({ key }: ExploredRow) =>
    tracesLink(Object.fromEntries(Object.entries(key).map(([name, value]) => [`where.${name}`, value ?? ""])));
  const duration = (id: "p50Ms" | "p95Ms" | "p99Ms", label: string): Column<ExploredRow> => ({
    id,
    label,
    kind: "number",
    minor: id !== "p99Ms",
    value: (row) => row[id],
    cell: (row) => (
      <div class="with-trend">
        {id === "p99Ms" && <Sparkline values={row.series?.map((point) => point.p99Ms)} tone="warn" />}
        <span>{formatOrDash(row[id], formatMs)}</span>
      </div>
    ),
  });
  return [
    ...by.map((name) => textColumn<ExploredRow>(`key.${name}`, name, ({ key }) => key[name] ?? t("(none)"), tracesOf)),
    {
      ...countColumn<ExploredRow>("count", t("Count"), (row) => row.count),
      cell: (row) => (
        <div class="with-trend">
          <Sparkline values={row.series?.map((point) => point.count)} />
          <span>{formatCount(row.count)}</span>
        </div>
      ),
    },
    {
      id: "failures",
      label: t("Failed"),
      kind: "number",
      value: (row) => shareOf(row.failures, row.count),
      cell: (row) => formatOrDash(shareOf(row.failures, row.count), formatShare),
    },
    duration("p50Ms", "p50"),
    duration("p95Ms", "p95"),
    duration("p99Ms", "p99"),
  ];
}
