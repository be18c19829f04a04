import type { Answers, Route } from "../api/generated";
import { apiUrl, get, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { DocumentForm } from "../forms/DocumentForm";
import { labelled } from "../forms/describe";
import { Checkbox, Field, optionalText, Select } from "../forms/Form";
import { FieldGroup } from "../forms/fieldErrors";
import { LabelFields } from "../forms/LabelFields";
import { ListEditor } from "../forms/ListEditor";
import { NumberField } from "../forms/NumberField";
import { trimmed } from "../forms/pastedText";
import { labelFor, optionsOf, type Phrase, t } from "../i18n/translate";
import { hasRole } from "../state/session";
import { Loaded, Panel } from "../ui/Panel";
import { SEVERITIES } from "./labels";

const GROUPINGS: Record<NonNullable<Route["groupBy"]>, Phrase> = {
  rule: "Rule",
  domain: "Service",
  all: "All",
  none: "No grouping",
};

export function RoutesTab() {
  const load = useOnce<Answers["routes"]>("routes");
  const known = useOnce<Answers["listSenders"]>("senders").data?.senders.map(({ name }) => name) ?? [];
  const stored = ({ routes, revision }: Answers["routes"]) => ({ value: { routes }, revision });
  const newest = () => get<Answers["routes"]>("routes").then(stored);
  return (
    <Panel
      title={t("Notification routes")}
      about={t("Every route that matches an alert applies. With no routes, every alert goes to every sender.")}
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
                <ListEditor<Route>
                  title={t("Routes")}
                  name="routes"
                  items={routes}
                  blank={{ senders: known.slice(0, 1) }}
                  onChange={(changed) => change({ routes: changed })}
                >
                  {(route, set) => <RouteFields route={route} known={known} set={set} />}
                </ListEditor>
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
    [t("Environment"), route.environment],
    [t("Namespace"), route.namespace],
    [t("Rule"), route.rule],
    [t("Minimum severity"), route.severity && labelFor(SEVERITIES, route.severity)],
    [t("Group by"), route.groupBy && labelFor(GROUPINGS, route.groupBy)],
    [t("Repeat interval (minutes)"), route.repeatMinutes],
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
        {...optionalText(route.domain, (domain) => set({ domain }))}
      />
      <LabelFields of={route} set={set} />
      <Field label={t("Rule")} name="rule" placeholder="*" {...optionalText(route.rule, (rule) => set({ rule }))} />
      <Select
        label={t("Minimum severity")}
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
        label={t("Repeat interval (minutes)")}
        name="repeatMinutes"
        whole
        placeholder="240"
        value={route.repeatMinutes}
        onChange={(repeatMinutes) => set({ repeatMinutes })}
      />
      <FieldGroup label={t("Senders")} name="senders">
        {[...new Set([...known, ...route.senders])].map((name) => (
          <Checkbox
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
