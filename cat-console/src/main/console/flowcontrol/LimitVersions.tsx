import type { Answers, Limit, LimitVersion } from "../api/generated";
import { apiUrl, get, send } from "../api/http";
import { useLoad } from "../api/useLoad";
import { Outcome, useAction } from "../forms/Form";
import { formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { hasRole } from "../state/session";
import { Loaded, Panel } from "../ui/Panel";
import { type Column, countColumn, Table, textColumn } from "../ui/Table";
import { Badge } from "../ui/Text";
import type { LoadedLimits } from "./api";

export function LimitVersions({ loaded: { service, revision, onSaved } }: { loaded: LoadedLimits }) {
  const load = useLoad(service, revision, (signal) =>
    get<Answers["limitVersions"]>("limits/versions", { domain: service }, signal),
  );
  const action = useAction();
  const rulesOf = (number: number) =>
    number === 0 ? [] : load.data?.versions.find((one) => one.version === number)?.rules;
  const rollBack = (to: number) =>
    action.run(() => send("POST", apiUrl("limits/rollback", { revision }), { domain: service, to }).then(onSaved));
  const columns: Column<LimitVersion>[] = [
    countColumn("version", t("Version"), (row) => row.version),
    {
      id: "time",
      label: t("Time"),
      kind: "fixed",
      minor: true,
      value: ({ time }) => time,
      cell: ({ time }) => formatTime(time, "second"),
    },
    { ...textColumn<LimitVersion>("author", t("User"), ({ author }) => author), minor: true },
    textColumn("change", t("Change"), (row) =>
      [row.note, ...differences(rulesOf(row.version - 1), row.rules)].filter(Boolean).join(" · "),
    ),
    {
      id: "actions",
      label: t("Actions"),
      kind: "fixed",
      cell: (row) =>
        row.version === revision ? (
          <Badge tone="good">{t("Current")}</Badge>
        ) : (
          hasRole("editor") && (
            <button type="button" class="button" onClick={() => rollBack(row.version)}>
              {t("Roll back to this")}
            </button>
          )
        ),
    },
  ];
  return (
    <Panel title={t("Versions")}>
      <Outcome of={action} />
      <Loaded load={load}>
        {({ versions }) => <Table label={t("Versions")} scope="versions" short rows={versions} columns={columns} />}
      </Loaded>
    </Panel>
  );
}

/** Empty for the oldest version kept, which has no predecessor to compare with. */
function differences(before: Limit[] | undefined, after: Limit[]): string[] {
  const named = (rules: Limit[], { name }: Limit) => rules.find((rule) => rule.name === name);
  if (!before) {
    return [];
  }
  const changed = after.flatMap((rule) => {
    const old = named(before, rule);
    if (JSON.stringify(old) === JSON.stringify(rule)) {
      return [];
    }
    const mode = rule.shadow ? "{name} in shadow mode" : "{name} enforced";
    return [t(old && !old.shadow === !rule.shadow ? "{name} changed" : mode, { name: rule.name })];
  });
  return [...changed, ...before.filter((rule) => !named(after, rule)).map(({ name }) => t("{name} removed", { name }))];
}
