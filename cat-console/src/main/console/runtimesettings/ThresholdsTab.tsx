import type { DomainSlowCalls, SlowCalls } from "../api/generated";
import { labelled } from "../forms/describe";
import { Field, requiredText, Select } from "../forms/Form";
import { ListEditor } from "../forms/ListEditor";
import { NumberField, requiredNumber } from "../forms/NumberField";
import { MILLISECONDS } from "../forms/units";
import { KINDS } from "../i18n/labels";
import { labelFor, t } from "../i18n/translate";
import { SettingsEditor } from "./SettingsEditor";

const SLOW_KINDS: DomainSlowCalls["kind"][] = ["url", "sql", "call", "service", "cache"];

export function ThresholdsTab() {
  const nameOf = (kind: string) => labelFor(KINDS, `long-${kind}`);
  return (
    <SettingsEditor<SlowCalls>
      group="slow-calls"
      title={t("Thresholds")}
      about={t("The duration, in milliseconds, from which a call counts as slow. Changes apply to new data only.")}
      describe={({ ms, domains }) => [
        ...Object.entries(ms).flatMap(([kind, from]) => labelled([nameOf(kind), from, MILLISECONDS])),
        ...domains.flatMap((one) => labelled([`${one.domain} · ${nameOf(one.kind)}`, one.ms, MILLISECONDS])),
      ]}
    >
      {({ ms, domains }, change) => (
        <>
          <div class="edited-row">
            {Object.entries(ms).map(([kind, from]) => (
              <NumberField
                label={nameOf(kind)}
                name={`ms.${kind}`}
                unit={MILLISECONDS}
                whole
                {...requiredNumber(from, (typed) => change({ ms: { ...ms, [kind]: typed } }))}
              />
            ))}
          </div>
          <ListEditor<DomainSlowCalls>
            title={t("Per-service overrides")}
            name="domains"
            items={domains}
            blank={{ domain: "", kind: "url", ms: 1000 }}
            onChange={(changed) => change({ domains: changed })}
          >
            {(one, set) => (
              <>
                <Field label={t("Service")} name="domain" {...requiredText(one.domain, (domain) => set({ domain }))} />
                <Select
                  label={t("Kind")}
                  name="kind"
                  value={one.kind}
                  options={SLOW_KINDS.map((kind) => [kind, nameOf(kind)])}
                  onChange={(kind) => set({ kind })}
                />
                <NumberField
                  label={t("At least (ms)")}
                  name="ms"
                  unit={MILLISECONDS}
                  whole
                  {...requiredNumber(one.ms, (typed) => set({ ms: typed }))}
                />
              </>
            )}
          </ListEditor>
        </>
      )}
    </SettingsEditor>
  );
}
