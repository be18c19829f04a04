import type { Route, RouteList } from "../api/alerts";
import { apiUrl, get, send } from "../api/http";
import type { Senders } from "../api/senders";
import { useOnce } from "../api/useLoad";
import { DocumentForm } from "../forms/DocumentForm";
import { labelled } from "../forms/describe";
import { FieldGroup } from "../forms/fieldErrors";
import { trimmed } from "../forms/trimmed";
import { Check } from "../parts/Choices";
import { EditedList, optional } from "../parts/EditedList";
import { Field, Select } from "../parts/Form";
import { NumberField } from "../parts/NumberField";
import { Loaded, Panel } from "../parts/Panel";
import { hasRole } from "../state/session";
import { type Phrase, t, wordFor } from "../text/translate";
import { optionsOf } from "./ConditionFields";
import { SEVERITIES } from "./words";

const GROUPINGS: Record<string, Phrase> = { rule: "Rule", domain: "Service", all: "All", none: "No grouping" };

export function Routes() {
  const load = useOnce<RouteList>("routes");
  const known = useOnce<Senders>("senders").data?.senders.map(({ name }) => name) ?? [];
  const stored = ({ routes, revision }: RouteList) => ({ value: { routes }, revision });
  const newest = () => get<RouteList>("routes").then(stored);
  return (
    <Panel
      title={t("Who is told")}
      about={t("Every route that fits an alert applies. With no routes, every sender hears of every alert.")}
    >
      <Loaded load={load}>
        {(list) => (
          <fieldset class="padded" disabled={!hasRole("editor")}>
            <DocumentForm
              stored={stored(list)}
              load={newest}
              save={(value, { revision }) => send("PUT", apiUrl("routes", { revision }), trimmed(value)).then(newest)}
              describe={({ routes }) => routes.map(describeRoute)}
            >
              {({ routes }, change) => (
                <EditedList<Route>
                  title={t("Routes")}
                  name="routes"
                  items={routes}
                  blank={{ senders: known.slice(0, 1) }}
                  onChange={(changed) => change({ routes: changed })}
                >
                  {(route, set) => <RouteFields route={route} known={known} set={set} />}
                </EditedList>
              )}
            </DocumentForm>
          </fieldset>
        )}
      </Loaded>
    </Panel>
  );
}

function describeRoute(route: Route): string {
  return labelled(
    [t("Service"), route.domain ?? "*"],
    [t("Rule"), route.rule],
    [t("Least severity"), route.severity && wordFor(SEVERITIES, route.severity)],
    [t("Group by"), route.groupBy && wordFor(GROUPINGS, route.groupBy)],
    [t("Minutes between repeats"), route.repeatMinutes],
    [t("Senders"), route.senders.join(", ")],
  ).join(" · ");
}

function RouteFields({ route, known, set }: { route: Route; known: string[]; set(fields: Partial<Route>): void }) {
  return (
    <div class="condition edited-row">
      <Field
        label={t("Service")}
        name="domain"
        placeholder="*"
        {...optional(route.domain, (domain) => set({ domain }))}
      />
      <Field label={t("Rule")} name="rule" placeholder="*" {...optional(route.rule, (rule) => set({ rule }))} />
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
        name="repeatMinutes"
        whole
        placeholder="240"
        value={route.repeatMinutes}
        onChange={(repeatMinutes) => set({ repeatMinutes })}
      />
      <FieldGroup label={t("Senders")} name="senders">
        {[...new Set([...known, ...route.senders])].map((name) => (
          <Check
            label={name}
            checked={route.senders.includes(name)}
            onChange={(on) =>
              set({ senders: on ? [...route.senders, name] : route.senders.filter((one) => one !== name) })
            }
          />
        ))}
      </FieldGroup>
    </div>
  );
}
