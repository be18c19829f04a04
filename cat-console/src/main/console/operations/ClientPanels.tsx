import type { Answers, StateFigures } from "../api/generated";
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

/** The worst first. */
const TIMINGS = {
  farOff: ["Large skew", "bad"],
  ahead: ["Ahead", "warn"],
  behind: ["Behind, or sent late", "warn"],
  someLate: ["Some sent late", "warn"],
  inStep: ["In sync", "plain"],
} as const;

export function ConnectedClients({ turnedAway }: { turnedAway: number }) {
  const load = useCurrent<Answers["clients"]>("clients");
  const time = (field: "connected" | "lastHeard", label: string): Column<Answers["clients"]["clients"][number]> => ({
    id: field,
    label,
    kind: "number",
    minor: field === "connected",
    value: (client) => client[field],
    cell: (client) => <Ago time={client[field]} />,
  });
  const columns: Column<Answers["clients"]["clients"][number]>[] = [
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
  const load = useReport<StateFigures>("state", {});
  const columns: Column<Row<StateFigures>>[] = [
    textColumn("service", t("Service"), (row) => dimensionOf(row, "domain")),
    textColumn("host", t("Host"), (row) => dimensionOf(row, "host")),
    { id: "clock", label: t("Clock"), kind: "fixed", value: rankOf, cell: clockBadge },
    figureColumn(minor(timed<StateFigures>("delay", "Mean delay", (sent) => sent.meanDelayMs))),
    figureColumn(timed<StateFigures>("maxDelay", "Longest delay", (sent) => sent.maxDelayMs)),
    figureColumn(counted<StateFigures>("trees", "Trees", (sent) => sent.trees)),
    figureColumn(minor(counted<StateFigures>("refused", "Refused", (sent) => sent.refused))),
    figureColumn(minor(counted<StateFigures>("dropped", "Dropped by the client", (sent) => sent.droppedCalls))),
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

function rankOf({ timing }: StateFigures): number {
  return Object.keys(TIMINGS).indexOf(timing ?? "inStep");
}

function clockBadge({ timing }: StateFigures) {
  return timing ? <Badge tone={TIMINGS[timing][1]}>{t(TIMINGS[timing][0])}</Badge> : NO_VALUE;
}
