import { useRef } from "preact/hooks";
import type { Rule, RuleList } from "../api/alerts";
import { apiUrl, get, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { DocumentForm } from "../forms/DocumentForm";
import { same } from "../forms/merge";
import { trimmed } from "../forms/trimmed";
import type { Stored } from "../forms/useDraft";
import { Asking } from "../parts/Asking";
import { Check } from "../parts/Choices";
import { bound, EditedList, optional } from "../parts/EditedList";
import { Field, Select } from "../parts/Form";
import { NumberField } from "../parts/NumberField";
import { Empty, Loaded, Page } from "../parts/Panel";
import { askBeforeRemoving, hasDraft } from "../state/drafts";
import { goWithoutAsking, linkTo, param, place } from "../state/place";
import { zone } from "../state/range";
import { hasRole } from "../state/session";
import { t, wordFor } from "../text/translate";
import { DIMENSIONS } from "../text/words";
import { BackTestPanel } from "./BackTestPanel";
import { blankTest, ConditionFields } from "./ConditionFields";
import { describeRule } from "./describeRule";
import { saveNamed } from "./saveNamed";
import { comparisonOf } from "./thresholds";
import { SOURCES } from "./words";

export function RuleEditor() {
  const load = useOnce<RuleList>("rules");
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
      about={t("It fires when any of its conditions holds. In a pattern, * is any text. Put commas between services.")}
    >
      <Loaded load={load} height={420}>
        {(list) => (
          <RuleForm key={name} found={name === undefined ? { value: blank, revision: undefined } : find(list, name)} />
        )}
      </Loaded>
    </Page>
  );
}

function find({ rules, revisions }: RuleList, name: string): Stored<Rule> | undefined {
  const value = rules.find((rule) => rule.name === name);
  return value && { value, revision: revisions[name] };
}

async function loadRule(name: string): Promise<Stored<Rule> | undefined> {
  return find(await get<RuleList>("rules"), name);
}

/** A dimension's empty pattern, which only a file can give, stays: it stands for the empty value. */
function tidied(rule: Rule): Rule {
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
    if (place.value.page === "rule" && param("name") === name) {
      goWithoutAsking(linkTo("alerts", { tab: "rules" }));
    }
  };
  return (
    <>
      <DocumentForm<Stored<Rule>>
        stored={stored}
        load={({ value }) => loadRule(value.name)}
        save={(rule, base) => saveNamed("rules", tidied(rule), base, loadRule)}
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
          <Asking
            label={t("Remove")}
            question={t("Remove {name}?", { name: saved.name })}
            onAnswer={() => send("DELETE", apiUrl(`rules/${encodeURIComponent(saved.name)}`, { revision })).then(done)}
          />
        </div>
      )}
    </>
  );
}

function RuleFields({ rule, set }: { rule: Rule; set(fields: Partial<Rule>): void }) {
  const watch = (source: string) => {
    // A source with the same measures keeps the conditions, and the filters on the dimensions that it has too.
    const [from, to] = [SOURCES[rule.source], SOURCES[source]];
    const alike = from?.measures === to?.measures;
    const kept = (dimension: string) => alike && !!to?.dimensions.includes(dimension);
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
        domain: source === "server" ? undefined : rule.domain,
        conditions: alike ? rule.conditions : [blankTest(source)],
      });
    if (alike || same(rule.conditions, [blankTest(rule.source)])) {
      change();
    } else {
      const words = {
        title: t("Start the conditions afresh?"),
        detail: t("That source has other measures."),
        discard: t("Start afresh"),
      };
      askBeforeRemoving(words, change);
    }
  };
  return (
    <>
      <div class="edited-row">
        <Field label={t("Name")} name="name" {...bound(rule.name, (name) => set({ name }))} />
        <Field
          label={t("Description")}
          name="description"
          {...optional(rule.description, (description) => set({ description }))}
        />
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
          <Field
            label={t("Service")}
            name="domain"
            placeholder="*"
            {...optional(rule.domain, (domain) => set({ domain }))}
          />
        )}
        <NumberField
          label={t("Healthy minutes to recover")}
          name="recoverMinutes"
          whole
          placeholder="1"
          value={rule.recoverMinutes}
          onChange={(recoverMinutes) => set({ recoverMinutes })}
        />
        <Field
          label={t("Time zone of its hours")}
          name="zone"
          placeholder="UTC"
          {...optional(rule.zone, (typed) => set({ zone: typed }))}
        />
      </div>
      {SOURCES[rule.source]?.dimensions.map((dimension) => (
        <DimensionFields key={dimension} dimension={dimension} rule={rule} set={set} />
      ))}
      <EditedList
        title={t("Conditions")}
        name="conditions"
        items={rule.conditions}
        blank={blankTest(rule.source)}
        onChange={(conditions) => set({ conditions })}
      >
        {(condition, change) => <ConditionFields source={rule.source} condition={condition} change={change} />}
      </EditedList>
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
        name={`where.${dimension}`}
        placeholder="*"
        {...optional(where[dimension], (pattern) => set({ where: withEntry(where, pattern) }))}
      />
      <Field
        label={t("Except, with | between")}
        name={`except.${dimension}`}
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
