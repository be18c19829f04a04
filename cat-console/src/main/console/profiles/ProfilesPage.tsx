import type { Profiles, TransactionFigures } from "../api/generated";
import { apiUrl } from "../api/http";
import { formatCount } from "../i18n/numbers";
import { type Phrase, t } from "../i18n/translate";
import { dimensionOf } from "../reports/api";
import { useOverRange, useReport } from "../reports/useReport";
import { chosenRange } from "../state/range";
import { linkHere, type Params, param } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { shortened } from "../ui/Text";
import { ViewSwitch } from "../ui/ViewSwitch";
import { FlameGraph } from "./FlameGraph";
import { HangingPanel } from "./HangingPanel";
import { MethodTable } from "./MethodTable";

const MOST_VERSIONS = 4;

const EARLIER: [string, Phrase][] = [
  ["previous", "The range before"],
  ["day", "Yesterday"],
  ["week", "Last week"],
];

export function ProfilesPage({ service }: { service: string }) {
  const [type, name, host, version] = ["type", "name", "host", "version"].map((key) => param(key) || undefined);
  const versionRows = useReport<TransactionFigures>("transaction", { domain: service, by: "version" });
  const versions = (versionRows.data?.rows ?? []).map((row) => dimensionOf(row, "version")).filter(Boolean);
  const others = versions.filter((one) => one !== version).slice(0, MOST_VERSIONS);
  // A version is held against the busiest other one, unless the viewer chooses.
  const against = param("against") ?? (version && others[0] ? `version:${others[0]}` : "none");
  const selection = { domain: service, type, name, host, version };
  const comparison: Params = against.startsWith("version:")
    ? { compareVersion: against.slice("version:".length) }
    : { compare: EARLIER.find(([choice]) => choice === against)?.[0] };
  const isSettled = !version || versionRows.data || versionRows.error;
  const load = useOverRange<Profiles>("profiles", isSettled ? { ...selection, ...comparison } : undefined);
  const choice = (value: string, label: string) => ({ label, params: { against: value }, chosen: against === value });
  const narrowed = [type, name, host].filter(Boolean).join(" ");
  return (
    <Page
      title={t("Profiles")}
      about={t("Where the requests of {service} spend their time, by samples of their stacks.", {
        service: shortened(service, 80),
      })}
      actions={
        <>
          {(versions.length > 1 || version) && (
            <ViewSwitch
              label={t("Version")}
              choices={[undefined, ...(version ? [version] : []), ...others].sort().map((one) => ({
                label: one === undefined ? t("All versions") : shortened(one, 30),
                params: { version: one, against: undefined },
                chosen: one === version,
              }))}
            />
          )}
          <ViewSwitch
            label={t("Compare with")}
            choices={[
              choice("none", t("No comparison")),
              ...(version ? others : []).map((one) =>
                choice(`version:${one}`, t("Version {version}", { version: shortened(one, 30) })),
              ),
              ...EARLIER.map(([value, label]) => choice(value, t(label))),
            ]}
          />
        </>
      }
    >
      <HangingPanel service={service} />
      <Panel
        title={shortened(narrowed, 200) || t("All requests")}
        about={load.data && t("{count} samples", { count: formatCount(load.data.samples) })}
        actions={
          <>
            {narrowed && (
              <a class="button" href={linkHere({ type: undefined, name: undefined, host: undefined })}>
                {t("All requests")}
              </a>
            )}
            <a
              class="button"
              download
              href={apiUrl("profiles", { ...selection, ...chosenRange(), format: "collapsed" })}
            >
              {t("Collapsed stacks")}
            </a>
          </>
        }
      >
        <Loaded load={load} height={320}>
          {(profile) => {
            const earlier = profile.earlier?.sampledMs ? profile.earlier : undefined;
            const growth = profile.meanMs && earlier?.meanMs ? earlier.meanMs / profile.meanMs : 1;
            return (
              <>
                <Caveats of={profile.completeness} />
                {profile.earlier && <Caveats of={profile.earlier.completeness} earlier />}
                {profile.sampledMs === 0 ? (
                  <Empty icon="flame" title={t("No samples in this range")}>
                    {t(
                      "Catamount's Java client takes them by itself, and OpenTelemetry's Java agent with our extension.",
                    )}
                  </Empty>
                ) : (
                  <>
                    {profile.earlier && !earlier && (
                      <p class="flame muted">{t("There are no samples to compare with.")}</p>
                    )}
                    <MethodTable of={profile} meanMs={profile.meanMs} earlier={earlier} />
                    <FlameGraph
                      of={profile}
                      earlier={earlier}
                      earlierScale={(growth * profile.sampledMs) / (earlier?.sampledMs ?? 1)}
                    />
                  </>
                )}
              </>
            );
          }}
        </Loaded>
      </Panel>
    </Page>
  );
}
