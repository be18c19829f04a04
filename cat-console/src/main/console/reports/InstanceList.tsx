import type { Instance, Instances, Retirement } from "../api/generated";
import { type Load, useCurrent } from "../api/useLoad";
import { PinButton } from "../dashboards/PinButton";
import { Checkbox } from "../forms/Form";
import { formatCount, NO_VALUE } from "../i18n/numbers";
import { type Phrase, t } from "../i18n/translate";
import { type PageView, usePageView } from "../state/pageView";
import { param, updateParams } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import { Ago, AttributeFacts, Badge } from "../ui/Text";

const RETIREMENTS: Record<Retirement, Phrase> = { stopped: "Stopped", replaced: "Replaced", removed: "Scaled away" };

function useInstances(service: string): Load<Instances> {
  const withRetired = usePageView().param("retired") === "true";
  return useCurrent("instances", { domain: service, retired: withRetired ? "true" : undefined });
}

export function InstanceList({ service }: { service: string }) {
  const withRetired = param("retired") === "true";
  const load = useInstances(service);
  const retiredCount = load.data?.retiredCount ?? 0;
  return (
    <Panel
      title={t("Instances that reported in the last 24 hours")}
      actions={
        <>
          {(withRetired || retiredCount > 0) && (
            <Checkbox
              label={t("Show retired ({count})", { count: formatCount(retiredCount) })}
              checked={withRetired}
              onChange={(on) => updateParams({ retired: on ? "true" : undefined })}
            />
          )}
          <PinButton panel="instances" service={service} params={{ retired: withRetired ? "true" : undefined }} />
        </>
      }
    >
      <InstanceTable load={load} />
    </Panel>
  );
}

/** The table by itself, for a dashboard. */
export function InstancePanel({ service }: { service: string }) {
  return <InstanceTable load={useInstances(service)} />;
}

function InstanceTable({ load }: { load: Load<Instances> }) {
  const page = usePageView();
  return (
    <Loaded load={load} height={120}>
      {({ completeness, instances, retiredCount }) => (
        <>
          <Caveats of={completeness} />
          {instances.length === 0 ? (
            <Empty
              icon="server"
              title={t(retiredCount > 0 ? "All instances are retired" : "No instance has reported")}
            />
          ) : (
            <Table
              label={t("Instances")}
              scope="hosts."
              short
              rows={instances.toSorted((a, b) => rankOf(a) - rankOf(b))}
              columns={columns(instances, page)}
            />
          )}
          {instances
            .filter(({ host }) => host === page.param("host"))
            .map(
              ({ resource }) =>
                resource && (
                  <div class="panel-foot">
                    <AttributeFacts of={resource} />
                  </div>
                ),
            )}
        </>
      )}
    </Loaded>
  );
}

function rankOf({ silent, retired }: Instance): number {
  return retired ? 3 : silent ? 0 : silent === null ? 1 : 2;
}

function columns(all: Instance[], page: PageView): Column<Instance>[] {
  const sharesAHost = new Set(all.map(({ host }) => host)).size < all.length;
  return [
    textColumn(
      "host",
      t("Host"),
      (one) => one.host,
      (one) => page.linkHere({ host: one.host }),
    ),
    { ...textColumn<Instance>("hostName", t("Host name"), (one) => one.hostName ?? NO_VALUE), minor: true },
    ...(sharesAHost ? [{ ...textColumn<Instance>("id", t("Process"), (one) => one.id ?? NO_VALUE), minor: true }] : []),
    ...(all.some(({ version }) => version)
      ? [textColumn<Instance>("version", t("Version"), (one) => one.version ?? NO_VALUE)]
      : []),
    { id: "silent", label: t("Status"), kind: "fixed", value: rankOf, cell: (one) => <Status of={one} /> },
    {
      id: "heard",
      label: t("Last report"),
      kind: "number",
      value: (one) => one.lastTree,
      cell: (one) => <Ago time={one.lastTree} />,
    },
  ];
}

function Status({ of: { silent, retired, lastHeartbeat } }: { of: Instance }) {
  if (retired || (silent && lastHeartbeat === null)) {
    return <Badge>{t(retired ? RETIREMENTS[retired] : "Idle")}</Badge>;
  }
  return (
    <Badge tone={silent ? "bad" : silent === null ? "warn" : "good"}>
      {t(silent ? "Not reporting" : silent === null ? "Unknown" : "Reporting")}
    </Badge>
  );
}
