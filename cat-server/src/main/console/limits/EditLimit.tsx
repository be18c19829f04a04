import { useState } from "preact/hooks";
import { type Editing, type Limit, saveLimits } from "../api/limits";
import { Asking } from "../parts/Asking";
import { Field, Select } from "../parts/Form";
import { type Phrase, t } from "../text/translate";
import { isShare, KINDS } from "./words";

type NumberName =
  | "limit"
  | "burst"
  | "maxWaitMs"
  | "warmUpSeconds"
  | "windowMs"
  | "openSeconds"
  | "minCalls"
  | "slowMs";

export function EditLimit({ editing, rule }: { editing: Editing; rule?: Limit }) {
  const save = (field: (name: string) => string) => {
    const made = read(field, rule);
    const { rules } = editing;
    return saveLimits(editing, rule ? rules.map((one) => (one.name === rule.name ? made : one)) : [...rules, made]);
  };
  return (
    <Asking
      label={t(rule ? "Edit" : "Add a limit")}
      submit={t("Save")}
      question={rule?.name ?? t("Add a limit")}
      onAnswer={save}
    >
      <Fields rule={rule} />
    </Asking>
  );
}

/** A field that the kind does not show is absent from the form, and so from the rule. */
function read(field: (name: string) => string, old: Limit | undefined): Limit {
  const text = (name: string) => field(name).trim() || undefined;
  const number = (name: NumberName) => (field(name) ? Number(field(name)) : undefined);
  const flag = (name: string) => field(name) === "true" || undefined;
  return {
    name: field("name").trim(),
    kind: field("kind"),
    type: text("type"),
    resource: text("resource"),
    limit: number("limit"),
    shadow: flag("shadow"),
    shared: flag("shared"),
    caller: text("caller"),
    callers: text("callers")?.split(/\s*[,，]\s*/),
    parameter: text("parameter"),
    exceptions: text("parameter") ? old?.exceptions : undefined,
    burst: number("burst"),
    pace: flag("pace"),
    maxWaitMs: number("maxWaitMs"),
    warmUpSeconds: number("warmUpSeconds"),
    windowMs: number("windowMs"),
    openSeconds: number("openSeconds"),
    minCalls: number("minCalls"),
    slowMs: number("slowMs"),
  };
}

function Fields({ rule }: { rule: Limit | undefined }) {
  const [kind, setKind] = useState(rule?.kind ?? "rate");
  const [pace, setPace] = useState(rule?.pace ?? false);
  const [byValue, setByValue] = useState(!!rule?.parameter);
  const counts = kind === "rate" || kind === "concurrency";
  const breaker = /^(error|slow)_/.test(kind);
  const number = (name: NumberName, label: Phrase, placeholder = "") => (
    <Field
      label={t(label)}
      name={name}
      type="number"
      step="any"
      min={0}
      placeholder={placeholder}
      defaultValue={rule?.[name]?.toString()}
    />
  );
  const either = (no: Phrase, yes: Phrase) => [["false", t(no)] as const, ["true", t(yes)] as const];
  return (
    <div class="paired">
      <Field label={t("Name")} name="name" required defaultValue={rule?.name} />
      <Select
        label={t("Kind")}
        name="kind"
        value={kind}
        onChange={setKind}
        options={Object.entries(KINDS).map(([value, label]) => [value, t(label)])}
      />
      {!["cpu", "mean_ms", "load"].includes(kind) && (
        <>
          <Field label={t("Type")} name="type" placeholder="URL" defaultValue={rule?.type} />
          <Field
            label={t("Transaction")}
            name="resource"
            required={breaker}
            placeholder={breaker ? "" : t("All incoming requests")}
            defaultValue={rule?.resource}
          />
        </>
      )}
      {kind === "allow" || kind === "deny" ? (
        <Field
          label={t("Callers, with commas between")}
          name="callers"
          required
          defaultValue={rule?.callers?.join(", ")}
        />
      ) : (
        number("limit", isShare(kind) ? "Limit, from 0 to 1" : "Limit")
      )}
      <Select
        label={t("Mode")}
        name="shadow"
        initially={String(rule ? !!rule.shadow : true)}
        options={either("Enforced", "Shadow")}
      />
      {counts && (
        <>
          <Select
            label={t("Applies to")}
            name="shared"
            initially={String(!!rule?.shared)}
            options={either("Each instance", "The whole service")}
          />
          <Field label={t("Only this caller, or * for each")} name="caller" defaultValue={rule?.caller} />
          <Field
            label={t("For each value of this parameter")}
            name="parameter"
            defaultValue={rule?.parameter}
            onInput={(event) => setByValue(event.currentTarget.value.trim() !== "")}
          />
        </>
      )}
      {kind === "rate" && (
        <>
          <Select
            label={t("Calls over it")}
            name="pace"
            value={String(pace)}
            onChange={(value) => setPace(value === "true")}
            options={either("Are refused", "Queue evenly")}
          />
          {pace && number("maxWaitMs", "Longest wait (ms)", "500")}
          {!byValue && number("warmUpSeconds", "Warm-up (s)")}
          {byValue && !pace && number("burst", "Burst")}
        </>
      )}
      {(breaker || (kind === "rate" && byValue)) && number("windowMs", "Window (ms)", "1000")}
      {kind === "slow_ratio" && number("slowMs", "Slow above (ms)")}
      {breaker && number("minCalls", "Fewest calls", "5")}
      {breaker && number("openSeconds", "Stays open (s)", "10")}
    </div>
  );
}
