import { labelled } from "../forms/describe";
import { PERCENT } from "../forms/errorWords";
import { bound, EditedList } from "../parts/EditedList";
import { Field } from "../parts/Form";
import { NumberField, requiredNumber } from "../parts/NumberField";
import { t } from "../text/translate";
import { Editor } from "./Editor";

interface Shares {
  share: number;
  domains: { domain: string; share: number }[];
}

export function Sampling() {
  const shareField = (share: number, change: (fields: { share: number }) => void) => (
    <NumberField
      label={t("Sent whole (%)")}
      name="share"
      unit={PERCENT}
      {...requiredNumber(share, (typed) => change({ share: typed }))}
    />
  );
  return (
    <Editor<Shares>
      group="sampling"
      title={t("Sampling")}
      about={t("The share of trees that clients send whole. They count the rest themselves, so totals stay exact.")}
      describe={({ share, domains }) => [
        ...labelled([t("Sent whole (%)"), share, PERCENT]),
        ...domains.flatMap((one) => labelled([one.domain, one.share, PERCENT])),
      ]}
    >
      {({ share, domains }, change) => (
        <>
          <div class="edited-row">{shareField(share, change)}</div>
          <EditedList
            title={t("For single services")}
            name="domains"
            items={domains}
            blank={{ domain: "", share: 1 }}
            onChange={(changed) => change({ domains: changed })}
          >
            {(one, set) => (
              <>
                <Field label={t("Service")} name="domain" {...bound(one.domain, (domain) => set({ domain }))} />
                {shareField(one.share, set)}
              </>
            )}
          </EditedList>
        </>
      )}
    </Editor>
  );
}
