import { useMemo } from "preact/hooks";
import { ApiError } from "../api/http";
import { FOCUS_PARAMS, type Trace } from "../api/traces";
import { useLoad } from "../api/useLoad";
import { Notice } from "../parts/Caveats";
import { Check } from "../parts/Choices";
import { Empty, Loaded, Page, Panel } from "../parts/Panel";
import { Filter } from "../parts/Table";
import { Badge, Clipped, shortened } from "../parts/Text";
import { adjust, linkHere, linkTo, param } from "../state/place";
import { formatCount, formatMs } from "../text/numbers";
import { formatTime } from "../text/times";
import { t } from "../text/translate";
import { CallDetail, Stacks } from "./CallDetail";
import { LongestWaits } from "./LongestWaits";
import { loadTrace } from "./loadTrace";
import { ancestorsOf, type Call, colourOf, keyAt, type Outline, outlineOf, visibleCalls } from "./outline";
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
  const outline = useMemo(() => outlineOf(trace), [trace]);
  const selected = outline.byKey.get(param("span") ?? "") ?? outline.byKey.get(keyAt(trace.focus));
  const [filter = "", closedKeys = ""] = [param("filter"), param("closed")];
  const [criticalOnly, withoutEvents] = [param("only") === "critical", param("events") === "off"];
  const closed = useMemo(() => new Set(closedKeys.split("_").filter(Boolean)), [closedKeys]);
  const rows = useMemo(() => {
    const sought = filter.toLowerCase();
    const wanted = ({ span, tree }: Call) =>
      (!criticalOnly || span.criticalMs !== undefined) &&
      (!withoutEvents || span.kind === "transaction" || span.failed) &&
      (!sought || [tree.domain, span.type, span.name, span.data].some((text) => text?.toLowerCase().includes(sought)));
    return visibleCalls(outline.calls, wanted, closed);
  }, [outline, filter, closed, criticalOnly, withoutEvents]);

  const toggle = ({ key }: Call) =>
    adjust({
      closed: (closed.has(key) ? [...closed].filter((one) => one !== key) : [...closed, key]).join("_") || undefined,
    });
  const linkShowing = (call: Call) => {
    const above = new Set(ancestorsOf(call).map(({ key }) => key));
    const stillClosed = [...closed].filter((key) => !above.has(key));
    return linkHere({ span: call.key, filter: undefined, closed: stillClosed.join("_") || undefined });
  };
  const top = outline.calls[0];
  return (
    <Page title={top ? `${top.span.type} ${top.span.name}` : t("Trace")} about={<Headline outline={outline} />}>
      {trace.cut && <Notice tone="warn">{trace.cut}</Notice>}
      {!trace.focus.matched && param("span") === undefined && (
        <Notice tone="plain">{t("The call that the link is about was not found in this trace.")}</Notice>
      )}
      {trace.missingCount > 0 && (
        <Notice tone="warn">
          <strong>{t("Incomplete")}</strong>{" "}
          {t("Trees of this trace that are missing: {count}.", { count: formatCount(trace.missingCount) })}{" "}
          {trace.missing[0] && <a href={linkHere({ span: keyAt(trace.missing[0]) })}>{t("Show the first")}</a>}
        </Notice>
      )}
      <LongestWaits outline={outline} linkTo={linkShowing} />
      <div class="trace">
        <Panel
          title={t("Waterfall")}
          actions={
            <>
              <Check
                label={t("Events")}
                checked={!withoutEvents}
                onChange={(on) => adjust({ events: on ? undefined : "off" })}
              />
              <Check
                label={t("Critical path only")}
                checked={criticalOnly}
                onChange={(on) => adjust({ only: on ? "critical" : undefined })}
              />
              <Filter />
            </>
          }
        >
          {rows.length === 0 ? (
            <Empty title={t("Nothing matches the filter")} />
          ) : (
            <Waterfall
              outline={outline}
              rows={rows}
              selected={selected}
              closed={closed}
              onSelect={({ key }) => adjust({ span: key })}
              onToggle={toggle}
            />
          )}
          <p class="panel-foot">{t("Solid bars are on the critical path: the request waited for them.")}</p>
        </Panel>
        {selected && <CallDetail key={selected.key} call={selected} />}
        {selected && (
          <div class="stacks">
            <Stacks call={selected} />
          </div>
        )}
      </div>
    </Page>
  );
}

function Headline({ outline }: { outline: Outline }) {
  const failed = useMemo(() => outline.calls.some((call) => call.span.failed), [outline]);
  return (
    <div class="trace-facts">
      {failed && <Badge tone="bad">{t(outline.calls[0]?.span.failed ? "Failed" : "Failed inside")}</Badge>}
      <strong>{formatMs(outline.durationMs)}</strong>
      {outline.calls.length > 0 && <span>{formatTime(outline.start, "second")}</span>}
      <span>{t("Spans: {count}", { count: formatCount(outline.byKey.size) })}</span>
      {outline.services.slice(0, 8).map((service) => (
        <bdi class="service" style={{ "--service": colourOf(outline, service) }}>
          {shortened(service, 30)}
        </bdi>
      ))}
    </div>
  );
}
