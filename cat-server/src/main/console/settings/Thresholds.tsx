import { bound, EditedList } from "../parts/EditedList";
import { Field, Select } from "../parts/Form";
import { t, wordFor } from "../text/translate";
import { KINDS } from "../text/words";
import { Editor } from "./Editor";

interface SlowCalls<Ms> {
  ms: Record<string, Ms>;
  domains: { domain: string; kind: string; ms: Ms }[];
}

const MILLISECONDS = { type: "number", min: 1, max: 86_400_000 } as const;

function converted<From, To>({ ms, domains }: SlowCalls<From>, convert: (ms: From) => To): SlowCalls<To> {
  return {
    ms: Object.fromEntries(Object.entries(ms).map(([kind, from]) => [kind, convert(from)])),
    domains: domains.map((one) => ({ ...one, domain: one.domain.trim(), ms: convert(one.ms) })),
  };
}

export function Thresholds() {
  const nameOf = (kind: string) => wordFor(KINDS, `long-${kind}`);
  return (
    <Editor<SlowCalls<number>, SlowCalls<string>>
      group="slow-calls"
      title={t("Thresholds")}
      about={t("From how many milliseconds a call is slow. A change leaves what has been counted as it is.")}
      toDraft={(value) => converted(value, String)}
      fromDraft={(draft) => converted(draft, Number)}
    >
      {({ ms, domains }, change) => (
        <>
          <div class="edited-row">
            {Object.entries(ms).map(([kind, from]) => (
              <Field
                label={nameOf(kind)}
                {...MILLISECONDS}
                {...bound(from, (typed) => change({ ms: { ...ms, [kind]: typed }, domains }))}
              />
            ))}
          </div>
          <EditedList
            title={t("For single services")}
            items={domains}
            blank={{ domain: "", kind: "url", ms: "1000" }}
            onChange={(changed) => change({ ms, domains: changed })}
          >
            {(one, set) => (
              <>
                <Field label={t("Service")} {...bound(one.domain, (domain) => set({ domain }))} />
                <Select
                  label={t("Kind")}
                  value={one.kind}
                  options={Object.keys(ms).map((kind) => [kind, nameOf(kind)])}
                  onChange={(kind) => set({ kind })}
                />
                <Field label={t("At least (ms)")} {...MILLISECONDS} {...bound(one.ms, (typed) => set({ ms: typed }))} />
              </>
            )}
          </EditedList>
        </>
      )}
    </Editor>
  );
}
