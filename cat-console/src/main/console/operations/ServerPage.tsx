import type { State } from "../api/generated";
import { useCurrent } from "../api/useLoad";
import { REFUSALS } from "../i18n/labels";
import { formatBytes, formatCount } from "../i18n/numbers";
import { formatRange, formatTime } from "../i18n/times";
import { labelFor, type Phrase, t } from "../i18n/translate";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { type Column, countColumn, Table, textColumn } from "../ui/Table";
import { Ago, Badge, Clipped, Facts, Notice, Tile } from "../ui/Text";
import { ClientClocks, ConnectedClients } from "./ClientPanels";
import { ClusterPanel } from "./ClusterPanel";
import { RejectedClients } from "./RejectedClients";

const OUTAGES: Record<State["outages"][number]["kind"], Phrase> = {
  uncleanStop: "Stopped uncleanly",
  stopped: "Stopped",
  disk: "Could not write to disk",
  kafka: "Could not write to Kafka",
  kafkaGap: "Records missing from Kafka",
  lostLog: "Data directory replaced",
  clock: "Clock far behind",
  connectionLimit: "Connection limit reached",
  otlp: "OpenTelemetry exporters were throttled",
  clientGone: "A client did not reconnect",
};

export function ServerPage() {
  const load = useCurrent<State>("state");
  const { data } = load;
  return (
    <Page
      title={t("Server state")}
      about={
        data
          ? t("Catamount {version}, running since {time}.", {
              version: data.version,
              time: formatTime(data.started, "minute"),
            })
          : "…"
      }
    >
      <Loaded load={load} height={420}>
        {(state) => (
          <>
            {[
              ...state.problems,
              ...state.plugins.flatMap(({ jar, problem }) => (problem ? [`${jar}: ${problem}`] : [])),
            ].map((problem) => (
              <Notice tone="bad">{problem}</Notice>
            ))}
            {state.pushingBack && (
              <Notice tone="warn">{t("The server is applying backpressure to its clients.")}</Notice>
            )}
            {state.store.warnings.map((warning) => (
              <Notice tone="warn">{warning}</Notice>
            ))}
            <TreeCounts trees={state.trees} />
            {state.cluster && <ClusterPanel cluster={state.cluster} />}
            <div class="columns">
              <Analyzers state={state} />
              <div>
                <Disk disk={state.disk} />
                <Refusals state={state} />
                <Outages state={state} />
              </div>
            </div>
            {state.recentRefusals.length > 0 && <RecentRefusals state={state} />}
            <ConnectedClients turnedAway={state.connections.turnedAway} />
            <RejectedClients />
            <ClientClocks />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function TreeCounts({ trees }: { trees: State["trees"] }) {
  const entries = [
    ["received", "Trees received"],
    ["counted", "Counted"],
    ["duplicates", "Duplicates"],
    ["refused", "Refused"],
    ["pending", "Pending"],
  ] as const;
  const balanced = trees.received === trees.counted + trees.duplicates + trees.refused + trees.pending;
  return (
    <>
      <dl class="tiles">
        {entries.map(([field, label], index) => (
          <Tile id={field} label={(["", "= "][index] ?? "+ ") + t(label)}>
            <span class={field === "refused" && trees.refused > 0 ? "value warn" : "value"}>
              {formatCount(trees[field])}
            </span>
          </Tile>
        ))}
      </dl>
      {!balanced && <Notice tone="bad">{t("These counts do not add up, which is a bug in the server.")}</Notice>}
    </>
  );
}

function Analyzers({ state }: { state: State }) {
  const columns: Column<State["analyzers"][number]>[] = [
    {
      id: "name",
      label: t("Name"),
      kind: "text",
      value: ({ name }) => name,
      cell: ({ name, plugin, problem }) => (
        <div class="subject">
          <div class="beside">
            <Clipped text={name} />
            {plugin && <Badge>{t("Plug-in")}</Badge>}
            {problem && <Badge tone="bad">{t("Stalled")}</Badge>}
          </div>
          {problem && (
            <small>
              <Clipped text={problem} />
            </small>
          )}
        </div>
      ),
    },
    countColumn("lag", t("Lag (trees)"), ({ lagTrees }) => lagTrees),
    countColumn("setAside", t("Skipped on error"), ({ setAsideTrees }) => setAsideTrees),
  ];
  return (
    <Panel title={t("Analyzers")}>
      <Table label={t("Analyzers")} scope="analyzers." rows={state.analyzers} columns={columns} />
    </Panel>
  );
}

function Disk({ disk }: { disk: State["disk"] }) {
  const width = (bytes: number) => `${(100 * bytes) / disk.capBytes}%`;
  return (
    <Panel
      title={t("Disk")}
      about={t("{used} of {cap}", {
        used: formatBytes(disk.traceBytes + disk.reportBytes),
        cap: formatBytes(disk.capBytes),
      })}
    >
      <div class="padded">
        <div class="meter wide">
          <i style={{ width: width(disk.traceBytes + disk.reportBytes) }} />
        </div>
        <Facts
          facts={[
            [t("Traces"), formatBytes(disk.traceBytes)],
            [t("Reports"), formatBytes(disk.reportBytes)],
            [t("Failed writes"), formatCount(disk.failedWrites)],
            [t("All traces kept since"), disk.tracesExpiredBefore && formatTime(disk.tracesExpiredBefore, "minute")],
          ]}
        />
      </div>
    </Panel>
  );
}

function Refusals({ state }: { state: State }) {
  const reasons = Object.entries(state.refusedByReason).filter(([, count]) => count > 0);
  return (
    reasons.length > 0 && (
      <Panel title={t("Refused, by reason")}>
        <div class="padded">
          <Facts facts={reasons.map(([reason, count]) => [labelFor(REFUSALS, reason), formatCount(count)])} />
        </div>
      </Panel>
    )
  );
}

function Outages({ state }: { state: State }) {
  return (
    <Panel title={t("Latest outages")}>
      {state.outages.length === 0 ? (
        <Empty icon="check" title={t("None")} />
      ) : (
        <div class="padded">
          <Facts
            facts={state.outages.toReversed().map((outage) => [labelFor(OUTAGES, outage.kind), formatRange(outage)])}
          />
        </div>
      )}
    </Panel>
  );
}

function RecentRefusals({ state }: { state: State }) {
  const columns: Column<State["recentRefusals"][number]>[] = [
    { id: "reason", label: t("Reason"), kind: "fixed", value: ({ reason }) => labelFor(REFUSALS, reason) },
    textColumn("service", t("Service"), ({ domain }) => domain),
    textColumn("host", t("Host"), ({ host }) => host),
    textColumn("example", t("Example"), ({ example }) => example),
    countColumn("count", t("Count"), ({ count }) => count),
    {
      id: "last",
      label: t("Last seen"),
      kind: "number",
      value: ({ last }) => last,
      cell: ({ last }) => <Ago time={last} />,
    },
  ];
  return (
    <Panel title={t("Latest refusals")}>
      <Table label={t("Latest refusals")} scope="refusals." short rows={state.recentRefusals} columns={columns} />
    </Panel>
  );
}
