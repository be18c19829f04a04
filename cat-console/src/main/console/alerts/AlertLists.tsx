import type { ActiveAlerts, Alert } from "../api/alerts";
import { useCurrent } from "../api/useLoad";
import { Notice } from "../parts/Caveats";
import { Empty, Loaded, Panel } from "../parts/Panel";
import { type Column, Filter, Table, textColumn } from "../parts/Table";
import { Ago, Badge, Clipped, shortened } from "../parts/Text";
import { tick } from "../state/clock";
import { linkTo } from "../state/place";
import { MINUTE } from "../state/range";
import { formatCount, formatMs } from "../text/numbers";
import { formatTime } from "../text/times";
import { t, wordFor } from "../text/translate";
import { SEVERITIES, whereOf } from "./words";

const OVERDUE_MS = 3 * MINUTE;
const UNJUDGED_SHOWN = 10;

export function StateBadge({ alert }: { alert: Alert }) {
  if (alert.state === "firing") {
    return <Badge tone={alert.severity === "critical" ? "bad" : "warn"}>{wordFor(SEVERITIES, alert.severity)}</Badge>;
  }
  return alert.state === "resolved" ? (
    <Badge tone="good">{t("Recovered")}</Badge>
  ) : (
    <Badge>{t(alert.state === "pending" ? "Pending" : "Lapsed")}</Badge>
  );
}

/** Whatever keeps "no alert is firing" from meaning that all is well. */
export function JudgingNotices({ of }: { of: Pick<ActiveAlerts, "judgedUntil" | "unjudged"> }) {
  const byRule = [...Map.groupBy(of.unjudged, ({ rule }) => rule)];
  return (
    <>
      {tick.value.now - of.judgedUntil > OVERDUE_MS && (
        <Notice tone="warn">{t("The rules have not been judged for the latest minutes.")}</Notice>
      )}
      {byRule.slice(0, UNJUDGED_SHOWN).map(([rule, failures]) => (
        <Notice key={rule} tone="bad">
          {t("The rule {rule} cannot be judged in {where}: {why}", {
            rule,
            where: shortened(failures.map(({ domain }) => domain || t("This server")).join(", "), 160),
            why: shortened(failures[0]?.why ?? "", 1000),
          })}
        </Notice>
      ))}
      {byRule.length > UNJUDGED_SHOWN && (
        <Notice tone="bad">
          {t("More rules that cannot be judged: {count}", { count: formatCount(byRule.length - UNJUDGED_SHOWN) })}
        </Notice>
      )}
    </>
  );
}

/** The same, for a page that does not load the alerts. */
export function Unjudged() {
  const { data } = useCurrent<ActiveAlerts>("alerts");
  return data ? <JudgingNotices of={data} /> : null;
}

export function ActiveList() {
  const load = useCurrent<ActiveAlerts>("alerts");
  return (
    <Panel
      title={t("Firing and pending")}
      about={
        load.data &&
        t("Every minute before {time} has been judged.", { time: formatTime(load.data.judgedUntil, "minute") })
      }
      actions={<Filter />}
    >
      <Loaded load={load}>
        {({ alerts, judgedUntil, unjudged }) => (
          <>
            <JudgingNotices of={{ judgedUntil, unjudged }} />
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
  const load = useCurrent<{ alerts: Alert[] }>("alert-history", { limit: 1000 });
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
            <Empty icon="bell" title={t("None on record")} />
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
            {alert.unrouted && <Badge tone="bad">{t("Nobody was told")}</Badge>}
            {alert.doubt && <Badge tone="warn">{t("Cannot tell")}</Badge>}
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
    textColumn("where", t("Where"), (alert) => whereOf(alert) || t("This server")),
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
