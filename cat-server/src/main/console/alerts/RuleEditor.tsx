import { useState } from "preact/hooks";
import type { Rule } from "../api/alerts";
import { apiUrl, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { Asking } from "../parts/Asking";
import { Check } from "../parts/Choices";
import { bound, EditedList, optional } from "../parts/EditedList";
import { Field, Form, Select } from "../parts/Form";
import { NumberField } from "../parts/NumberField";
import { Empty, Loaded, Page } from "../parts/Panel";
import { go, linkTo, param } from "../state/place";
import { zone } from "../state/range";
import { hasRole } from "../state/session";
import { t, wordFor } from "../text/translate";
import { DIMENSIONS } from "../text/words";
import { BackTestPanel } from "./BackTestPanel";
import { blankTest, ConditionFields } from "./ConditionFields";
import { SOURCES } from "./words";

export function RuleEditor() {
  const load = useOnce<{ rules: Rule[] }>("rules");
  const name = param("name");
  const blank: Rule = {
    name: "",
    source: "requests",
    domain: param("service"),
    zone,
    conditions: [blankTest("requests")],
  };
  return (
    <Page
      title={name ?? t("Add a rule")}
      about={t("It fires when any of its conditions holds. In a pattern, * is any text.")}
    >
      <Loaded load={load} height={420}>
        {({ rules }) => {
          const rule = name === undefined ? blank : rules.find((one) => one.name === name);
          return rule ? <RuleForm key={name} saved={rule} /> : <Empty title={t("There is no such rule")} />;
        }}
      </Loaded>
    </Page>
  );
}

function RuleForm({ saved }: { saved: Rule }) {
  const [rule, setRule] = useState(saved);
  const set = (fields: Partial<Rule>) => setRule({ ...rule, ...fields });
  const url = apiUrl(`rules/${encodeURIComponent(saved.name || rule.name)}`);
  const here = location.hash;
  // The user may have gone elsewhere while the server was answering.
  const done = () => (location.hash === here ? go(linkTo("alerts", { tab: "rules" })) : undefined);
  const watch = (source: string) =>
    set({
      source,
      where: undefined,
      except: undefined,
      per: undefined,
      domain: source === "server" ? undefined : rule.domain,
      conditions: [blankTest(source)],
    });
  return (
    <>
      <div class="panel padded">
        <fieldset disabled={!hasRole("editor")}>
          <Form
            layout="stacked"
            submit={t("Save")}
            onSubmit={() => send("PUT", saved.name ? url : `${url}?new=true`, rule).then(done)}
          >
            <div class="edited-row">
              <Field label={t("Name")} {...bound(rule.name, (name) => set({ name }))} />
              <Field label={t("Description")} {...optional(rule.description, (description) => set({ description }))} />
              <Check
                label={t("On")}
                checked={rule.enabled ?? true}
                onChange={(on) => set({ enabled: on ? undefined : false })}
              />
            </div>
            <div class="edited-row">
              <Select
                label={t("Watches")}
                value={rule.source}
                options={Object.entries(SOURCES).map(([source, { label }]) => [source, t(label)])}
                onChange={watch}
              />
              {rule.source !== "server" && (
                <Field label={t("Service")} placeholder="*" {...optional(rule.domain, (domain) => set({ domain }))} />
              )}
              <NumberField
                label={t("Healthy minutes to recover")}
                placeholder="1"
                value={rule.recoverMinutes}
                onChange={(recoverMinutes) => set({ recoverMinutes })}
              />
              <Field
                label={t("Time zone of its hours")}
                placeholder="UTC"
                {...optional(rule.zone, (typed) => set({ zone: typed }))}
              />
            </div>
            {SOURCES[rule.source]?.dimensions.map((dimension) => (
              <DimensionFields key={dimension} dimension={dimension} rule={rule} set={set} />
            ))}
            <EditedList
              title={t("Conditions")}
              items={rule.conditions}
              blank={blankTest(rule.source)}
              onChange={(conditions) => set({ conditions })}
            >
              {(condition, change) => <ConditionFields source={rule.source} condition={condition} change={change} />}
            </EditedList>
          </Form>
        </fieldset>
      </div>
      {rule.source !== "server" && <BackTestPanel rule={rule} />}
      {saved.name && hasRole("editor") && (
        <div>
          <Asking
            label={t("Remove")}
            question={t("Remove {name}?", { name: saved.name })}
            onAnswer={() => send("DELETE", url).then(done)}
          />
        </div>
      )}
    </>
  );
}

function DimensionFields({
  dimension,
  rule,
  set,
}: {
  dimension: string;
  rule: Rule;
  set(fields: Partial<Rule>): void;
}) {
  const { where = {}, except = {}, per = [] } = rule;
  const name = wordFor(DIMENSIONS, dimension);
  const withEntry = <V,>(entries: Record<string, V>, value: V | undefined) => {
    const { [dimension]: _, ...others } = entries;
    return value === undefined ? others : { ...others, [dimension]: value };
  };
  return (
    <div class="edited-row">
      <Field
        label={t("{dimension} fits", { dimension: name })}
        placeholder="*"
        {...optional(where[dimension], (pattern) => set({ where: withEntry(where, pattern) }))}
      />
      <Field
        label={t("Except, with | between")}
        {...optional(except[dimension]?.join("|"), (patterns) =>
          set({ except: withEntry(except, patterns?.split("|")) }),
        )}
      />
      <Check
        label={t("Judge each apart")}
        checked={per.includes(dimension)}
        onChange={(on) => set({ per: on ? [...per, dimension] : per.filter((one) => one !== dimension) })}
      />
    </div>
  );
}
