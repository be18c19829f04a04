import type { Alert, Answers, NewSilence, Silence } from "../api/generated";
import { apiUrl, send } from "../api/http";
import { useCurrent } from "../api/useLoad";
import { ActionDialog } from "../forms/ActionDialog";
import { Field } from "../forms/Form";
import { COMMAS } from "../forms/pastedText";
import { formatRange, toLocalInput } from "../i18n/times";
import { t } from "../i18n/translate";
import { tick } from "../state/clock";
import { HOUR } from "../state/range";
import { hasRole } from "../state/session";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import { scopeOf } from "./labels";

export function SilencesTab() {
  const load = useCurrent<Answers["silences"]>("silences");
  const columns: Column<Silence>[] = [
    textColumn("rule", t("Rule"), ({ rule }) => rule),
    textColumn("where", t("Scope"), (silence) => scopeOf(silence) || t("This server")),
    { id: "time", label: t("Time"), kind: "fixed", value: ({ to }) => to, cell: formatRange },
    {
      ...textColumn<Silence>("why", t("Reason"), ({ createdBy, comment }) =>
        [createdBy, comment].filter(Boolean).join(": "),
      ),
      minor: true,
    },
  ];
  const actions: Column<Silence> = {
    id: "actions",
    label: t("Actions"),
    kind: "fixed",
    cell: ({ id, rule }) => (
      <ActionDialog
        key={id}
        label={t("Remove")}
        title={t("Remove {name}?", { name: rule })}
        onSubmit={() => send("DELETE", apiUrl(`silences/${id}`)).then(load.reload)}
      />
    ),
  };
  return (
    <Panel
      title={t("Silences")}
      about={t("A silenced alert is still evaluated and listed, but not sent.")}
      actions={hasRole("editor") && <AddSilence onAdded={load.reload} />}
    >
      <Loaded load={load}>
        {({ silences }) =>
          silences.length > 0 ? (
            <Table
              label={t("Silences")}
              rows={silences}
              columns={hasRole("editor") ? [...columns, actions] : columns}
            />
          ) : (
            <Empty icon="bell" title={t("None")} />
          )
        }
      </Loaded>
    </Panel>
  );
}

export function AddSilence({ of, onAdded }: { of?: Alert; onAdded(): void }) {
  const literally = (text: string) => text.replaceAll("*", "\\*");
  const asOneItem = (text: string) => literally(text).replace(COMMAS, "\\$&");
  const add = (field: (name: string) => string) => {
    const [from, to] = [new Date(field("from")).getTime(), new Date(field("to")).getTime()];
    const scope = of
      ? {
          rule: asOneItem(of.rule),
          domain: asOneItem(of.domain),
          labels: Object.fromEntries(Object.entries(of.labels).map(([name, value]) => [name, literally(value)])),
        }
      : { rule: field("rule").trim() || "*", domain: field("domain").trim() || "*" };
    return send("POST", apiUrl("silences"), {
      ...scope,
      from,
      to,
      comment: field("comment"),
    } satisfies NewSilence).then(onAdded);
  };
  return (
    <ActionDialog primary={!of} label={t("Add a silence")} title={t("Add a silence")} onSubmit={add}>
      {!of && <Field label={t("Rule")} name="rule" placeholder="*" />}
      {!of && <Field label={t("Service")} name="domain" placeholder="*" />}
      <Field label={t("From")} name="from" type="datetime-local" required defaultValue={toLocalInput(tick.value.now)} />
      <Field
        label={t("To")}
        name="to"
        type="datetime-local"
        required
        defaultValue={toLocalInput(tick.value.now + 2 * HOUR)}
      />
      <Field label={t("Reason")} name="comment" />
    </ActionDialog>
  );
}
