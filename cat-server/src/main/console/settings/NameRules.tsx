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
    <Editor<Rules, Rules>
      group="names"
      title={t("Name rules")}
      about={t(
        "Ids are folded out of names, so that they share a row. A change leaves what has been counted as it is.",
      )}
      toDraft={(rules) => rules}
      fromDraft={(rules) => ({
        ...rules,
        patterns: rules.patterns.map(({ type, pattern }) => ({ type: type.trim(), pattern: pattern.trim() })),
      })}
    >
      {(rules, change) => (
        <>
          <Check
            label={t("Paths: /order/123 becomes /order/{num}")}
            checked={rules.paths}
            onChange={(paths) => change({ ...rules, paths })}
          />
          <Check
            label={t("SQL: literals become question marks")}
            checked={rules.sql}
            onChange={(sql) => change({ ...rules, sql })}
          />
          <EditedList
            title={t("Your own patterns, tried first. {word} is text without a slash, and * is any text.")}
            items={rules.patterns}
            blank={{ type: "URL", pattern: "" }}
            onChange={(patterns) => change({ ...rules, patterns })}
          >
            {(one, set) => (
              <>
                <Field label={t("Type")} {...bound(one.type, (type) => set({ type }))} />
                <Field
                  label={t("Pattern")}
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
