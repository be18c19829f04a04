import type { Answers, Slo, SloStatus } from "../api/generated";
import { get } from "../api/http";
import { DocumentDialog } from "../forms/DocumentDialog";
import { labelled } from "../forms/describe";
import { Field, optionalText, requiredText } from "../forms/Form";
import { LabelFields } from "../forms/LabelFields";
import { NumberField, requiredNumber } from "../forms/NumberField";
import { trimmed } from "../forms/pastedText";
import { MILLISECONDS, PERCENT_AS_IS } from "../forms/units";
import type { Stored } from "../forms/useDraft";
import { t } from "../i18n/translate";
import { saveNamed } from "./api";
import { CoverageNotice } from "./CoverageNotice";

const BLANK: Slo = { name: "", domain: "", percent: 99.9, days: 30 };

export function SloEditor({ status, onClosed }: { status?: SloStatus; onClosed(): void }) {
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
          [t("Environment"), slo.environment],
          [t("Namespace"), slo.namespace],
          [t("Type"), slo.type],
          [t("Transaction"), slo.transaction],
          [t("HTTP method"), slo.httpMethod],
          [t("HTTP status"), slo.httpStatus],
          [t("Target (%)"), slo.percent, PERCENT_AS_IS],
          [t("Slow threshold (ms)"), slo.slowMs, MILLISECONDS],
          [t("Days"), slo.days ?? 30],
        )
      }
      // An SLO's `type` is a transaction type, so a merge must not treat it as the document's kind.
      kindOf={() => "slo"}
    >
      {(slo, set) => (
        <>
          <div class="paired">
            <Field label={t("Name")} name="name" {...requiredText(slo.name, (name) => set({ name }))} />
            <Field label={t("Service")} name="domain" {...requiredText(slo.domain, (domain) => set({ domain }))} />
            <LabelFields of={slo} set={set} />
            <Field
              label={t("Type")}
              name="type"
              hint={t("Leave empty for all the service's requests.")}
              {...optionalText(slo.type, (type) => set({ type }))}
            />
            <Field
              label={t("Transaction")}
              name="transaction"
              {...optionalText(slo.transaction, (transaction) => set({ transaction }))}
            />
            <Field
              label={t("HTTP method")}
              name="httpMethod"
              {...optionalText(slo.httpMethod, (httpMethod) => set({ httpMethod }))}
            />
            <Field
              label={t("HTTP status")}
              name="httpStatus"
              placeholder="*"
              {...optionalText(slo.httpStatus, (httpStatus) => set({ httpStatus }))}
            />
            <NumberField
              label={t("Target (%)")}
              name="percent"
              unit={PERCENT_AS_IS}
              {...requiredNumber(slo.percent, (percent) => set({ percent }))}
            />
            <NumberField
              label={t("Slow threshold (ms)")}
              name="slowMs"
              unit={MILLISECONDS}
              hint={t("Leave empty to count failures instead.")}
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
          <CoverageNotice
            of={{
              ...slo,
              source: "transaction",
              where: {
                type: slo.type ?? "",
                name: slo.transaction ?? "",
                httpMethod: slo.httpMethod ?? "",
                httpStatus: slo.httpStatus ?? "",
              },
            }}
          />
        </>
      )}
    </DocumentDialog>
  );
}

async function loadSlo(name: string): Promise<Stored<Slo> | undefined> {
  const found = (await get<Answers["slos"]>("slos")).slos.find(({ slo }) => slo.name === name);
  return found && { value: found.slo, revision: found.revision };
}
