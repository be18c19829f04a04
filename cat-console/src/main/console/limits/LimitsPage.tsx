import { useEffect, useState } from "preact/hooks";
import { type Instance, loadLimits } from "../api/limits";
import { useLoad } from "../api/useLoad";
import { Empty, Loaded, Page, Panel } from "../parts/Panel";
import { type Column, Table, textColumn } from "../parts/Table";
import { Badge } from "../parts/Text";
import { advanceIfNewMinute } from "../state/clock";
import { formatCount, NO_VALUE } from "../text/numbers";
import { t } from "../text/translate";
import { Propose } from "./Propose";
import { Rules } from "./Rules";
import { Versions } from "./Versions";

const LOOK_EVERY_MS = 2000;

export function LimitsPage({ service }: { service: string }) {
  const [looks, setLooks] = useState(0);
  const load = useLoad(service, looks, (signal) => loadLimits(service, signal));
  useEffect(() => {
    const timer = setInterval(() => {
      if (!document.hidden) {
        advanceIfNewMinute();
        setLooks((before) => before + 1);
      }
    }, LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <Page title={t("Limits")} about={service}>
      <Loaded load={load}>
        {({ revision, rules, instances }) => {
          const editing = { service, revision, rules, onSaved: load.reload };
          return (
            <>
              <Rules editing={editing} instances={instances} />
              <Propose editing={editing} />
              <Instances instances={instances} version={revision} />
              {revision > 0 && <Versions editing={editing} />}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Instances({ instances, version }: { instances: Instance[]; version: number }) {
  const columns: Column<Instance>[] = [
    textColumn("host", t("Host"), ({ host }) => host),
    {
      id: "runs",
      label: t("Runs"),
      kind: "fixed",
      value: (instance) => instance.version,
      cell: (instance) => (
        <Badge tone={instance.version === version && instance.skipped.length === 0 ? "good" : "warn"}>
          {instance.version === null ? t("Cannot tell") : t("Version {version}", { version: instance.version })}
        </Badge>
      ),
    },
    {
      ...textColumn<Instance>(
        "shares",
        t("Its shares"),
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
          ...openBreakers.map((name) => t("{name} is open", { name })),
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
          {t("Only Catamount's own Java client does.")}
        </Empty>
      )}
    </Panel>
  );
}
