import type { DependencyFigures } from "../api/generated";
import { Checkbox } from "../forms/Form";
import { KINDS } from "../i18n/labels";
import { formatCount } from "../i18n/numbers";
import { labelFor, t } from "../i18n/translate";
import { callExamples, Examples } from "../reports/Examples";
import { FigureValue } from "../reports/FigureValue";
import { COUNT, FAILED_SHARE, type Figure, MEAN, minor, P99, RATE, timed } from "../reports/figures";
import { useReport } from "../reports/useReport";
import { linkHere, linkTo, param, updateParams } from "../state/route";
import { roleOfCallTo } from "../traces/links";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { type Column, Filter, Table, textColumn } from "../ui/Table";
import { Badge, Notice, shortened } from "../ui/Text";
import { Diagram } from "./Diagram";
import { edgesOf, type MapEdge, type MapNode, nodesOf, touches } from "./graph";

/** More would take seconds to lay out, and could not be read. */
const MAX_EDGES = 300;

/** A map with more edges opens without its databases and caches, unless those are failing or slower. */
const MAX_EDGES_WITH_STORES = 60;

const TONES = ["bad", "warn", "plain"];
const FIGURES: Figure<DependencyFigures>[] = [minor(COUNT), minor(RATE), FAILED_SHARE, MEAN, minor(P99)];

const WAITS = [
  timed<DependencyFigures>("waitP50", "Queue wait p50", (calls) => calls.queueWait?.p50Ms ?? null),
  minor(timed<DependencyFigures>("waitP99", "Queue wait p99", (calls) => calls.queueWait?.p99Ms ?? null)),
];

export function ServiceMapPage() {
  const load = useReport<DependencyFigures>("dependency", { compare: "previous" });
  return (
    <Page
      title={t("Service map")}
      about={t("Dependencies, with latency as measured by the caller. Select a node to see only its neighbours.")}
    >
      <Loaded load={load} height={480}>
        {(report) => {
          const all = edgesOf(report.rows).sort((a, b) => TONES.indexOf(a.tone) - TONES.indexOf(b.tone));
          return (
            <>
              <Caveats of={report.completeness} />
              {all.length === 0 ? (
                <div class="panel">
                  <Empty icon="map" title={t("No data in this range")}>
                    {t("The map shows calls to other services, databases, caches and queues.")}
                  </Empty>
                </div>
              ) : (
                <MapAndTable all={all} />
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function MapAndTable({ all }: { all: MapEdge[] }) {
  const focus = nodesOf(all).find(({ id }) => id === param("focus"));
  const inFocus = focus ? all.filter((edge) => touches(edge, focus.id)) : all;
  const withStores = param("stores")
    ? param("stores") === "on"
    : inFocus.length <= MAX_EDGES_WITH_STORES || inFocus.every(isToAStore);
  const unhealthyOnly = param("only") === "trouble";
  const edges = inFocus.filter(
    (edge) => edge.tone !== "plain" || (!unhealthyOnly && (withStores || !isToAStore(edge))),
  );
  return (
    <>
      <Panel
        title={focus ? t("Around {name}", { name: shortened(focus.name, 60) }) : t("All services")}
        actions={
          <>
            <Checkbox
              label={t("Databases and caches")}
              checked={withStores}
              onChange={(on) => updateParams({ stores: on ? "on" : "off" })}
            />
            <Checkbox
              label={t("Failing or slower only")}
              checked={unhealthyOnly}
              onChange={(on) => updateParams({ only: on ? "trouble" : undefined })}
            />
            {focus && <FocusLinks node={focus} />}
          </>
        }
      >
        {edges.length > MAX_EDGES && (
          <Notice tone="plain">
            {t(
              "Showing {shown} of {all} dependencies: failing or slower ones first, then the busiest. The table lists them all.",
              {
                shown: formatCount(MAX_EDGES),
                all: formatCount(edges.length),
              },
            )}
          </Notice>
        )}
        {edges.length === 0 ? (
          <Empty icon="map" title={t("Nothing matches the filter")} />
        ) : (
          <Diagram edges={edges.slice(0, MAX_EDGES)} />
        )}
        <ul class="legend panel-foot">
          <li>
            <i class="plain" />
            {t("Thicker lines carry more calls")}
          </li>
          <li>
            <i class="warn" />
            {t("Slower than in the previous range, or 1% or more fail")}
          </li>
          <li>
            <i class="bad" />
            {t("5% or more fail")}
          </li>
        </ul>
      </Panel>
      <Panel title={t("Dependencies")} actions={<Filter />}>
        <Table
          label={t("Dependencies")}
          rows={inFocus}
          columns={columns(inFocus.some(({ calls }) => calls.queueWait))}
        />
      </Panel>
    </>
  );
}

function isToAStore({ to }: { to: MapNode }): boolean {
  return to.kind === "database" || to.kind === "cache";
}

function FocusLinks({ node }: { node: MapNode }) {
  const stored = isToAStore({ to: node }) && linkTo("storage", { kind: node.kind, resource: node.name });
  const report = node.kind === "service" ? linkTo("transactions", { service: node.name }) : stored;
  return (
    <>
      <a class="button" href={linkHere({ focus: undefined, zoom: undefined })}>
        {t("Whole map")}
      </a>
      {report && (
        <a class="button primary" href={report}>
          {t("Open its report")}
        </a>
      )}
    </>
  );
}

function columns(withWaits: boolean): Column<MapEdge>[] {
  const focusOn = ({ id }: MapNode) => linkHere({ focus: id, zoom: undefined, filter: undefined, page: undefined });
  return [
    textColumn(
      "caller",
      t("Caller"),
      ({ from }) => from.name,
      ({ from }) => focusOn(from),
    ),
    textColumn(
      "callee",
      t("Callee"),
      ({ to }) => to.name,
      ({ to }) => focusOn(to),
    ),
    { id: "kind", label: t("Kind"), kind: "fixed", minor: true, value: ({ to }) => labelFor(KINDS, to.kind) },
    ...[...FIGURES, ...(withWaits ? WAITS : [])].map(
      (figure): Column<MapEdge> => ({
        id: figure.id,
        label: t(figure.label),
        kind: "number",
        minor: figure.minor,
        value: ({ calls }) => figure.of(calls),
        cell: ({ calls, slower }) => (
          <>
            {figure === MEAN && slower && (
              <span class="minor">
                <Badge tone="warn">{t("Slower")}</Badge>
              </span>
            )}{" "}
            <FigureValue figure={figure} of={calls} />
          </>
        ),
      }),
    ),
    {
      id: "traces",
      label: t("Traces"),
      kind: "fixed",
      minor: true,
      cell: ({ from, to, calls }) => (
        <Examples
          examples={callExamples(
            calls,
            from.kind === "queue"
              ? { domain: to.name, role: "receive", peer: from.name }
              : { domain: from.name, role: roleOfCallTo(to.kind), peer: to.name },
          )}
        />
      ),
    },
  ];
}
