import type { Limits } from "../api/generated";
import { useLoad } from "../api/useLoad";
import { formatCount, NO_VALUE } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { usePolling } from "../state/clock";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import { Badge } from "../ui/Text";
import { loadLimits } from "./api";
import { LimitRules } from "./LimitRules";
import { LimitVersions } from "./LimitVersions";
import { ProposalPanel } from "./ProposalPanel";

export function LimitsPage({ service }: { service: string }) {
  const load = useLoad(service, usePolling(), (signal) => loadLimits(service, signal));
  return (
    <Page title={t("Limits")} about={service}>
      <Loaded load={load}>
        {({ revision, rules, instances }) => {
          const loaded = { service, revision, rules, onSaved: load.reload };
          return (
            <>
              <LimitRules loaded={loaded} instances={instances} />
              <ProposalPanel loaded={loaded} />
              <Instances instances={instances} version={revision} />
              {revision > 0 && <LimitVersions loaded={loaded} />}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Instances({ instances, version }: { instances: Limits["instances"][number][]; version: number }) {
  const columns: Column<Limits["instances"][number]>[] = [
    textColumn("host", t("Host"), ({ host }) => host),
    {
      id: "runs",
      label: t("Rules version"),
      kind: "fixed",
      value: (instance) => instance.version,
      cell: (instance) => (
        <Badge tone={instance.version === version && instance.skipped.length === 0 ? "good" : "warn"}>
          {instance.version === null ? t("Unknown") : t("Version {version}", { version: instance.version })}
        </Badge>
      ),
    },
    {
      ...textColumn<Limits["instances"][number]>(
        "shares",
        t("Share of service-wide limits"),
        ({ shares }) =>
          Object.entries(shares)
            .map(([rule, share]) => `${rule}: ${formatCount(share)}`)
            .join(" · ") || NO_VALUE,
      ),
      minor: true,
    },
    textColumn(
      "trouble",
      t("Status"),
      ({ openBreakers, skipped }) =>
        [
          ...openBreakers.map((name) => t("Breaker {name} is open", { name })),
          ...skipped.map((name) => t("{name} needs a newer client", { name })),
        ].join(" · ") || NO_VALUE,
    ),
  ];
  return (
    <Panel title={t("Instances")}>
      {instances.length > 0 ? (
        <Table label={t("Instances")} scope="instances" short rows={instances} columns={columns} />
      ) : (
        <Empty icon="server" title={t("No instance that enforces limits is connected")}>
          {t("Only Catamount's Java client enforces limits.")}
        </Empty>
      )}
    </Panel>
  );
}
