import type { State } from "../api/generated";
import { type Phrase, t } from "../i18n/translate";
import { Panel } from "../ui/Panel";
import { type Column, countColumn, Table, textColumn } from "../ui/Table";
import { Badge, type Tone } from "../ui/Text";

type Cluster = NonNullable<State["cluster"]>;
type Server = Cluster["servers"][number];

const STATES: Record<Server["state"], [Phrase, Tone]> = {
  up: ["Up", "good"],
  draining: ["Stopping", "warn"],
  unreachable: ["Unreachable", "bad"],
};

export function ClusterPanel({ cluster }: { cluster: Cluster }) {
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
          {leader && <Badge>{t("Leader")}</Badge>}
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
      about={t("Tree counts and analyzers cover the whole cluster. Disk usage is this server's.")}
    >
      <Table label={t("Servers")} scope="servers." rows={cluster.servers} columns={columns} />
    </Panel>
  );
}
