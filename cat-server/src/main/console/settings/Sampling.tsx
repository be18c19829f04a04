import { bound, EditedList } from "../parts/EditedList";
import { Field } from "../parts/Form";
import { t } from "../text/translate";
import { Editor } from "./Editor";

interface Shares {
  share: number;
  domains: { domain: string; share: number }[];
}

interface Percents {
  percent: string;
  services: { domain: string; percent: string }[];
}

const PERCENT = { type: "number", min: 0.01, max: 100, step: "any" } as const;

// Twelve digits drop the dust that multiplying leaves, as in 7.000000000000001.
const toPercent = (share: number) => String(Number((share * 100).toPrecision(12)));
const toShare = (percent: string) => Number((Number(percent) / 100).toPrecision(12));

export function Sampling() {
  return (
    <Editor<Shares, Percents>
      group="sampling"
      title={t("Sampling")}
      about={t("The share of trees that clients send whole. They count the rest themselves, so totals stay exact.")}
      toDraft={({ share, domains }) => ({
        percent: toPercent(share),
        services: domains.map((one) => ({ domain: one.domain, percent: toPercent(one.share) })),
      })}
      fromDraft={({ percent, services }) => ({
        share: toShare(percent),
        domains: services.map((one) => ({ domain: one.domain.trim(), share: toShare(one.percent) })),
      })}
    >
      {(draft, change) => (
        <>
          <div class="edited-row">
            <Field
              label={t("Sent whole (%)")}
              {...PERCENT}
              {...bound(draft.percent, (percent) => change({ ...draft, percent }))}
            />
          </div>
          <EditedList
            title={t("For single services")}
            items={draft.services}
            blank={{ domain: "", percent: "100" }}
            onChange={(services) => change({ ...draft, services })}
          >
            {(one, set) => (
              <>
                <Field label={t("Service")} {...bound(one.domain, (domain) => set({ domain }))} />
                <Field
                  label={t("Sent whole (%)")}
                  {...PERCENT}
                  {...bound(one.percent, (percent) => set({ percent }))}
                />
              </>
            )}
          </EditedList>
        </>
      )}
    </Editor>
  );
}
