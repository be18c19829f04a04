import type { Limit, Limits } from "../api/generated";
import { DocumentDialog } from "../forms/DocumentDialog";
import { labelled } from "../forms/describe";
import { Field, optionalText, requiredText, Select } from "../forms/Form";
import { LabelFields } from "../forms/LabelFields";
import { NumberField } from "../forms/NumberField";
import { COMMAS, trimmed } from "../forms/pastedText";
import { MILLISECONDS, NO_UNIT, PERCENT, type Unit } from "../forms/units";
import type { Stored } from "../forms/useDraft";
import { optionsOf, type Phrase, t } from "../i18n/translate";
import { type LoadedLimits, loadLimits, putLimits, withinRule } from "./api";
import { describe, isShare, KINDS, targetOf } from "./labels";

/** One rule, with the list that it is saved in. A new one has no name there yet. */
interface StoredRule extends Stored<Limit> {
  rules: Limit[];
  savedName: string | undefined;
}

const BLANK: Limit = { name: "", kind: "rate", shadow: true };

const NUMBERS = [
  ["maxWaitMs", "Maximum wait (ms)", "500"],
  ["warmUpSeconds", "Warm-up (s)", ""],
  ["burst", "Burst", ""],
  ["windowMs", "Window (ms)", "1000"],
  ["slowMs", "Slow above (ms)", ""],
  ["minCalls", "Minimum calls", "5"],
  ["openSeconds", "Open duration (s)", "10"],
] as const;

export function LimitEditor({ loaded, rule }: { loaded: LoadedLimits; rule?: Limit }) {
  const { service } = loaded;
  const find = ({ revision, rules }: Limits, savedName: string | undefined): StoredRule | undefined => {
    const value = savedName === undefined ? BLANK : rules.find(({ name }) => name === savedName);
    return value && { value, revision, rules, savedName };
  };
  const save = async (value: Limit, base: StoredRule): Promise<StoredRule> => {
    const made = trimmed(withoutHiddenFields(value));
    const deleted = base.revision === undefined;
    const { revision = 0, rules } = deleted ? await loadLimits(service) : base;
    const index = deleted ? -1 : rules.findIndex(({ name }) => name === base.savedName);
    const saved = await putLimits(service, revision, index < 0 ? [...rules, made] : rules.with(index, made));
    return { value: made, revision: saved.revision, rules: saved.rules, savedName: made.name };
  };
  return (
    <DocumentDialog<StoredRule>
      label={t(rule ? "Edit" : "Add a limit")}
      title={rule?.name ?? t("Add a limit")}
      stored={{ value: rule ?? BLANK, revision: loaded.revision, rules: loaded.rules, savedName: rule?.name }}
      load={async ({ savedName }) => find(await loadLimits(service), savedName)}
      save={save}
      describe={lines}
      kindOf={({ kind }) => kind}
      locate={withinRule}
      onClosed={loaded.onSaved}
    >
      {(value, change) => <Fields rule={value} change={change} />}
    </DocumentDialog>
  );
}

/** Which fields the rule takes, as its other fields stand. */
function takes({ kind, pace, parameter }: Limit): Record<keyof Limit, boolean> {
  const rate = kind === "rate";
  const counts = rate || kind === "concurrency";
  const breaker = /^(error|slow)_/.test(kind);
  const list = kind === "allow" || kind === "deny";
  const targeted = counts || breaker || list;
  const byValue = counts && !!parameter?.trim();
  return {
    name: true,
    kind: true,
    shadow: true,
    environment: true,
    namespace: true,
    type: targeted,
    resource: targeted,
    limit: !list,
    callers: list,
    shared: counts,
    caller: counts,
    parameter: counts,
    exceptions: byValue,
    pace: rate,
    maxWaitMs: rate && !!pace,
    warmUpSeconds: rate && !byValue,
    burst: rate && byValue && !pace,
    windowMs: breaker || (rate && byValue),
    slowMs: kind === "slow_ratio",
    minCalls: breaker,
    openSeconds: breaker,
  };
}

function withoutHiddenFields(rule: Limit): Limit {
  const taken = takes(rule);
  const fields = Object.entries(rule).filter(([name]) => taken[name as keyof Limit]);
  return { name: rule.name, kind: rule.kind, ...Object.fromEntries(fields) };
}

function unitOf(kind: string): Unit {
  return isShare(kind) ? PERCENT : kind === "mean_ms" ? MILLISECONDS : NO_UNIT;
}

function lines(draft: Limit): string[] {
  const rule = withoutHiddenFields(draft);
  return [
    ...labelled([t("Name"), rule.name], [t("Transaction"), targetOf(rule)]),
    describe({ ...rule, warmUpSeconds: undefined }),
    ...labelled([t("Mode"), t(rule.shadow ? "Shadow" : "Enforced")]),
    ...NUMBERS.flatMap(([name, label]) => labelled([t(label), rule[name]])),
    ...Object.entries(rule.exceptions ?? {}).flatMap(([value, limit]) =>
      labelled([`${rule.parameter} = ${value}`, limit]),
    ),
  ];
}

function Fields({ rule, change }: { rule: Limit; change(fields: Partial<Limit>): void }) {
  const taken = takes(rule);
  const unit = unitOf(rule.kind);
  const text = (
    name: "type" | "resource" | "caller" | "parameter",
    label: Phrase,
    placeholder = "",
    required = false,
  ) =>
    taken[name] && (
      <Field
        label={t(label)}
        name={name}
        placeholder={placeholder}
        {...optionalText(rule[name], (value) => change({ [name]: value }))}
        required={required}
      />
    );
  const either = (name: "shadow" | "shared" | "pace", label: Phrase, no: Phrase, yes: Phrase) =>
    taken[name] && (
      <Select
        label={t(label)}
        name={name}
        value={String(!!rule[name])}
        onChange={(value) => change({ [name]: value === "true" || undefined })}
        options={[
          ["false", t(no)],
          ["true", t(yes)],
        ]}
      />
    );
  return (
    <div class="paired">
      <Field label={t("Name")} name="name" {...requiredText(rule.name, (name) => change({ name }))} />
      <Select
        label={t("Kind")}
        name="kind"
        value={rule.kind}
        // A number of calls means nothing as a share or a duration.
        onChange={(kind) => change({ kind, limit: unitOf(kind) === unit ? rule.limit : undefined })}
        options={optionsOf(KINDS)}
      />
      <LabelFields of={rule} set={change} />
      {text("type", "Type", "URL")}
      {text("resource", "Transaction", taken.minCalls ? "" : t("All incoming requests"), taken.minCalls)}
      {taken.callers ? (
        <Field
          label={t("Callers, comma-separated")}
          name="callers"
          hint={rule.kind === "allow" ? t("Calls from an unknown caller are blocked too.") : undefined}
          {...requiredText(rule.callers?.join(",") ?? "", (typed) => change({ callers: typed.split(COMMAS) }))}
        />
      ) : (
        <NumberField
          label={t(unit === PERCENT ? "Limit (%)" : unit === MILLISECONDS ? "Limit (ms)" : "Limit")}
          name="limit"
          required
          unit={unit}
          value={rule.limit}
          onChange={(limit) => change({ limit })}
        />
      )}
      {either("shadow", "Mode", "Enforced", "Shadow")}
      {either("shared", "Applies to", "Each instance", "The whole service")}
      {text("caller", "Only this caller, or * for each")}
      {text("parameter", "For each value of this parameter")}
      {either("pace", "Calls over the limit", "Block", "Queue at an even pace")}
      {NUMBERS.map(
        ([name, label, placeholder]) =>
          taken[name] && (
            <NumberField
              key={name}
              label={t(label)}
              name={name}
              whole
              placeholder={placeholder}
              value={rule[name]}
              onChange={(value) => change({ [name]: value })}
            />
          ),
      )}
    </div>
  );
}
