import type { SearchPage } from "../api/generated";
import { get } from "../api/http";
import { useLoad } from "../api/useLoad";
import { chosenFilters, FilterBar, ServiceChoices, scannedService } from "../explore/filters";
import { Field, Form, Select } from "../forms/Form";
import { formatMs, formatOrDash } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { tick } from "../state/clock";
import { chosenPreset, chosenRange, rangeKey } from "../state/range";
import { go, linkHere, linkTo, param } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import { Badge, Clipped, Notice, shortened } from "../ui/Text";
import { type Focus, traceLink } from "./links";

const CONDITIONS = ["type", "name", "host", "minMs", "failed", "text"];

type Conditions = Record<string, string | undefined>;

export function TraceSearchPage() {
  const service = scannedService();
  const filters = chosenFilters();
  const conditions = Object.fromEntries(CONDITIONS.map((name) => [name, param(name)]));
  const next = param("next");
  const asked = JSON.stringify(conditions);
  // The server ends "the last hour" at the minute under way. The console's own clock moves only with each refresh.
  const range = chosenPreset() ? { from: chosenRange().from } : chosenRange();
  // It does not refresh by itself: rows that moved while they were being read would lead to the wrong trace.
  const load = useLoad<SearchPage>(JSON.stringify([service, asked, filters, next, rangeKey()]), 0, (signal) =>
    get("traces", { domain: service, ...conditions, ...filters, ...(next ? { next } : range) }, signal),
  );
  const search = async (field: (name: string) => string) => {
    const link = linkTo("traces", {
      scope: param("scope"),
      ...filters,
      ...Object.fromEntries(CONDITIONS.map((name) => [name, field(name) || undefined])),
    });
    return link === location.hash ? load.reload() : go(link);
  };
  return (
    <Page
      title={t("Traces")}
      about={t("Type, name, attributes, duration and outcome must all match the same span, at any depth.")}
      actions={<ServiceChoices />}
    >
      <div class="panel padded explore-question">
        <Form key={asked} layout="inline" submit={t("Search")} onSubmit={search}>
          <Field label={t("Type")} name="type" placeholder="SQL" defaultValue={conditions.type} />
          <Field label={t("Name")} name="name" defaultValue={conditions.name} />
          <Field label={t("Host")} name="host" defaultValue={conditions.host} />
          <Field
            label={t("At least (ms)")}
            name="minMs"
            type="number"
            min={0}
            step="any"
            defaultValue={conditions.minMs}
          />
          <Select
            label={t("Outcome")}
            name="failed"
            initially={conditions.failed}
            options={[
              ["", t("Any")],
              ["true", t("Failed")],
              ["false", t("Succeeded")],
            ]}
          />
          <Field
            label={t("Contains text")}
            name="text"
            placeholder={t("or a trace id")}
            defaultValue={conditions.text}
          />
        </Form>
        <FilterBar spans="all" />
      </div>
      <Panel
        title={t("Latest first")}
        actions={
          <>
            {next && (
              <a class="button" href={linkHere({ next: undefined })}>
                {t("Back to the latest")}
              </a>
            )}
            {load.data?.next && (
              <a class="button" href={linkHere({ next: load.data.next })}>
                {t("Earlier traces")}
              </a>
            )}
          </>
        }
      >
        <Loaded load={load} height={320}>
          {(page) => (
            <>
              <Caveats of={page.completeness} />
              {page.byId && (
                <Notice tone="plain">
                  {t("Found by trace id. The service, range and other filters were ignored.")}
                </Notice>
              )}
              {page.searched && <RespelledNotice searched={page.searched} typed={conditions} />}
              {page.stoppedEarly && (
                <Notice tone="plain">
                  {t("The search stopped before the start of the range. Continue with “Earlier traces”.")}
                </Notice>
              )}
              {page.traces.length > 0 ? (
                <Table
                  label={t("Traces")}
                  rows={page.traces}
                  columns={columnsFor(page.traces, (hit) => (page.byId ? {} : focusOf(hit, conditions)), !service)}
                />
              ) : (
                <Empty title={t("No trace was found")}>
                  <p>{t("Try fewer filters, or a longer range.")}</p>
                  {!chosenPreset() && page.to < tick.value.now && (
                    <a href={linkHere({ range: undefined, from: undefined, to: undefined, next: undefined })}>
                      {t("The range ended {time}. Search the last hour", { time: formatTime(page.to, "minute") })}
                    </a>
                  )}
                </Empty>
              )}
            </>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}

function RespelledNotice({ searched, typed }: { searched: Record<string, string | null>; typed: Conditions }) {
  const changed = Object.entries(searched).flatMap(([name, value]) =>
    value === null || value === typed[name]?.trim() ? [] : [`“${shortened(value)}”`],
  );
  return changed.length === 0 ? null : (
    <Notice tone="plain">
      {t("Searched for {names}, the spelling that the service uses.", { names: changed.join(", ") })}
    </Notice>
  );
}

/** A search that names no span is about the whole request, and opens at the call to blame. */
function focusOf(
  { domain, host, start, match }: SearchPage["traces"][number],
  { type, name, text, failed, minMs }: Conditions,
): Focus {
  const tree = { domain, host, start };
  if ([type, name, text, ...Object.keys(chosenFilters())].some((condition) => condition?.trim())) {
    return { ...tree, spanNumber: match.span, type: match.type, name: match.name };
  }
  return { ...tree, blame: failed === "true" ? "failure" : minMs ? "time" : undefined };
}

function columnsFor(
  hits: SearchPage["traces"][number][],
  focus: (hit: SearchPage["traces"][number]) => Focus,
  namesServices: boolean,
): Column<SearchPage["traces"][number]>[] {
  const longest = Math.max(...hits.map((hit) => hit.durationMs ?? 0)) || 1;
  return [
    {
      id: "name",
      label: t("Request"),
      kind: "text",
      value: (hit) => hit.name,
      cell: (hit) => (
        <div class="subject">
          <Clipped
            text={`${namesServices ? `${hit.domain} › ` : ""}${hit.type} ${hit.name}`}
            href={traceLink(hit.id, focus(hit))}
          />
          <time class="narrow-only">{formatTime(hit.start, "second")}</time>
          {hit.match.span > 0 && (
            <small>
              <Clipped text={`↳ ${hit.match.type} ${hit.match.name}`} />
              {hit.match.durationMs !== undefined && <span class="unbroken">{formatMs(hit.match.durationMs)}</span>}
            </small>
          )}
        </div>
      ),
    },
    {
      id: "duration",
      label: t("Duration"),
      kind: "number",
      value: (hit) => hit.durationMs ?? null,
      cell: (hit) => (
        <div class="with-trend">
          {formatOrDash(hit.durationMs, formatMs)}
          <span class="meter minor">
            <i style={{ width: `${(100 * (hit.durationMs ?? 0)) / longest}%` }} />
          </span>
        </div>
      ),
    },
    {
      id: "outcome",
      label: t("Outcome"),
      kind: "fixed",
      value: (hit) => (hit.failed ? 0 : hit.anyFailed ? 1 : 2),
      cell: (hit) => (
        <Badge tone={hit.failed ? "bad" : hit.anyFailed ? "warn" : "plain"}>
          {t(hit.failed ? "Failed" : hit.anyFailed ? "Has failed spans" : "Succeeded")}
        </Badge>
      ),
    },
    { ...textColumn<SearchPage["traces"][number]>("host", t("Host"), (hit) => hit.host), minor: true },
    {
      id: "start",
      label: t("Start"),
      kind: "number",
      minor: true,
      value: (hit) => hit.start,
      cell: (hit) => formatTime(hit.start, "second"),
    },
  ];
}
