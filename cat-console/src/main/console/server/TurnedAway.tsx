import type { Intake, TurnedAway } from "../api/intake";
import { useCurrent } from "../api/useLoad";
import { Panel } from "../parts/Panel";
import { type Column, Table, textColumn } from "../parts/Table";
import { Ago } from "../parts/Text";
import { formatCount, NO_VALUE } from "../text/numbers";
import { type Phrase, t, wordFor } from "../text/translate";

const REASONS: Record<string, Phrase> = {
  noToken: "No ingest token",
  wrongToken: "Wrong ingest token",
  needsTls: "Must use TLS",
  noTls: "Uses TLS, which is off here",
  handshake: "Failed TLS handshake",
  network: "Not in cat-networks",
};

export function TurnedAwaySenders() {
  return <TurnedAwayPanel senders={useCurrent<Intake>("intake").data?.turnedAway ?? []} />;
}

export function TurnedAwayPanel({ senders }: { senders: TurnedAway[] }) {
  const columns: Column<TurnedAway>[] = [
    textColumn("address", t("Address"), ({ address }) => address ?? NO_VALUE),
    textColumn("reason", t("Why it was turned away"), ({ reason }) => wordFor(REASONS, reason)),
    { ...textColumn("service", t("Service"), ({ domain }) => domain ?? NO_VALUE), minor: true },
    { id: "protocol", label: t("Protocol"), kind: "fixed", minor: true, value: ({ protocol }) => protocol },
    {
      id: "attempts",
      label: t("Attempts to send"),
      kind: "number",
      minor: true,
      value: ({ attempts }) => attempts,
      cell: ({ attempts }) => formatCount(attempts),
    },
    {
      id: "last",
      label: t("Last heard"),
      kind: "number",
      value: ({ lastAttempt }) => lastAttempt,
      cell: ({ lastAttempt }) => <Ago time={lastAttempt} />,
    },
  ];
  return senders.length === 0 ? null : (
    <Panel title={t("Senders turned away")} about={t("In the last hour. What they sent is in no report.")}>
      <Table label={t("Senders turned away")} scope="turnedAway." short rows={senders} columns={columns} />
    </Panel>
  );
}
