import type { Alert, Silence } from "../api/alerts";
import { apiUrl, send } from "../api/http";
import { useCurrent } from "../api/useLoad";
import { Asking } from "../parts/Asking";
import { Field } from "../parts/Form";
import { Empty, Loaded, Panel } from "../parts/Panel";
import { type Column, Table, textColumn } from "../parts/Table";
import { tick } from "../state/clock";
import { HOUR } from "../state/range";
import { hasRole } from "../state/session";
import { formatRange, toLocalInput } from "../text/times";
import { t } from "../text/translate";
import { whereOf } from "./words";

export function Silences() {
  const load = useCurrent<{ silences: Silence[] }>("silences");
  const columns: Column<Silence>[] = [
    textColumn("rule", t("Rule"), ({ rule }) => rule),
    textColumn("where", t("Where"), (silence) => whereOf(silence) || t("This server")),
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
      <Asking
        key={id}
        label={t("Remove")}
        question={t("Remove {name}?", { name: rule })}
        onAnswer={() => send("DELETE", apiUrl(`silences/${id}`)).then(load.reload)}
      />
    ),
  };
  return (
    <Panel
      title={t("Silences")}
      about={t("A silenced alert is still judged and listed, but not sent.")}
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
            <Empty icon="bell" title={t("None on record")} />
          )
        }
      </Loaded>
    </Panel>
  );
}

export function AddSilence({ of, onAdded }: { of?: Alert; onAdded(): void }) {
  const literally = (text: string) => text.replaceAll("*", "\\*");
  const asOneItem = (text: string) => literally(text).replace(/[,，、;；]/g, "\\$&");
  const add = (field: (name: string) => string) => {
    const [from, to] = ["from", "to"].map((name) => new Date(field(name)).getTime());
    const scope = of
      ? {
          rule: asOneItem(of.rule),
          domain: asOneItem(of.domain),
          labels: Object.fromEntries(Object.entries(of.labels).map(([name, value]) => [name, literally(value)])),
        }
      : { rule: field("rule").trim() || "*", domain: field("domain").trim() || "*" };
    return send("POST", apiUrl("silences"), { ...scope, from, to, comment: field("comment") }).then(onAdded);
  };
  return (
    <Asking primary={!of} label={t("Add a silence")} question={t("Add a silence")} onAnswer={add}>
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
    </Asking>
  );
}
