import { labelled } from "../forms/describe";
import { Check } from "../parts/Choices";
import { bound, EditedList } from "../parts/EditedList";
import { Field } from "../parts/Form";
import { t } from "../text/translate";
import { Editor } from "./Editor";

interface Rules {
  paths: boolean;
  sql: boolean;
  patterns: { type: string; pattern: string }[];
}

export function NameRules() {
  return (
    <Editor<Rules>
      group="names"
      title={t("Name rules")}
      about={t(
        "Ids are folded out of names, so that they share a row. A change leaves what has been counted as it is.",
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
          <Check
            label={t("Paths: /order/123 becomes /order/{num}")}
            checked={rules.paths}
            onChange={(paths) => change({ paths })}
          />
          <Check
            label={t("SQL: literals become question marks")}
            checked={rules.sql}
            onChange={(sql) => change({ sql })}
          />
          <EditedList
            title={t("Your own patterns, tried first. {word} is text without a slash, and * is any text.")}
            name="patterns"
            items={rules.patterns}
            blank={{ type: "URL", pattern: "" }}
            onChange={(patterns) => change({ patterns })}
          >
            {(one, set) => (
              <>
                <Field label={t("Type")} name="type" {...bound(one.type, (type) => set({ type }))} />
                <Field
                  label={t("Pattern")}
                  name="pattern"
                  placeholder="/user/{login}/cart"
                  {...bound(one.pattern, (pattern) => set({ pattern }))}
                />
              </>
            )}
          </EditedList>
        </>
      )}
    </Editor>
  );
}
