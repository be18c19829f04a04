import { dimensionOf, type Row } from "../api/reports";
import type { Client, Clients } from "../api/server";
import { useCurrent, useReport } from "../api/useLoad";
import { Caveats, Notice } from "../parts/Caveats";
import { Empty, Loaded, Panel } from "../parts/Panel";
import { type Column, Filter, Table, textColumn } from "../parts/Table";
import { Ago, Badge } from "../parts/Text";
import { figureColumn } from "../reports/FigureValue";
import { counted, minor, timed } from "../reports/figures";
import { linkTo } from "../state/place";
import { formatCount, NO_VALUE } from "../text/numbers";
import { t } from "../text/translate";

interface Sent {
  trees: number;
  refused: number;
  networkTimeError: number;
  droppedCalls: number;
  meanDelayMs: number | null;
}

/** A tree cannot arrive before it ends, so any lead is the clock's. A delay may also be a backlog. */
const CLOCK_AHEAD_MS = 1000;
const LATE_MS = 30_000;

export function ConnectedClients({ turnedAway }: { turnedAway: number }) {
  const load = useCurrent<Clients>("clients");
  const time = (field: "connected" | "lastHeard", label: string): Column<Client> => ({
    id: field,
    label,
    kind: "number",
    minor: field === "connected",
    value: (client) => client[field],
    cell: (client) => <Ago time={client[field]} />,
  });
  const columns: Column<Client>[] = [
    textColumn("address", t("Address"), ({ address }) => address),
    textColumn("service", t("Service"), ({ domain }) => domain ?? NO_VALUE),
    { id: "protocol", label: t("Protocol"), kind: "fixed", value: ({ protocol }) => protocol ?? NO_VALUE },
    time("connected", t("Connected")),
    time("lastHeard", t("Last heard")),
  ];
  return (
    <Panel
      title={t("Connected clients")}
      about={load.data && t("Open connections: {count}", { count: formatCount(load.data.clients.length) })}
      actions={<Filter scope="clients." />}
    >
      {turnedAway > 0 && (
        <Notice tone="warn">{t("Turned away at the limit: {count}.", { count: formatCount(turnedAway) })}</Notice>
      )}
      <Loaded load={load}>
        {({ clients }) =>
          clients.length > 0 ? (
            <Table label={t("Connected clients")} scope="clients." short rows={clients} columns={columns} />
          ) : (
            <Empty icon="server" title={t("No client is connected")}>
              <a href={linkTo("connect")}>{t("Connect an application")}</a>
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

export function Senders() {
  const load = useReport<Sent>("state", {});
  const columns: Column<Row<Sent>>[] = [
    textColumn("service", t("Service"), (row) => dimensionOf(row, "domain")),
    textColumn("host", t("Host"), (row) => dimensionOf(row, "host")),
    { id: "clock", label: t("Clock"), kind: "fixed", value: (row) => -skewOf(row), cell: clockBadge },
    figureColumn(timed<Sent>("delay", "Mean delay", (sent) => sent.meanDelayMs)),
    figureColumn(counted<Sent>("trees", "Trees", (sent) => sent.trees)),
    figureColumn(minor(counted<Sent>("refused", "Refused", (sent) => sent.refused))),
    figureColumn(minor(counted<Sent>("dropped", "Calls given up", (sent) => sent.droppedCalls))),
  ];
  return (
    <Panel
      title={t("Senders and their clocks")}
      about={t("In the chosen range. The delay runs from a tree's end to its receipt.")}
      actions={<Filter scope="senders." />}
    >
      <Loaded load={load}>
        {({ completeness, rows }) => (
          <>
            <Caveats of={completeness} />
            {rows.length > 0 ? (
              <Table
                label={t("Senders and their clocks")}
                scope="senders."
                short
                rows={rows.toSorted((a, b) => skewOf(b) - skewOf(a))}
                columns={columns}
              />
            ) : (
              <Empty title={t("Nothing in this range")} />
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

/** How far past its threshold the host is. From 1 on it is marked. */
function skewOf({ meanDelayMs: delay, networkTimeError }: Sent): number {
  return networkTimeError > 0
    ? Number.MAX_SAFE_INTEGER
    : Math.max(-(delay ?? 0) / CLOCK_AHEAD_MS, (delay ?? 0) / LATE_MS);
}

function clockBadge(sent: Sent) {
  if (sent.networkTimeError > 0) {
    return <Badge tone="bad">{t("Far off")}</Badge>;
  }
  if (sent.meanDelayMs === null) {
    return NO_VALUE;
  }
  return skewOf(sent) < 1 ? (
    <Badge>{t("In step")}</Badge>
  ) : (
    <Badge tone={sent.meanDelayMs < 0 ? "warn" : "plain"}>
      {t(sent.meanDelayMs < 0 ? "Ahead" : "Behind, or sent late")}
    </Badge>
  );
}
