import { useState } from "preact/hooks";
import type { Live, LiveRow } from "../api/generated";
import { Sparkline } from "../charts/Sparkline";
import { TimeChart } from "../charts/TimeChart";
import { formatCount, formatMs, formatNumber, formatOrDash, shareOf } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { RowMarks } from "../reports/ReportTable";
import { choiceParam, linkHere, param } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { type Column, countColumn, Filter, Table, textColumn } from "../ui/Table";
import { Clipped, Notice } from "../ui/Text";
import { ViewSwitch } from "../ui/ViewSwitch";
import { useStream } from "./useStream";

type IndentedRow = LiveRow & { depth: number };

/** Even unbatched calls leave this much unsettled, so the page explains only a longer gap. */
const USUALLY_UNSETTLED_MS = 3000;

export function LivePage({ service }: { service: string }) {
  const view = choiceParam("view", ["resources", "tree"]);
  const [paused, setPaused] = useState(false);
  const seconds = view === "tree" ? 10 : 60;
  const load = useStream<Live>(view === "tree" ? "live/tree" : "live", { domain: service, seconds }, paused);
  return (
    <Page
      title={t("Live")}
      about={t("The last {seconds} seconds, updated every second.", { seconds })}
      actions={
        <>
          <ViewSwitch
            label={t("View")}
            choices={[
              { label: t("Resources"), params: { view: undefined }, chosen: view === "resources" },
              { label: t("Call tree"), params: { view: "tree" }, chosen: view === "tree" },
            ]}
          />
          <button type="button" class="button" onClick={() => setPaused(!paused)}>
            {!paused && load.data && !load.stalled && <span class="pulse" />}
            {t(paused ? "Resume" : "Pause")}
          </button>
        </>
      }
    >
      {load.stalled && (
        <Notice tone="bad">
          {load.data
            ? t("No update since {time}. The data below is stale.", {
                time: formatTime(load.data.to, "seconds"),
              })
            : t("The server did not answer in time.")}
        </Notice>
      )}
      <Loaded load={load} height={360}>
        {(live) => {
          const charted = live.rows.find((row) => row.type === param("type") && row.name === param("name"));
          const shown =
            charted ?? live.rows.find((row) => row.type === "URL" || row.type === "Service") ?? live.rows[0];
          return (
            <>
              <Caveats of={live.completeness} />
              {view === "resources" && shown && <ResourceCharts live={live} resource={shown} />}
              <Panel title={t(view === "tree" ? "Call tree" : "Resources")} actions={<Filter />}>
                {live.rows.length === 0 ? (
                  <Empty icon="live" title={t("No calls in this window")} />
                ) : (
                  <Table
                    label={t("Resources")}
                    rows={flattened(live.rows, 0)}
                    columns={columns(live, view === "tree")}
                  />
                )}
                {live.omittedRows > 0 && (
                  <p class="panel-foot">
                    {t("Rows with less traffic not shown: {count}.", { count: formatCount(live.omittedRows) })}
                  </p>
                )}
              </Panel>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

/** The newest seconds still grow as calls arrive, and would draw a drop that is not there. */
function settled({ from, settledTo }: Live, values: number[]): number[] {
  return values.slice(0, (settledTo - from) / 1000);
}

function flattened(rows: LiveRow[], depth: number): IndentedRow[] {
  return rows.flatMap((row) => [{ ...row, depth }, ...flattened(row.children ?? [], depth + 1)]);
}

function ResourceCharts({ live, resource }: { live: Live; resource: LiveRow }) {
  const { from, to, settledTo } = live;
  const finished = (values: number[]) => settled(live, values);
  const { count, failures, sumMs, concurrency } = resource.series;
  const times = finished(count).map((_, second) => from + second * 1000);
  const covered = { from, to: from + times.length * 1000 };
  const means = finished(count).map((calls, second) => shareOf(sumMs[second] ?? 0, calls));
  return (
    <>
      <h2 class="section-title">
        <Clipped text={`${resource.type} ${resource.name}`} />
      </h2>
      <div class="charts">
        <TimeChart
          fixed
          title={t("Calls per second")}
          times={times}
          covered={covered}
          format={formatNumber}
          lines={[
            { label: t("Calls"), values: finished(count), colour: "series-1", style: "bars" },
            { label: t("Failures"), values: finished(failures), colour: "series-bad", style: "bars" },
          ]}
        />
        <TimeChart
          fixed
          title={t("Latency")}
          times={times}
          covered={covered}
          format={formatMs}
          lines={[{ label: t("Mean"), values: means, colour: "series-3" }]}
        />
        <TimeChart
          fixed
          title={t("Concurrent calls")}
          times={times}
          covered={covered}
          format={formatNumber}
          lines={[{ label: t("Mean"), values: finished(concurrency), colour: "series-2", style: "area" }]}
        />
      </div>
      {to - settledTo > USUALLY_UNSETTLED_MS && (
        <small>
          {t("The charts leave out the last {seconds} seconds, whose calls are still arriving.", {
            seconds: (to - settledTo) / 1000,
          })}
        </small>
      )}
    </>
  );
}

function columns(live: Live, asTree: boolean): Column<IndentedRow>[] {
  const meanOf = (row: IndentedRow) => shareOf(row.sumMs, row.count);
  return [
    {
      id: "name",
      label: t("Name"),
      kind: "text",
      value: (row) => row.name,
      cell: (row) => (
        <div class={row.depth > 0 ? "beside nested" : "beside"} style={{ marginLeft: Math.max(0, row.depth - 1) * 16 }}>
          <Clipped text={row.name} href={asTree ? undefined : linkHere({ type: row.type, name: row.name })} />
          <RowMarks of={row} />
        </div>
      ),
    },
    { ...textColumn<IndentedRow>("type", t("Type"), (row) => row.type), minor: true },
    {
      id: "trend",
      label: t("Trend"),
      kind: "fixed",
      minor: true,
      cell: (row) => <Sparkline values={settled(live, row.series.count)} />,
    },
    countColumn("count", t("Calls"), (row) => row.count),
    countColumn("failures", t("Failures"), (row) => row.failures),
    { ...countColumn<IndentedRow>("blocked", t("Blocked"), (row) => row.blocked), minor: true },
    { id: "mean", label: t("Mean"), kind: "number", value: meanOf, cell: (row) => formatOrDash(meanOf(row), formatMs) },
  ];
}
