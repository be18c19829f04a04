import type { Sampling } from "../api/generated";
import { labelled } from "../forms/describe";
import { Field, requiredText } from "../forms/Form";
import { ListEditor } from "../forms/ListEditor";
import { NumberField, requiredNumber } from "../forms/NumberField";
import { PERCENT } from "../forms/units";
import { t } from "../i18n/translate";
import { SettingsEditor } from "./SettingsEditor";

export function SamplingTab() {
  const shareField = (share: number, change: (fields: { share: number }) => void) => (
    <NumberField
      label={t("Sample rate (%)")}
      name="share"
      unit={PERCENT}
      {...requiredNumber(share, (typed) => change({ share: typed }))}
    />
  );
  return (
    <SettingsEditor<Sampling>
      group="sampling"
      title={t("Sampling")}
      about={t(
        "The share of message trees that clients send in full. Clients aggregate the rest, so totals stay exact.",
      )}
      describe={({ share, domains }) => [
        ...labelled([t("Sample rate (%)"), share, PERCENT]),
        ...domains.flatMap((one) => labelled([one.domain, one.share, PERCENT])),
      ]}
    >
      {({ share, domains }, change) => (
        <>
          <div class="edited-row">{shareField(share, change)}</div>
          <ListEditor
            title={t("Per-service overrides")}
            name="domains"
            items={domains}
            blank={{ domain: "", share: 1 }}
            onChange={(changed) => change({ domains: changed })}
          >
            {(one, set) => (
              <>
                <Field label={t("Service")} name="domain" {...requiredText(one.domain, (domain) => set({ domain }))} />
                {shareField(one.share, set)}
              </>
            )}
          </ListEditor>
        </>
      )}
    </SettingsEditor>
  );
}
