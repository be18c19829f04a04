import type { Answers, Rule } from "../api/generated";
import { useOnce } from "../api/useLoad";
import { t } from "../i18n/translate";
import { linkTo } from "../state/route";
import { hasRole } from "../state/session";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Filter, Table, textColumn } from "../ui/Table";
import { Badge } from "../ui/Text";
import { EvaluationStatus } from "./AlertLists";
import { SOURCES, scopeOf } from "./labels";

export function RulesTab() {
  const load = useOnce<Answers["rules"]>("rules");
  const columns: Column<Rule>[] = [
    textColumn(
      "name",
      t("Name"),
      ({ name }) => name,
      ({ name }) => linkTo("rule", { name }),
    ),
    {
      id: "source",
      label: t("Source"),
      kind: "fixed",
      minor: true,
      value: ({ source }) => t(SOURCES[source].label),
    },
    textColumn("where", t("Scope"), ({ domain = "*", where = {} }) => scopeOf({ domain, labels: where })),
    {
      id: "enabled",
      label: t("Status"),
      kind: "fixed",
      cell: ({ enabled = true }) => <Badge tone={enabled ? "good" : "plain"}>{t(enabled ? "On" : "Off")}</Badge>,
    },
  ];
  return (
    <Panel
      title={t("Rules")}
      actions={
        <>
          <Filter />
          {hasRole("editor") && (
            <a class="button primary" href={linkTo("rule")}>
              {t("Add a rule")}
            </a>
          )}
        </>
      }
    >
      <EvaluationStatus />
      <Loaded load={load}>
        {({ rules }) =>
          rules.length > 0 ? (
            <Table label={t("Rules")} rows={rules} columns={columns} />
          ) : (
            <Empty icon="bell" title={t("None")} />
          )
        }
      </Loaded>
    </Panel>
  );
}
