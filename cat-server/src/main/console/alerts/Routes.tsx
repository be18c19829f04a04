import { useState } from "preact/hooks";
import type { Route, Senders } from "../api/alerts";
import { apiUrl, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { Check } from "../parts/Choices";
import { EditedList, optional } from "../parts/EditedList";
import { Field, Form, Select } from "../parts/Form";
import { NumberField } from "../parts/NumberField";
import { Loaded, Panel } from "../parts/Panel";
import { hasRole } from "../state/session";
import { type Phrase, t } from "../text/translate";
import { optionsOf } from "./ConditionFields";
import { SEVERITIES } from "./words";

const GROUPINGS: Record<string, Phrase> = { rule: "Rule", domain: "Service", all: "All", none: "No grouping" };

export function Routes() {
  const load = useOnce<{ routes: Route[] }>("routes");
  const known = useOnce<Senders>("senders").data?.senders.map(({ name }) => name) ?? [];
  const [edited, setEdited] = useState<Route[]>();
  return (
    <Panel
      title={t("Who is told")}
      about={t("Every route that fits an alert applies. With no routes, every sender hears of every alert.")}
    >
      <Loaded load={load}>
        {({ routes }) => (
          <fieldset class="padded" disabled={!hasRole("editor")}>
            <Form
              layout="stacked"
              submit={t("Save")}
              onSubmit={() => send("PUT", apiUrl("routes"), { routes: edited ?? routes }).then(() => t("Saved."))}
            >
              <EditedList
                title={t("Routes")}
                items={edited ?? routes}
                blank={{ senders: known.slice(0, 1) }}
                onChange={setEdited}
              >
                {(route, set) => (
                  <div class="condition edited-row">
                    <Field
                      label={t("Service")}
                      placeholder="*"
                      {...optional(route.domain, (domain) => set({ domain }))}
                    />
                    <Field label={t("Rule")} placeholder="*" {...optional(route.rule, (rule) => set({ rule }))} />
                    <Select
                      label={t("Least severity")}
                      value={route.severity ?? "warning"}
                      options={optionsOf(SEVERITIES)}
                      onChange={(severity) => set({ severity })}
                    />
                    <Select
                      label={t("Group by")}
                      value={route.groupBy ?? "rule"}
                      options={optionsOf(GROUPINGS)}
                      onChange={(groupBy) => set({ groupBy })}
                    />
                    <NumberField
                      label={t("Minutes between repeats")}
                      placeholder="240"
                      value={route.repeatMinutes}
                      onChange={(repeatMinutes) => set({ repeatMinutes })}
                    />
                    {[...new Set([...known, ...route.senders])].map((name) => (
                      <Check
                        label={name}
                        checked={route.senders.includes(name)}
                        onChange={(on) =>
                          set({ senders: on ? [...route.senders, name] : route.senders.filter((one) => one !== name) })
                        }
                      />
                    ))}
                  </div>
                )}
              </EditedList>
            </Form>
          </fieldset>
        )}
      </Loaded>
    </Panel>
  );
}
