import { get } from "../api/http";
import type { Hit, SearchPage } from "../api/traces";
import { rangeQuestion, useLoad } from "../api/useLoad";
import { Caveats, Notice } from "../parts/Caveats";
import { Field, Form, Select } from "../parts/Form";
import { Empty, Loaded, Page, Panel } from "../parts/Panel";
import { type Column, Table, textColumn } from "../parts/Table";
import { Badge, Clipped } from "../parts/Text";
import { traceLink } from "../reports/Examples";
import { go, linkHere, linkTo, param } from "../state/place";
import { chosenRange } from "../state/range";
import { formatMs, formatOrDash } from "../text/numbers";
import { formatTime } from "../text/times";
import { t } from "../text/translate";

const CONDITIONS = ["type", "name", "host", "minMs", "failed", "text"];

export function Search({ service }: { service: string }) {
  const conditions = Object.fromEntries(CONDITIONS.map((name) => [name, param(name)]));
  const next = param("next");
  const asked = JSON.stringify(conditions);
  // It does not refresh by itself: rows that moved while they were being read would lead to the wrong trace.
  const load = useLoad<SearchPage>(JSON.stringify([service, asked, next, rangeQuestion()]), 0, (signal) =>
    get("traces", { domain: service, ...conditions, ...(next ? { next } : chosenRange()) }, signal),
  );
  const search = async (field: (name: string) => string) => {
    const link = linkTo("traces", Object.fromEntries(CONDITIONS.map((name) => [name, field(name) || undefined])));
    return link === location.hash ? load.reload() : go(link);
  };
  return (
    <Page title={t("Traces")} about={t("A type, name, duration and outcome are those of one span, at any depth.")}>
      <div class="panel padded">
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
          <Field label={t("Holds the text")} name="text" defaultValue={conditions.text} />
        </Form>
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
              {page.stoppedEarly && (
                <Notice tone="plain">
                  {t("The search has not reached the start of the range. Go on to earlier traces.")}
                </Notice>
              )}
              {page.traces.length > 0 ? (
                <Table label={t("Traces")} rows={page.traces} columns={columnsFor(page.traces)} />
              ) : (
                <Empty title={t("No trace was found")}>{t("Try fewer conditions, or a longer range.")}</Empty>
              )}
            </>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}

function columnsFor(hits: Hit[]): Column<Hit>[] {
  const longest = Math.max(...hits.map((hit) => hit.durationMs ?? 0)) || 1;
  return [
    {
      id: "name",
      label: t("Request"),
      kind: "text",
      value: (hit) => hit.name,
      cell: ({ id, type, name, match, start }) => (
        <div class="subject">
          <Clipped text={`${type} ${name}`} href={traceLink(id)} />
          <time class="narrow-only">{formatTime(start, "second")}</time>
          {match.span > 0 && (
            <small>
              <Clipped text={`↳ ${match.type} ${match.name}`} />
              {match.durationMs !== undefined && <span class="unbroken">{formatMs(match.durationMs)}</span>}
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
          {t(hit.failed ? "Failed" : hit.anyFailed ? "Failed inside" : "Succeeded")}
        </Badge>
      ),
    },
    { ...textColumn<Hit>("host", t("Host"), (hit) => hit.host), minor: true },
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
