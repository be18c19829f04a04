import type { Rule } from "../api/alerts";
import { useOnce } from "../api/useLoad";
import { Empty, Loaded, Panel } from "../parts/Panel";
import { type Column, Filter, Table, textColumn } from "../parts/Table";
import { Badge } from "../parts/Text";
import { linkTo } from "../state/place";
import { hasRole } from "../state/session";
import { t } from "../text/translate";
import { Unjudged } from "./AlertLists";
import { SOURCES, whereOf } from "./words";

export function Rules() {
  const load = useOnce<{ rules: Rule[] }>("rules");
  const columns: Column<Rule>[] = [
    textColumn(
      "name",
      t("Name"),
      ({ name }) => name,
      ({ name }) => linkTo("rule", { name }),
    ),
    {
      id: "source",
      label: t("Watches"),
      kind: "fixed",
      minor: true,
      value: ({ source }) => t(SOURCES[source]?.label ?? "Any"),
    },
    textColumn("where", t("Where"), ({ domain = "*", where = {} }) => whereOf({ domain, labels: where })),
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
      <Unjudged />
      <Loaded load={load}>
        {({ rules }) =>
          rules.length > 0 ? (
            <Table label={t("Rules")} rows={rules} columns={columns} />
          ) : (
            <Empty icon="bell" title={t("None on record")} />
          )
        }
      </Loaded>
    </Panel>
  );
}
