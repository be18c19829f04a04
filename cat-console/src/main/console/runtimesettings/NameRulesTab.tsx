import type { NameRules } from "../api/generated";
import { labelled } from "../forms/describe";
import { Checkbox, Field, requiredText } from "../forms/Form";
import { ListEditor } from "../forms/ListEditor";
import { t } from "../i18n/translate";
import { SettingsEditor } from "./SettingsEditor";

export function NameRulesTab() {
  return (
    <SettingsEditor<NameRules>
      group="names"
      title={t("Name rules")}
      about={t(
        "Ids in names are replaced by placeholders, so that similar names share a row. Changes apply to new data only.",
      )}
      describe={({ paths, sql, patterns }) => [
        ...labelled(
          [t("Paths: /order/123 becomes /order/{num}"), paths],
          [t("SQL: literals become question marks"), sql],
        ),
        ...patterns.flatMap(({ type, pattern }) => labelled([type, pattern])),
      ]}
    >
      {(rules, change) => (
        <>
          <Checkbox
            label={t("Paths: /order/123 becomes /order/{num}")}
            checked={rules.paths}
            onChange={(paths) => change({ paths })}
          />
          <Checkbox
            label={t("SQL: literals become question marks")}
            checked={rules.sql}
            onChange={(sql) => change({ sql })}
          />
          <ListEditor
            title={t("Custom patterns, tried first. {word} matches text without a slash, and * matches any text.")}
            name="patterns"
            items={rules.patterns}
            blank={{ type: "URL", pattern: "" }}
            onChange={(patterns) => change({ patterns })}
          >
            {(one, set) => (
              <>
                <Field label={t("Type")} name="type" {...requiredText(one.type, (type) => set({ type }))} />
                <Field
                  label={t("Pattern")}
                  name="pattern"
                  placeholder="/user/{login}/cart"
                  {...requiredText(one.pattern, (pattern) => set({ pattern }))}
                />
              </>
            )}
          </ListEditor>
        </>
      )}
    </SettingsEditor>
  );
}
