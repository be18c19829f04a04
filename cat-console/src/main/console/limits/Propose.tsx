import { get } from "../api/http";
import { addLimits, type Editing, type Proposal, withinRule } from "../api/limits";
import { dimensionOf, type TimedCalls } from "../api/reports";
import { useLoad, useReport } from "../api/useLoad";
import { Caveats, Notice } from "../parts/Caveats";
import { Field, Form, Select } from "../parts/Form";
import { Loaded, Panel } from "../parts/Panel";
import { shortened } from "../parts/Text";
import { adjust, param } from "../state/place";
import { hasRole } from "../state/session";
import { formatCount } from "../text/numbers";
import { t } from "../text/translate";

export function Propose({ editing }: { editing: Editing }) {
  const [type, name] = [param("type"), param("name")];
  const chosen = type !== undefined && name !== undefined ? JSON.stringify([type, name]) : undefined;
  const busiest = useReport<TimedCalls>("transaction", { domain: editing.service, by: "type,name", limit: 200 });
  const known =
    busiest.data?.rows
      .filter((row) => !row.overflow)
      .map((row) => JSON.stringify([dimensionOf(row, "type"), dimensionOf(row, "name")])) ?? [];
  const proposal = useLoad(chosen, 0, (signal) =>
    get<Proposal>("limits/proposal", { domain: editing.service, type, name }, signal),
  );
  const choose = (value: string) => {
    const [type, name] = value ? (JSON.parse(value) as string[]) : [];
    adjust({ type, name });
  };
  const save = (field: (name: string) => string) =>
    addLimits(editing, [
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
      about={t("From what the service has handled well in the past week.")}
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
                  {t("This is no incoming request. A rule holds for it only if it is a Dubbo call, or code guards it.")}
                </Notice>
              )}
              <div class="steps" key={chosen}>
                <h3>{t("{limit} calls a second, for the whole service", { limit: formatCount(perSecond) })}</h3>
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
