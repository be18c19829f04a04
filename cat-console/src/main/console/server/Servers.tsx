import type { Cluster } from "../api/server";
import { Panel } from "../parts/Panel";
import { type Column, countColumn, Table, textColumn } from "../parts/Table";
import { Badge, type Tone } from "../parts/Text";
import { type Phrase, t } from "../text/translate";

type Server = Cluster["servers"][number];

const STATES: Record<Server["state"], [Phrase, Tone]> = {
  up: ["Up", "good"],
  draining: ["Stopping", "warn"],
  unreachable: ["Unreachable", "bad"],
};

export function Servers({ cluster }: { cluster: Cluster }) {
  const columns: Column<Server>[] = [
    {
      id: "node",
      label: t("Name"),
      kind: "text",
      value: ({ node }) => String(node),
      cell: ({ node, state, leader }) => (
        <div class="beside">
          <span>{node}</span>
          <Badge tone={STATES[state][1]}>{t(STATES[state][0])}</Badge>
          {leader && <Badge>{t("Judges alerts")}</Badge>}
          {node === cluster.node && <Badge>{t("This server")}</Badge>}
        </div>
      ),
    },
    textColumn("url", t("Address"), ({ url }) => url),
    countColumn("partitions", t("Partitions"), ({ partitions }) => partitions.length),
    countColumn("connections", t("Connections"), ({ connections }) => connections),
  ];
  return (
    <Panel
      title={t("Servers")}
      about={t("The books and the analyzers are those of all servers; the disk is that of this one.")}
    >
      <Table label={t("Servers")} scope="servers." rows={cluster.servers} columns={columns} />
    </Panel>
  );
}
