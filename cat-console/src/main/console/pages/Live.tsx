import { useEffect, useState } from "preact/hooks";
import { apiUrl, get } from "../api/http";
import type { Covered, Marks } from "../api/reports";
import type { Load } from "../api/useLoad";
import { Sparkline } from "../charts/Sparkline";
import { TimeChart } from "../charts/TimeChart";
import { Caveats, Notice } from "../parts/Caveats";
import { Choices } from "../parts/Choices";
import { Empty, Loaded, Page, Panel } from "../parts/Panel";
import { type Column, countColumn, Filter, Table, textColumn } from "../parts/Table";
import { Clipped } from "../parts/Text";
import { RowMarks } from "../reports/ReportTable";
import { choice, linkHere, type Params, param } from "../state/place";
import { formatCount, formatMs, formatNumber, formatOrDash, shareOf } from "../text/numbers";
import { formatTime } from "../text/times";
import { t } from "../text/translate";

interface Resource extends Marks {
  type: string;
  name: string;
  count: number;
  failures: number;
  blocked: number;
  sumMs: number;
  series: Record<"count" | "failures" | "blocked" | "sumMs" | "concurrency", number[]>;
  children?: Resource[];
}

interface Seconds extends Covered {
  settledTo: number;
  omittedRows: number;
  rows: Resource[];
}

type Placed = Resource & { depth: number };

/** Calls that are sent at once leave this much unsettled, which needs no explaining. */
const USUALLY_UNSETTLED_MS = 3000;
const RECONNECT_MS = 3000;

/** An answer is due every second. */
const STALLED_MS = 4000;

/** A connection whose other end has vanished reports no error. */
const SILENT_STREAM_MS = 15_000;

export function Live({ service }: { service: string }) {
  const view = choice("view", ["resources", "tree"]);
  const [paused, setPaused] = useState(false);
  const seconds = view === "tree" ? 10 : 60;
  const load = useStream(view === "tree" ? "live/tree" : "live", { domain: service, seconds }, paused);
  return (
    <Page
      title={t("Live")}
      about={t("The last {seconds} seconds, as they pass.", { seconds })}
      actions={
        <>
          <Choices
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
            ? t("No numbers have come since {time}. Those below are old.", {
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
                  <Empty icon="live" title={t("No calls in these seconds")} />
                ) : (
                  <Table
                    label={t("Resources")}
                    rows={flattened(live.rows, 0)}
                    columns={columns(live, view === "tree")}
                  />
                )}
                {live.omittedRows > 0 && (
                  <p class="panel-foot">
                    {t("Quieter rows left out: {count}.", { count: formatCount(live.omittedRows) })}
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

/** A hidden tab gives its stream back, since the server has few. */
function useStream(path: string, params: Params, paused: boolean): Load<Seconds> & { stalled: boolean } {
  const url = apiUrl(`${path}/stream`, params);
  const [answer, setAnswer] = useState<{ url: string; data?: Seconds; error?: Error }>();
  const [attempt, setAttempt] = useState(0);
  const [stalled, setStalled] = useState(false);
  const reload = () => setAttempt((count) => count + 1);

  useEffect(() => {
    setStalled(false);
    const timer = paused || answer?.error ? undefined : setTimeout(() => setStalled(true), STALLED_MS);
    return () => clearTimeout(timer);
  }, [url, answer, paused]);

  useEffect(() => {
    const ended = new AbortController();
    document.addEventListener("visibilitychange", reload, { signal: ended.signal });
    const stream = (paused && answer?.url === url) || document.hidden ? undefined : new EventSource(url);
    let retry = stream && setTimeout(reload, SILENT_STREAM_MS);
    const retryAfter = (ms: number) => {
      clearTimeout(retry);
      retry = setTimeout(reload, ms);
    };
    stream?.addEventListener("message", (event) => {
      retryAfter(SILENT_STREAM_MS);
      setAnswer({ url, data: JSON.parse(String(event.data)) as Seconds });
    });
    stream?.addEventListener("error", () => {
      stream.close();
      retryAfter(RECONNECT_MS);
      // A stream does not say why it failed. A plain request does, or else stands in for it.
      get<Seconds>(path, params, ended.signal).then(
        (data) => ended.signal.aborted || setAnswer({ url, data }),
        (error: Error) => ended.signal.aborted || setAnswer({ url, error }),
      );
    });
    return () => {
      ended.abort();
      stream?.close();
      clearTimeout(retry);
    };
  }, [url, attempt, paused && answer?.url === url]);

  return { ...(answer?.url === url && answer), reload, stalled };
}

/** The newest seconds still grow as calls arrive, and would draw a drop that is not there. */
function settled({ from, settledTo }: Seconds, values: number[]): number[] {
  return values.slice(0, (settledTo - from) / 1000);
}

function flattened(rows: Resource[], depth: number): Placed[] {
  return rows.flatMap((row) => [{ ...row, depth }, ...flattened(row.children ?? [], depth + 1)]);
}

function ResourceCharts({ live, resource }: { live: Seconds; resource: Resource }) {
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
          title={t("Running at once")}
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

function columns(live: Seconds, asTree: boolean): Column<Placed>[] {
  const meanOf = (row: Placed) => shareOf(row.sumMs, row.count);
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
    { ...textColumn<Placed>("type", t("Type"), (row) => row.type), minor: true },
    {
      id: "trend",
      label: t("Trend"),
      kind: "fixed",
      minor: true,
      cell: (row) => <Sparkline values={settled(live, row.series.count)} />,
    },
    countColumn("count", t("Calls"), (row) => row.count),
    countColumn("failures", t("Failures"), (row) => row.failures),
    { ...countColumn<Placed>("blocked", t("Blocked"), (row) => row.blocked), minor: true },
    { id: "mean", label: t("Mean"), kind: "number", value: meanOf, cell: (row) => formatOrDash(meanOf(row), formatMs) },
  ];
}
