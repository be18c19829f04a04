import type { Slo, SloStatus } from "../api/alerts";
import { get } from "../api/http";
import { DocumentDialog } from "../forms/DocumentDialog";
import { labelled } from "../forms/describe";
import { MILLISECONDS, PERCENT_AS_IS } from "../forms/errorWords";
import { trimmed } from "../forms/trimmed";
import type { Stored } from "../forms/useDraft";
import { bound, optional } from "../parts/EditedList";
import { Field } from "../parts/Form";
import { NumberField, requiredNumber } from "../parts/NumberField";
import { t } from "../text/translate";
import { saveNamed } from "./saveNamed";

const BLANK: Slo = { name: "", domain: "", percent: 99.9, days: 30 };

export function EditSlo({ status, onClosed }: { status?: SloStatus; onClosed(): void }) {
  return (
    <DocumentDialog<Stored<Slo>>
      primary={!status}
      label={t(status ? "Edit" : "Add an SLO")}
      title={status?.slo.name ?? t("Add an SLO")}
      onClosed={onClosed}
      stored={{ value: status?.slo ?? BLANK, revision: status?.revision }}
      load={({ value }) => loadSlo(value.name)}
      save={(slo, base) => saveNamed("slos", trimmed(slo), base, loadSlo)}
      describe={(slo) =>
        labelled(
          [t("Name"), slo.name],
          [t("Description"), slo.description],
          [t("Service"), slo.domain],
          [t("Type"), slo.type],
          [t("Transaction"), slo.transaction],
          [t("Good calls (%)"), slo.percent, PERCENT_AS_IS],
          [t("Slow from (ms)"), slo.slowMs, MILLISECONDS],
          [t("Days"), slo.days ?? 30],
        )
      }
      // Its type is that of its calls, and gives no other field another meaning.
      kindOf={() => "slo"}
    >
      {(slo, set) => (
        <div class="paired">
          <Field label={t("Name")} name="name" {...bound(slo.name, (name) => set({ name }))} />
          <Field label={t("Service")} name="domain" {...bound(slo.domain, (domain) => set({ domain }))} />
          <Field
            label={t("Type")}
            name="type"
            hint={t("Empty for all its requests.")}
            {...optional(slo.type, (type) => set({ type }))}
          />
          <Field
            label={t("Transaction")}
            name="transaction"
            {...optional(slo.transaction, (transaction) => set({ transaction }))}
          />
          <NumberField
            label={t("Good calls (%)")}
            name="percent"
            unit={PERCENT_AS_IS}
            {...requiredNumber(slo.percent, (percent) => set({ percent }))}
          />
          <NumberField
            label={t("Slow from (ms)")}
            name="slowMs"
            unit={MILLISECONDS}
            hint={t("Empty to count failures instead.")}
            value={slo.slowMs}
            onChange={(slowMs) => set({ slowMs })}
          />
          <NumberField
            label={t("Days")}
            name="days"
            whole
            placeholder="30"
            value={slo.days}
            onChange={(days) => set({ days })}
          />
        </div>
      )}
    </DocumentDialog>
  );
}

async function loadSlo(name: string): Promise<Stored<Slo> | undefined> {
  const found = (await get<{ slos: SloStatus[] }>("slos")).slos.find(({ slo }) => slo.name === name);
  return found && { value: found.slo, revision: found.revision };
}
