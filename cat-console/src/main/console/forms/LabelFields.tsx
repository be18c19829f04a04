import type { ServiceLabels } from "../api/generated";
import { t } from "../i18n/translate";
import { Field, optionalText } from "./Form";

/** The optional environment and namespace of a rule, a route, an SLO or a limit. */
export function LabelFields({ of, set }: { of: ServiceLabels; set(fields: ServiceLabels): void }) {
  return (
    <>
      <Field
        label={t("Environment")}
        name="environment"
        placeholder={t("Any")}
        {...optionalText(of.environment, (environment) => set({ environment }))}
      />
      <Field
        label={t("Namespace")}
        name="namespace"
        placeholder={t("Any")}
        {...optionalText(of.namespace, (namespace) => set({ namespace }))}
      />
    </>
  );
}
