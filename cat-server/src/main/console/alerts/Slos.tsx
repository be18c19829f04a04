import type { Slo, SloStatus } from "../api/alerts";
import { apiUrl, send } from "../api/http";
import { useCurrent } from "../api/useLoad";
import { Asking } from "../parts/Asking";
import { IncompleteMark } from "../parts/Caveats";
import { Field } from "../parts/Form";
import { Empty, Loaded, Panel } from "../parts/Panel";
import { type Column, countColumn, Table } from "../parts/Table";
import { Clipped } from "../parts/Text";
import { linkTo } from "../state/place";
import { hasRole } from "../state/session";
import { formatMs, formatNumber, formatOrDash, formatShare, NO_VALUE } from "../text/numbers";
import { t } from "../text/translate";

export function Slos() {
  const load = useCurrent<{ slos: SloStatus[] }>("slos");
  const columns: Column<SloStatus>[] = [
    {
      id: "name",
      label: t("Name"),
      kind: "text",
      value: ({ slo }) => slo.name,
      cell: ({ slo }) => (
        <div class="subject">
          <Clipped
            text={slo.name}
            href={linkTo("transactions", { service: slo.domain, type: slo.type, name: slo.transaction })}
          />
          <small>
            <Clipped text={[slo.domain, slo.transaction ?? slo.type, promiseOf(slo)].filter(Boolean).join(" · ")} />
          </small>
        </div>
      ),
    },
    { ...countColumn<SloStatus>("count", t("Calls"), ({ count }) => count), minor: true },
    { ...countColumn<SloStatus>("bad", t("Bad calls"), ({ bad }) => bad), minor: true },
    {
      id: "left",
      label: t("Budget left"),
      kind: "number",
      value: ({ budgetLeft }) => budgetLeft,
      cell: (status) => <Budget status={status} />,
    },
    {
      id: "burn",
      label: t("Burn rate, last hour"),
      kind: "number",
      value: ({ burnRate }) => burnRate,
      cell: ({ burnRate }) => formatOrDash(burnRate, (rate) => `×${formatNumber(rate)}`),
    },
  ];
  const actions: Column<SloStatus> = {
    id: "actions",
    label: t("Actions"),
    kind: "fixed",
    cell: ({ slo }) => (
      <div key={slo.name} class="actions">
        <EditSlo slo={slo} onSaved={load.reload} />
        <Asking
          label={t("Remove")}
          question={t("Remove {name}?", { name: slo.name })}
          onAnswer={() => send("DELETE", urlOf(slo.name)).then(load.reload)}
        />
      </div>
    ),
  };
  return (
    <Panel
      title={t("SLOs")}
      about={t("Each is critical when an hour takes 2% of its budget, and a warning when six hours take 5%.")}
      actions={hasRole("editor") && <EditSlo onSaved={load.reload} />}
    >
      <Loaded load={load}>
        {({ slos }) =>
          slos.length > 0 ? (
            <Table label={t("SLOs")} rows={slos} columns={hasRole("editor") ? [...columns, actions] : columns} />
          ) : (
            <Empty icon="bell" title={t("None on record")} />
          )
        }
      </Loaded>
    </Panel>
  );
}

function urlOf(name: string): string {
  return apiUrl(`slos/${encodeURIComponent(name)}`);
}

function promiseOf({ percent, slowMs, days = 30 }: Slo): string {
  return slowMs === undefined
    ? t("{percent}% succeed, over {days} days", { percent, days })
    : t("{percent}% under {limit}, over {days} days", { percent, days, limit: formatMs(slowMs) });
}

function Budget({ status: { budgetLeft, completeness } }: { status: SloStatus }) {
  if (budgetLeft === null) {
    return <>{NO_VALUE}</>;
  }
  return (
    <div class="with-trend">
      <span class="meter minor">{budgetLeft > 0 && <i style={{ width: `${100 * budgetLeft}%` }} />}</span>
      <IncompleteMark of={completeness} />
      <span class={budgetLeft < 0 ? "value bad" : "value"}>
        {budgetLeft < 0 ? `−${formatShare(-budgetLeft)}` : formatShare(budgetLeft)}
      </span>
    </div>
  );
}

function EditSlo({ slo, onSaved }: { slo?: Slo; onSaved(): void }) {
  const save = (field: (name: string) => string) => {
    const text = (name: string) => field(name).trim() || undefined;
    const number = (name: string) => (field(name) ? Number(field(name)) : undefined);
    const body = {
      ...slo,
      name: text("name"),
      domain: text("domain"),
      type: text("type"),
      transaction: text("transaction"),
      percent: number("percent"),
      slowMs: number("slowMs"),
      days: number("days"),
    };
    return send("PUT", slo ? urlOf(slo.name) : `${urlOf(field("name"))}?new=true`, body).then(onSaved);
  };
  return (
    <Asking
      primary={!slo}
      label={t(slo ? "Edit" : "Add an SLO")}
      submit={t("Save")}
      question={slo?.name ?? t("Add an SLO")}
      onAnswer={save}
    >
      <Field label={t("Name")} name="name" required defaultValue={slo?.name} />
      <Field label={t("Service")} name="domain" required defaultValue={slo?.domain} />
      <Field label={t("Type")} name="type" hint={t("Empty for all its requests.")} defaultValue={slo?.type} />
      <Field label={t("Transaction")} name="transaction" defaultValue={slo?.transaction} />
      <Field
        label={t("Good calls (%)")}
        name="percent"
        type="number"
        step="any"
        required
        defaultValue={String(slo?.percent ?? 99.9)}
      />
      <Field
        label={t("Slow from (ms)")}
        name="slowMs"
        type="number"
        step="any"
        hint={t("Empty to count failures instead.")}
        defaultValue={slo?.slowMs?.toString()}
      />
      <Field label={t("Days")} name="days" type="number" min={7} max={90} defaultValue={String(slo?.days ?? 30)} />
    </Asking>
  );
}
