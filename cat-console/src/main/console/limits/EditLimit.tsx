import { type Editing, type Limit, type Limits, loadLimits, putLimits, withinRule } from "../api/limits";
import { DocumentDialog } from "../forms/DocumentDialog";
import { MILLISECONDS, NO_UNIT, PERCENT, type Unit } from "../forms/errorWords";
import { trimmed } from "../forms/trimmed";
import type { Stored } from "../forms/useDraft";
import { bound, optional } from "../parts/EditedList";
import { Field, Select } from "../parts/Form";
import { NumberField } from "../parts/NumberField";
import { type Phrase, t } from "../text/translate";
import { describe, isShare, KINDS, targetOf } from "./words";

/** One rule, with the list that it is saved in. A new one has no name there yet. */
interface StoredRule extends Stored<Limit> {
  rules: Limit[];
  savedName: string | undefined;
}

const BLANK: Limit = { name: "", kind: "rate", shadow: true };

const NUMBERS = [
  ["maxWaitMs", "Longest wait (ms)", "500"],
  ["warmUpSeconds", "Warm-up (s)", ""],
  ["burst", "Burst", ""],
  ["windowMs", "Window (ms)", "1000"],
  ["slowMs", "Slow above (ms)", ""],
  ["minCalls", "Fewest calls", "5"],
  ["openSeconds", "Stays open (s)", "10"],
] as const;

export function EditLimit({ editing, rule }: { editing: Editing; rule?: Limit }) {
  const { service } = editing;
  const find = ({ revision, rules }: Limits, savedName: string | undefined): StoredRule | undefined => {
    const value = savedName === undefined ? BLANK : rules.find(({ name }) => name === savedName);
    return value && { value, revision, rules, savedName };
  };
  const save = async (value: Limit, base: StoredRule): Promise<StoredRule> => {
    const made = trimmed(withoutHiddenFields(value));
    const deleted = base.revision === undefined;
    const { revision = 0, rules } = deleted ? await loadLimits(service) : base;
    const place = deleted ? -1 : rules.findIndex(({ name }) => name === base.savedName);
    const saved = await putLimits(service, revision, place < 0 ? [...rules, made] : rules.with(place, made));
    return { value: made, revision: saved.revision, rules: saved.rules, savedName: made.name };
  };
  return (
    <DocumentDialog<StoredRule>
      label={t(rule ? "Edit" : "Add a limit")}
      title={rule?.name ?? t("Add a limit")}
      stored={{ value: rule ?? BLANK, revision: editing.revision, rules: editing.rules, savedName: rule?.name }}
      load={async ({ savedName }) => find(await loadLimits(service), savedName)}
      save={save}
      describe={lines}
      kindOf={({ kind }) => kind}
      locate={withinRule}
      onClosed={editing.onSaved}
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
    `${t("Name")}: ${rule.name}`,
    `${t("Transaction")}: ${targetOf(rule)}`,
    describe({ ...rule, warmUpSeconds: undefined }),
    `${t("Mode")}: ${t(rule.shadow ? "Shadow" : "Enforced")}`,
    ...NUMBERS.flatMap(([name, label]) => (rule[name] === undefined ? [] : [`${t(label)}: ${rule[name]}`])),
    ...Object.entries(rule.exceptions ?? {}).map(([value, limit]) => `${rule.parameter} = ${value}: ${limit}`),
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
        {...optional(rule[name], (value) => change({ [name]: value }))}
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
      <Field label={t("Name")} name="name" {...bound(rule.name, (name) => change({ name }))} />
      <Select
        label={t("Kind")}
        name="kind"
        value={rule.kind}
        // A number of calls means nothing as a share or a duration.
        onChange={(kind) => change({ kind, limit: unitOf(kind) === unit ? rule.limit : undefined })}
        options={Object.entries(KINDS).map(([value, label]) => [value, t(label)])}
      />
      {text("type", "Type", "URL")}
      {text("resource", "Transaction", taken.minCalls ? "" : t("All incoming requests"), taken.minCalls)}
      {taken.callers ? (
        <Field
          label={t("Callers, with commas between")}
          name="callers"
          hint={rule.kind === "allow" ? t("A call with no known caller is refused too.") : undefined}
          {...bound(rule.callers?.join(",") ?? "", (typed) => change({ callers: typed.split(/[,，]/) }))}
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
      {either("pace", "Calls over it", "Are refused", "Queue evenly")}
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
