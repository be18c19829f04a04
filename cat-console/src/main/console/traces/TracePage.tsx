import { useMemo } from "preact/hooks";
import type { Trace } from "../api/generated";
import { ApiError } from "../api/http";
import { useLoad } from "../api/useLoad";
import { Checkbox } from "../forms/Form";
import { formatCount, formatMs } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { SpanProfile } from "../profiles/SpanProfile";
import { linkHere, linkTo, param, updateParams } from "../state/route";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { Filter } from "../ui/Table";
import { Badge, Clipped, Notice, shortened } from "../ui/Text";
import { loadTrace } from "./api";
import { CriticalPathSummary } from "./CriticalPathSummary";
import { FOCUS_PARAMS } from "./links";
import { SpanDetail, Stacks } from "./SpanDetail";
import { ancestorsOf, colourOf, keyAt, type SpanNode, type SpanTree, spanTreeOf, visibleNodes } from "./spanTree";
import { Waterfall } from "./Waterfall";

export function TracePage() {
  const id = param("id") || "none";
  const focus = Object.fromEntries(FOCUS_PARAMS.map((name) => [name, param(name)]));
  const load = useLoad(JSON.stringify([id, focus]), 0, (signal) => loadTrace(id, focus, signal));
  if (load.data) {
    return <TraceView trace={load.data} />;
  }
  const gone = load.error instanceof ApiError && load.error.status === 404 ? load.error : undefined;
  return (
    <Page title={t("Trace")} about={<Clipped text={id} />}>
      {gone ? (
        <div class="panel">
          <Empty title={t(gone.reason === "expired" ? "This trace has expired" : "There is no such trace")}>
            <p>
              {t(
                gone.reason === "expired"
                  ? "Its calls are still counted in the reports."
                  : "It was not sampled, was lost, or has yet to arrive.",
              )}
            </p>
            <a href={linkTo("traces")}>{t("Search traces")}</a>
          </Empty>
        </div>
      ) : (
        <Loaded load={load} height={400}>
          {() => null}
        </Loaded>
      )}
    </Page>
  );
}

function TraceView({ trace }: { trace: Trace }) {
  const spanTree = useMemo(() => spanTreeOf(trace), [trace]);
  const selected = spanTree.byKey.get(param("span") ?? "") ?? spanTree.byKey.get(keyAt(trace.focus));
  const [filter = "", closedKeys = ""] = [param("filter"), param("closed")];
  const [criticalOnly, withoutEvents] = [param("only") === "critical", param("events") === "off"];
  const closed = useMemo(() => new Set(closedKeys.split("_").filter(Boolean)), [closedKeys]);
  const rows = useMemo(() => {
    const sought = filter.toLowerCase();
    const wanted = ({ span, tree }: SpanNode) =>
      (!criticalOnly || span.criticalMs !== undefined) &&
      (!withoutEvents || span.kind === "transaction" || span.failed) &&
      (!sought || [tree.domain, span.type, span.name, span.data].some((text) => text?.toLowerCase().includes(sought)));
    return visibleNodes(spanTree.nodes, wanted, closed);
  }, [spanTree, filter, closed, criticalOnly, withoutEvents]);

  const toggle = ({ key }: SpanNode) =>
    updateParams({
      closed: (closed.has(key) ? [...closed].filter((one) => one !== key) : [...closed, key]).join("_") || undefined,
    });
  const linkShowing = (node: SpanNode) => {
    const above = new Set(ancestorsOf(node).map(({ key }) => key));
    const stillClosed = [...closed].filter((key) => !above.has(key));
    return linkHere({ span: node.key, filter: undefined, closed: stillClosed.join("_") || undefined });
  };
  const top = spanTree.nodes[0];
  return (
    <Page title={top ? `${top.span.type} ${top.span.name}` : t("Trace")} about={<Headline spanTree={spanTree} />}>
      {trace.cut && <Notice tone="warn">{trace.cut}</Notice>}
      {!trace.focus.matched && param("span") === undefined && (
        <Notice tone="plain">{t("The linked span was not found in this trace.")}</Notice>
      )}
      {trace.missingCount > 0 && (
        <Notice tone="warn">
          <strong>{t("Incomplete")}</strong>{" "}
          {t("Message trees missing from this trace: {count}.", { count: formatCount(trace.missingCount) })}{" "}
          {trace.missing[0] && <a href={linkHere({ span: keyAt(trace.missing[0]) })}>{t("Show the first")}</a>}
        </Notice>
      )}
      <CriticalPathSummary spanTree={spanTree} linkTo={linkShowing} />
      <div class="trace">
        <Panel
          title={t("Waterfall")}
          actions={
            <>
              <Checkbox
                label={t("Events")}
                checked={!withoutEvents}
                onChange={(on) => updateParams({ events: on ? undefined : "off" })}
              />
              <Checkbox
                label={t("Critical path only")}
                checked={criticalOnly}
                onChange={(on) => updateParams({ only: on ? "critical" : undefined })}
              />
              <Filter />
            </>
          }
        >
          {rows.length === 0 ? (
            <Empty title={t("Nothing matches the filter")} />
          ) : (
            <Waterfall
              spanTree={spanTree}
              rows={rows}
              selected={selected}
              closed={closed}
              onSelect={({ key }) => updateParams({ span: key })}
              onToggle={toggle}
            />
          )}
          <p class="panel-foot">{t("Solid bars are on the critical path: the request waited for them.")}</p>
        </Panel>
        {selected && <SpanDetail key={selected.key} node={selected} resources={trace.resources} />}
        {selected && (
          <div class="stacks">
            <Stacks node={selected} />
            {selected.span.sampledMs !== undefined && (
              <SpanProfile key={selected.key} traceId={trace.id} spanKey={selected.key} />
            )}
          </div>
        )}
      </div>
    </Page>
  );
}

function Headline({ spanTree }: { spanTree: SpanTree }) {
  const failed = useMemo(() => spanTree.nodes.some((node) => node.span.failed), [spanTree]);
  return (
    <div class="trace-facts">
      {failed && <Badge tone="bad">{t(spanTree.nodes[0]?.span.failed ? "Failed" : "Has failed spans")}</Badge>}
      <strong>{formatMs(spanTree.durationMs)}</strong>
      {spanTree.nodes.length > 0 && <span>{formatTime(spanTree.start, "second")}</span>}
      <span>{t("Spans: {count}", { count: formatCount(spanTree.byKey.size) })}</span>
      {spanTree.services.slice(0, 8).map((service) => (
        <bdi class="service" style={{ "--service": colourOf(spanTree, service) }}>
          {shortened(service, 30)}
        </bdi>
      ))}
    </div>
  );
}
