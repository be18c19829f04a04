import type { Answers } from "../api/generated";
import { useCurrent } from "../api/useLoad";
import { formatCount, NO_VALUE } from "../i18n/numbers";
import { labelFor, type Phrase, t } from "../i18n/translate";
import { Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import { Ago } from "../ui/Text";

const REASONS: Record<string, Phrase> = {
  noToken: "No ingest token",
  wrongToken: "Wrong ingest token",
  wrongService: "Its token is for other services",
  needsTls: "Must use TLS",
  noTls: "Uses TLS, but the server does not",
  handshake: "Failed TLS handshake",
  network: "Not in cat-networks",
};

export function RejectedClients() {
  return <RejectedClientsPanel clients={useCurrent<Answers["intake"]>("intake").data?.turnedAway ?? []} />;
}

export function RejectedClientsPanel({ clients }: { clients: Answers["intake"]["turnedAway"][number][] }) {
  const columns: Column<Answers["intake"]["turnedAway"][number]>[] = [
    textColumn("address", t("Address"), ({ address }) => address ?? NO_VALUE),
    textColumn("reason", t("Reason"), ({ reason }) => labelFor(REASONS, reason)),
    { ...textColumn("service", t("Service"), ({ domain }) => domain ?? NO_VALUE), minor: true },
    { id: "protocol", label: t("Protocol"), kind: "fixed", minor: true, value: ({ protocol }) => protocol },
    {
      id: "attempts",
      label: t("Attempts"),
      kind: "number",
      minor: true,
      value: ({ attempts }) => attempts,
      cell: ({ attempts }) => formatCount(attempts),
    },
    {
      id: "last",
      label: t("Last report"),
      kind: "number",
      value: ({ lastAttempt }) => lastAttempt,
      cell: ({ lastAttempt }) => <Ago time={lastAttempt} />,
    },
  ];
  return clients.length === 0 ? null : (
    <Panel title={t("Rejected clients")} about={t("In the last hour. Their data is not in any report.")}>
      <Table label={t("Rejected clients")} scope="turnedAway." short rows={clients} columns={columns} />
    </Panel>
  );
}
