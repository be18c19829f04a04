import { useRef, useState } from "preact/hooks";
import type { Answers, Rule } from "../api/generated";
import { apiUrl, get, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { ActionDialog } from "../forms/ActionDialog";
import { DocumentForm } from "../forms/DocumentForm";
import { Checkbox, Field, optionalText, requiredText, Select } from "../forms/Form";
import { LabelFields } from "../forms/LabelFields";
import { ListEditor } from "../forms/ListEditor";
import { same } from "../forms/merge";
import { NumberField } from "../forms/NumberField";
import { trimmed } from "../forms/pastedText";
import type { Stored } from "../forms/useDraft";
import { DIMENSIONS } from "../i18n/labels";
import { keysOf, labelFor, t } from "../i18n/translate";
import { askBeforeRemoving, hasDraft } from "../state/drafts";
import { currentRoute, goWithoutAsking, linkTo, param } from "../state/route";
import { hasRole } from "../state/session";
import { Empty, Loaded, Page } from "../ui/Panel";
import { saveNamed } from "./api";
import { BackTestPanel } from "./BackTestPanel";
import { blankTest, ConditionFields } from "./ConditionFields";
import { CoverageNotice } from "./CoverageNotice";
import { describeRule } from "./describeRule";
import { SOURCES, type Source } from "./labels";
import { newRule } from "./newRule";
import { comparisonOf } from "./thresholds";

export function RuleEditor() {
  const load = useOnce<Answers["rules"]>("rules");
  const name = param("name");
  return (
    <Page
      title={name ?? t("Add a rule")}
      about={t(
        "The rule fires when any condition holds. In a pattern, * matches any text. Separate services with commas.",
      )}
    >
      <Loaded load={load} height={420}>
        {(list) => (
          <RuleForm
            key={name}
            found={name === undefined ? { value: newRule(), revision: undefined } : find(list, name)}
          />
        )}
      </Loaded>
    </Page>
  );
}

function find({ rules, revisions }: Answers["rules"], name: string): Stored<Rule> | undefined {
  const value = rules.find((rule) => rule.name === name);
  return value && { value, revision: revisions[name] };
}

async function loadRule(name: string): Promise<Stored<Rule> | undefined> {
  return find(await get<Answers["rules"]>("rules"), name);
}

/** Keeps an empty pattern, which only a rule file can set: it matches the empty value. */
function normalized(rule: Rule): Rule {
  const where = Object.entries(rule.where ?? {}).filter(([, pattern]) => pattern === "" || pattern.trim());
  return { ...trimmed(rule), where: rule.where && Object.fromEntries(where), except: rule.except };
}

function RuleForm({ found }: { found: Stored<Rule> | undefined }) {
  // A refresh may find the rule gone, and the draft must outlive that.
  const last = useRef(found);
  last.current = found ?? (hasDraft() ? last.current : undefined);
  const stored = last.current;
  if (!stored) {
    return <Empty title={t("There is no such rule")} />;
  }
  const { revision, value: saved } = stored;
  const name = param("name");
  const done = () => {
    // The user may have gone elsewhere while the server was answering.
    if (currentRoute.value.page === "rule" && param("name") === name) {
      goWithoutAsking(linkTo("alerts", { tab: "rules" }));
    }
  };
  return (
    <>
      <DocumentForm<Stored<Rule>>
        stored={stored}
        load={({ value }) => loadRule(value.name)}
        save={(rule, base) => saveNamed("rules", normalized(rule), base, loadRule)}
        describe={describeRule}
        kindOf={(item) => [item.source, item.measure, comparisonOf(item)]}
        locate={(path) => (/^(where|per)$/.test(path) ? "where.name" : path)}
        onDone={done}
        around={(form, rule, showError) => (
          <>
            <div class="panel padded">
              <fieldset disabled={!hasRole("editor")}>{form}</fieldset>
            </div>
            {rule.source !== "server" && <BackTestPanel rule={rule} onRefused={showError} />}
          </>
        )}
      >
        {(rule, set) => <RuleFields rule={rule} set={set} />}
      </DocumentForm>
      {revision !== undefined && hasRole("editor") && (
        <div>
          <ActionDialog
            label={t("Remove")}
            title={t("Remove {name}?", { name: saved.name })}
            onSubmit={() => send("DELETE", apiUrl(`rules/${encodeURIComponent(saved.name)}`, { revision })).then(done)}
          />
        </div>
      )}
    </>
  );
}

function RuleFields({ rule, set }: { rule: Rule; set(fields: Partial<Rule>): void }) {
  const changeSource = (source: Source) => {
    // A source with the same measures keeps the conditions, and the filters on the dimensions that it has too.
    const [from, to] = [SOURCES[rule.source], SOURCES[source]];
    const alike = from.measures === to.measures;
    const kept = (dimension: string) => alike && to.dimensions.includes(dimension);
    const onlyKept = <V,>(values: Record<string, V> = {}) => {
      const entries = Object.entries(values).filter(([dimension]) => kept(dimension));
      return entries.length > 0 ? Object.fromEntries(entries) : undefined;
    };
    const change = () =>
      set({
        source,
        where: onlyKept(rule.where),
        except: onlyKept(rule.except),
        per: rule.per?.some(kept) ? rule.per.filter(kept) : undefined,
        ...(source === "server" ? { domain: undefined, environment: undefined, namespace: undefined } : {}),
        conditions: alike ? rule.conditions : [blankTest(source)],
      });
    if (alike || same(rule.conditions, [blankTest(rule.source)])) {
      change();
    } else {
      const text = {
        title: t("Reset the conditions?"),
        detail: t("That source has different measures."),
        discard: t("Reset"),
      };
      askBeforeRemoving(text, change);
    }
  };
  return (
    <>
      <div class="edited-row">
        <Field label={t("Name")} name="name" {...requiredText(rule.name, (name) => set({ name }))} />
        <Field
          label={t("Description")}
          name="description"
          {...optionalText(rule.description, (description) => set({ description }))}
        />
        <Checkbox
          label={t("On")}
          checked={rule.enabled ?? true}
          onChange={(on) => set({ enabled: on ? undefined : false })}
        />
      </div>
      <div class="edited-row">
        <Select
          label={t("Source")}
          value={rule.source}
          options={keysOf(SOURCES).map((source) => [source, t(SOURCES[source].label)])}
          onChange={changeSource}
        />
        {rule.source !== "server" && (
          <Field
            label={t("Service")}
            name="domain"
            placeholder="*"
            {...optionalText(rule.domain, (domain) => set({ domain }))}
          />
        )}
        {rule.source !== "server" && <LabelFields of={rule} set={set} />}
        <NumberField
          label={t("Healthy minutes to recover")}
          name="recoverMinutes"
          whole
          placeholder="1"
          value={rule.recoverMinutes}
          onChange={(recoverMinutes) => set({ recoverMinutes })}
        />
        <Field
          label={t("Time zone of active hours")}
          name="zone"
          placeholder="UTC"
          {...optionalText(rule.zone, (typed) => set({ zone: typed }))}
        />
      </div>
      {SOURCES[rule.source].dimensions.map((dimension) => (
        <DimensionFields key={dimension} dimension={dimension} rule={rule} set={set} />
      ))}
      {rule.source === "business" && <TagFields where={rule.where ?? {}} set={(where) => set({ where })} />}
      <CoverageNotice of={rule} />
      <ListEditor
        title={t("Conditions")}
        name="conditions"
        items={rule.conditions}
        blank={blankTest(rule.source)}
        onChange={(conditions) => set({ conditions })}
      >
        {(condition, change) => <ConditionFields source={rule.source} condition={condition} change={change} />}
      </ListEditor>
    </>
  );
}

/** Filters on single tags, as `city=sh, tier=gold*`. The text is kept as typed, as half a pair is no filter. */
function TagFields({ where, set }: { where: Record<string, string>; set(where: Record<string, string>): void }) {
  const entries = Object.entries(where);
  const [typed, setTyped] = useState(
    entries
      .filter(([key]) => key.startsWith("tag."))
      .map(([key, value]) => `${key.slice(4)}=${value}`)
      .join(", "),
  );
  const change = (text = "") => {
    setTyped(text);
    const tags = [...text.matchAll(/([^=,\s][^=,]*)=([^,]*)/g)].map(([, key = "", value = ""]) => [
      `tag.${key.trim()}`,
      value.trim(),
    ]);
    set(Object.fromEntries([...entries.filter(([key]) => !key.startsWith("tag.")), ...tags]));
  };
  return (
    <div class="edited-row">
      <Field
        label={t("Single tags")}
        name="tagFilters"
        placeholder="city=sh, tier=gold"
        {...optionalText(typed, change)}
      />
    </div>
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
  const name = labelFor(DIMENSIONS, dimension);
  const withEntry = <V,>(entries: Record<string, V>, value: V | undefined) => {
    const { [dimension]: _, ...others } = entries;
    return value === undefined ? others : { ...others, [dimension]: value };
  };
  return (
    <div class="edited-row">
      <Field
        label={t("{dimension} matches", { dimension: name })}
        name={`where.${dimension}`}
        placeholder="*"
        {...optionalText(where[dimension], (pattern) => set({ where: withEntry(where, pattern) }))}
      />
      <Field
        label={t("Exclude (separate with |)")}
        name={`except.${dimension}`}
        {...optionalText(except[dimension]?.join("|"), (patterns) =>
          set({ except: withEntry(except, patterns?.split("|")) }),
        )}
      />
      <Checkbox
        label={t("Evaluate each separately")}
        checked={per.includes(dimension)}
        onChange={(on) => set({ per: on ? [...per, dimension] : per.filter((one) => one !== dimension) })}
      />
    </div>
  );
}
