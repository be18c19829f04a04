import type { ActiveAlerts, Alert, Answers } from "../api/generated";
import { useCurrent } from "../api/useLoad";
import { formatCount, formatMs } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { labelFor, t } from "../i18n/translate";
import { tick } from "../state/clock";
import { MINUTE } from "../state/range";
import { linkTo } from "../state/route";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Filter, Table, textColumn } from "../ui/Table";
import { Ago, Badge, Clipped, Notice, shortened } from "../ui/Text";
import { SEVERITIES, scopeOf } from "./labels";

const OVERDUE_MS = 3 * MINUTE;
const MAX_FAILED_RULES_SHOWN = 10;

export function StateBadge({ alert }: { alert: Alert }) {
  if (alert.state === "firing") {
    return <Badge tone={alert.severity === "critical" ? "bad" : "warn"}>{labelFor(SEVERITIES, alert.severity)}</Badge>;
  }
  return alert.state === "resolved" ? (
    <Badge tone="good">{t("Resolved")}</Badge>
  ) : (
    <Badge>{t(alert.state === "pending" ? "Pending" : "Ended without recovery")}</Badge>
  );
}

/** Warns when evaluation is behind or failing, since "no alert is firing" then proves nothing. */
export function EvaluationNotices({ of }: { of: Pick<ActiveAlerts, "judgedUntil" | "unjudged"> }) {
  const byRule = [...Map.groupBy(of.unjudged, ({ rule }) => rule)];
  return (
    <>
      {tick.value.now - of.judgedUntil > OVERDUE_MS && (
        <Notice tone="warn">{t("Rule evaluation is behind: the latest minutes have not been evaluated.")}</Notice>
      )}
      {byRule.slice(0, MAX_FAILED_RULES_SHOWN).map(([rule, failures]) => (
        <Notice key={rule} tone="bad">
          {t("The rule {rule} cannot be evaluated for {where}: {why}", {
            rule,
            where: shortened(failures.map(({ domain }) => domain || t("This server")).join(", "), 160),
            why: shortened(failures[0]?.why ?? "", 1000),
          })}
        </Notice>
      ))}
      {byRule.length > MAX_FAILED_RULES_SHOWN && (
        <Notice tone="bad">
          {t("More rules that cannot be evaluated: {count}", {
            count: formatCount(byRule.length - MAX_FAILED_RULES_SHOWN),
          })}
        </Notice>
      )}
    </>
  );
}

/** The evaluation notices, for a page that does not load the alerts itself. */
export function EvaluationStatus() {
  const { data } = useCurrent<ActiveAlerts>("alerts");
  return data ? <EvaluationNotices of={data} /> : null;
}

export function ActiveList() {
  const load = useCurrent<ActiveAlerts>("alerts");
  return (
    <Panel
      title={t("Firing and pending")}
      about={load.data && t("Rules evaluated up to {time}.", { time: formatTime(load.data.judgedUntil, "minute") })}
      actions={<Filter />}
    >
      <Loaded load={load}>
        {({ alerts, judgedUntil, unjudged }) => (
          <>
            <EvaluationNotices of={{ judgedUntil, unjudged }} />
            {alerts.length > 0 ? (
              <Table label={t("Alerts")} rows={alerts} columns={columns()} />
            ) : (
              <Empty icon="bell" title={t("No alert is firing")} />
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

export function HistoryList() {
  const load = useCurrent<Answers["alertHistory"]>("alert-history", { limit: 1000 });
  const length = (alert: Alert) => Math.max(0, (alert.ended ?? 0) - alert.since);
  const lasted: Column<Alert> = {
    id: "lasted",
    label: t("Duration"),
    kind: "number",
    minor: true,
    value: length,
    cell: (alert) => formatMs(length(alert)),
  };
  return (
    <Panel title={t("Latest first")} actions={<Filter />}>
      <Loaded load={load}>
        {({ alerts }) =>
          alerts.length > 0 ? (
            <Table label={t("History")} rows={alerts} columns={[...columns(), lasted]} />
          ) : (
            <Empty icon="bell" title={t("None")} />
          )
        }
      </Loaded>
    </Panel>
  );
}

function columns(): Column<Alert>[] {
  return [
    { id: "state", label: t("Status"), kind: "fixed", cell: (alert) => <StateBadge alert={alert} /> },
    {
      id: "rule",
      label: t("Rule"),
      kind: "text",
      value: ({ rule }) => rule,
      cell: (alert) => (
        <div class="subject">
          <div class="beside wrapping">
            <Clipped text={alert.rule} href={alert.id && linkTo("alert", { id: alert.id })} />
            {alert.unrouted && <Badge tone="bad">{t("Nobody notified")}</Badge>}
            {alert.doubt && <Badge tone="warn">{t("Unknown")}</Badge>}
            {alert.silenced && <Badge>{t("Silenced")}</Badge>}
            {alert.acknowledgedBy && <Badge>{t("Acknowledged")}</Badge>}
          </div>
          {alert.summary && (
            <small>
              <Clipped text={alert.findings?.[0] ?? alert.summary} />
            </small>
          )}
        </div>
      ),
    },
    textColumn("where", t("Scope"), (alert) => scopeOf(alert) || t("This server")),
    {
      id: "since",
      label: t("Start"),
      kind: "number",
      minor: true,
      value: ({ since }) => since,
      cell: ({ since }) => <Ago time={since} />,
    },
  ];
}
