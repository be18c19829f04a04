import type { LimitProposal, TimedCalls } from "../api/generated";
import { get } from "../api/http";
import { useLoad } from "../api/useLoad";
import { Field, Form, Select } from "../forms/Form";
import { formatCount } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { dimensionOf } from "../reports/api";
import { useReport } from "../reports/useReport";
import { param, updateParams } from "../state/route";
import { hasRole } from "../state/session";
import { Caveats } from "../ui/Caveats";
import { Loaded, Panel } from "../ui/Panel";
import { Notice, shortened } from "../ui/Text";
import { addLimits, type LoadedLimits, withinRule } from "./api";

export function ProposalPanel({ loaded }: { loaded: LoadedLimits }) {
  const [type, name] = [param("type"), param("name")];
  const chosen = type !== undefined && name !== undefined ? JSON.stringify([type, name]) : undefined;
  const busiest = useReport<TimedCalls>("transaction", { domain: loaded.service, by: "type,name", limit: 200 });
  const known =
    busiest.data?.rows
      .filter((row) => !row.overflow)
      .map((row) => JSON.stringify([dimensionOf(row, "type"), dimensionOf(row, "name")])) ?? [];
  const proposal = useLoad(chosen, 0, (signal) =>
    get<LimitProposal>("limits/proposal", { domain: loaded.service, type, name }, signal),
  );
  const choose = (value: string) => {
    const [type, name] = value ? (JSON.parse(value) as string[]) : [];
    updateParams({ type, name });
  };
  const save = (field: (name: string) => string) =>
    addLimits(loaded, [
      {
        name: field("name").trim(),
        kind: "rate",
        type,
        resource: name,
        limit: Number(field("limit")),
        shared: true,
        shadow: true,
      },
    ]).then(() => choose(""));
  const options = [...new Set(chosen ? [chosen, ...known] : known)]
    .toSorted()
    .map((value) => [value, shortened((JSON.parse(value) as string[]).join(" "), 80)] as const);
  return (
    <Panel
      title={t("Propose a limit")}
      about={t("Based on the traffic that the service handled well in the past week.")}
      actions={
        <Select
          bare
          label={t("Transaction to limit")}
          value={chosen ?? ""}
          onChange={choose}
          options={[["", t("Choose a transaction")], ...options]}
        />
      }
    >
      {chosen && (
        <Loaded load={proposal}>
          {({ perSecond, reasons, completeness }) => (
            <>
              <Caveats of={completeness} />
              {type !== "URL" && type !== "Service" && (
                <Notice tone="warn">
                  {t(
                    "This is not an incoming request. A rule applies to it only if it is a Dubbo call, or is guarded in code.",
                  )}
                </Notice>
              )}
              <div class="steps" key={chosen}>
                <h3>{t("{limit} calls per second, for the whole service", { limit: formatCount(perSecond) })}</h3>
                <ol class="reasons">
                  {reasons.map((reason) => (
                    <li>{reason}</li>
                  ))}
                </ol>
                {hasRole("editor") && (
                  <Form
                    layout="inline"
                    unsaved="typed"
                    submit={t("Try it in shadow mode")}
                    locate={withinRule}
                    onSubmit={save}
                  >
                    <Field
                      label={t("Name")}
                      name="name"
                      required
                      defaultValue={`${type} ${name}`
                        .replace(/[^\p{L}\p{N}._-]+/gu, " ")
                        .slice(0, 100)
                        .trim()}
                    />
                    <Field
                      label={t("Calls per second")}
                      name="limit"
                      type="number"
                      min={0}
                      required
                      defaultValue={String(perSecond)}
                    />
                  </Form>
                )}
              </div>
            </>
          )}
        </Loaded>
      )}
    </Panel>
  );
}
