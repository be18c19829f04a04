import type { Slo, SloStatus } from "../api/alerts";
import { apiUrl, send } from "../api/http";
import { useCurrent } from "../api/useLoad";
import { Asking } from "../parts/Asking";
import { IncompleteMark } from "../parts/Caveats";
import { Empty, Loaded, Panel } from "../parts/Panel";
import { type Column, countColumn, Table } from "../parts/Table";
import { Clipped } from "../parts/Text";
import { linkTo } from "../state/place";
import { hasRole } from "../state/session";
import { formatMs, formatNumber, formatOrDash, formatShare, NO_VALUE } from "../text/numbers";
import { t } from "../text/translate";
import { Unjudged } from "./AlertLists";
import { EditSlo } from "./EditSlo";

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
  const remove = ({ slo, revision }: SloStatus) =>
    send("DELETE", apiUrl(`slos/${encodeURIComponent(slo.name)}`, { revision })).then(load.reload);
  const actions: Column<SloStatus> = {
    id: "actions",
    label: t("Actions"),
    kind: "fixed",
    cell: (status) => (
      <div key={status.slo.name} class="actions">
        <EditSlo status={status} onClosed={load.reload} />
        <Asking
          label={t("Remove")}
          question={t("Remove {name}?", { name: status.slo.name })}
          onAnswer={() => remove(status)}
        />
      </div>
    ),
  };
  return (
    <Panel
      title={t("SLOs")}
      about={t("Each is critical when an hour takes 2% of its budget, and a warning when six hours take 5%.")}
      actions={hasRole("editor") && <EditSlo onClosed={load.reload} />}
    >
      <Unjudged />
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
