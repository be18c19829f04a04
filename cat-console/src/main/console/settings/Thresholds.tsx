import { labelled } from "../forms/describe";
import { MILLISECONDS } from "../forms/errorWords";
import { bound, EditedList } from "../parts/EditedList";
import { Field, Select } from "../parts/Form";
import { NumberField, requiredNumber } from "../parts/NumberField";
import { t, wordFor } from "../text/translate";
import { KINDS } from "../text/words";
import { Editor } from "./Editor";

interface SlowCalls {
  ms: Record<string, number>;
  domains: { domain: string; kind: string; ms: number }[];
}

export function Thresholds() {
  const nameOf = (kind: string) => wordFor(KINDS, `long-${kind}`);
  return (
    <Editor<SlowCalls>
      group="slow-calls"
      title={t("Thresholds")}
      about={t("From how many milliseconds a call is slow. A change leaves what has been counted as it is.")}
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
          <EditedList
            title={t("For single services")}
            name="domains"
            items={domains}
            blank={{ domain: "", kind: "url", ms: 1000 }}
            onChange={(changed) => change({ domains: changed })}
          >
            {(one, set) => (
              <>
                <Field label={t("Service")} name="domain" {...bound(one.domain, (domain) => set({ domain }))} />
                <Select
                  label={t("Kind")}
                  name="kind"
                  value={one.kind}
                  options={Object.keys(ms).map((kind) => [kind, nameOf(kind)])}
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
          </EditedList>
        </>
      )}
    </Editor>
  );
}
