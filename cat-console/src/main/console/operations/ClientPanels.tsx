import type { Client, Clients } from "../api/server";
import { useCurrent } from "../api/useLoad";
import { formatCount, NO_VALUE } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { dimensionOf, type Row } from "../reports/api";
import { figureColumn } from "../reports/FigureValue";
import { counted, minor, timed } from "../reports/figures";
import { useReport } from "../reports/useReport";
import { linkTo } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Filter, Table, textColumn } from "../ui/Table";
import { Ago, Badge, Notice } from "../ui/Text";

interface Sent {
  trees: number;
  refused: number;
  droppedCalls: number;
  meanDelayMs: number | null;
  maxDelayMs: number | null;
  timing: keyof typeof TIMINGS | null;
}

/** The worst first. */
const TIMINGS = {
  farOff: ["Large skew", "bad"],
  ahead: ["Ahead", "warn"],
  behind: ["Behind, or sent late", "warn"],
  someLate: ["Some sent late", "warn"],
  inStep: ["In sync", "plain"],
} as const;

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
    time("lastHeard", t("Last report")),
  ];
  return (
    <Panel
      title={t("Connected clients")}
      about={load.data && t("Open connections: {count}", { count: formatCount(load.data.clients.length) })}
      actions={<Filter scope="clients." />}
    >
      {turnedAway > 0 && (
        <Notice tone="warn">
          {t("Connections rejected at the connection limit: {count}.", { count: formatCount(turnedAway) })}
        </Notice>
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

export function ClientClocks() {
  const load = useReport<Sent>("state", {});
  const columns: Column<Row<Sent>>[] = [
    textColumn("service", t("Service"), (row) => dimensionOf(row, "domain")),
    textColumn("host", t("Host"), (row) => dimensionOf(row, "host")),
    { id: "clock", label: t("Clock"), kind: "fixed", value: rankOf, cell: clockBadge },
    figureColumn(minor(timed<Sent>("delay", "Mean delay", (sent) => sent.meanDelayMs))),
    figureColumn(timed<Sent>("maxDelay", "Longest delay", (sent) => sent.maxDelayMs)),
    figureColumn(counted<Sent>("trees", "Trees", (sent) => sent.trees)),
    figureColumn(minor(counted<Sent>("refused", "Refused", (sent) => sent.refused))),
    figureColumn(minor(counted<Sent>("dropped", "Dropped by the client", (sent) => sent.droppedCalls))),
  ];
  return (
    <Panel
      title={t("Client clocks and delays")}
      about={t("In the selected range. Delay is the time from the end of a message tree until the server receives it.")}
      actions={<Filter scope="senders." />}
    >
      <Loaded load={load}>
        {({ completeness, rows }) => (
          <>
            <Caveats of={completeness} />
            {rows.length > 0 ? (
              <Table
                label={t("Client clocks and delays")}
                scope="senders."
                short
                rows={rows.toSorted((a, b) => rankOf(a) - rankOf(b))}
                columns={columns}
              />
            ) : (
              <Empty title={t("No data in this range")} />
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function rankOf({ timing }: Sent): number {
  return Object.keys(TIMINGS).indexOf(timing ?? "inStep");
}

function clockBadge({ timing }: Sent) {
  return timing ? <Badge tone={TIMINGS[timing][1]}>{t(TIMINGS[timing][0])}</Badge> : NO_VALUE;
}
