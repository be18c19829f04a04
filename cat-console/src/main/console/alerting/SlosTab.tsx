import type { Answers, Slo, SloStatus } from "../api/generated";
import { apiUrl, send } from "../api/http";
import { useCurrent } from "../api/useLoad";
import { PinButton } from "../dashboards/PinButton";
import { ActionDialog } from "../forms/ActionDialog";
import { formatMs, formatNumber, formatOrDash, formatShare, NO_VALUE } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { chosenEnvironment, linkTo, param } from "../state/route";
import { environmentOf, serviceParams } from "../state/services";
import { hasRole } from "../state/session";
import { IncompleteMark } from "../ui/Caveats";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, countColumn, Table } from "../ui/Table";
import { Clipped } from "../ui/Text";
import { EvaluationStatus } from "./AlertLists";
import { SloEditor } from "./SloEditor";

export function SlosTab() {
  const load = useCurrent<Answers["slos"]>("slos");
  const remove = ({ slo, revision }: SloStatus) =>
    send("DELETE", apiUrl(`slos/${encodeURIComponent(slo.name)}`, { revision })).then(load.reload);
  const actions: Column<SloStatus> = {
    id: "actions",
    label: t("Actions"),
    kind: "fixed",
    cell: (status) => (
      <div key={status.slo.name} class="actions">
        <SloEditor status={status} onClosed={load.reload} />
        <ActionDialog
          label={t("Remove")}
          title={t("Remove {name}?", { name: status.slo.name })}
          onSubmit={() => remove(status)}
        />
      </div>
    ),
  };
  return (
    <Panel
      title={t("SLOs")}
      about={t(
        "An SLO fires as critical when 2% of its error budget burns in an hour, and as a warning when 5% burns in six hours.",
      )}
      actions={
        hasRole("editor") && (
          <>
            <SloEditor onClosed={load.reload} />
            <PinButton page="slos" panel="table" service={undefined} params={{ sort: param("sort") }} />
          </>
        )
      }
    >
      <EvaluationStatus />
      <Loaded load={load}>
        {({ slos }) =>
          slos.length > 0 ? (
            <Table label={t("SLOs")} rows={slos} columns={hasRole("editor") ? [...columns(), actions] : columns()} />
          ) : (
            <Empty icon="bell" title={t("None")} />
          )
        }
      </Loaded>
    </Panel>
  );
}

/** The table by itself, for a dashboard. Without a service, it has all SLOs. */
export function SloPanel({ service }: { service: string | undefined }) {
  const chosen = chosenEnvironment();
  // An SLO that does not apply in the chosen environment comes with the figures of another.
  const isOfTheService = (status: SloStatus) =>
    [status.slo.domain, status.domain].includes(service) && (!chosen || environmentOf(status) === chosen);
  return (
    <Loaded load={useCurrent<Answers["slos"]>("slos")}>
      {({ slos }) => {
        const rows = service ? slos.filter(isOfTheService) : slos;
        return rows.length > 0 ? (
          <Table label={t("SLOs")} rows={rows} columns={columns()} />
        ) : (
          <Empty icon="bell" title={t("None")} />
        );
      }}
    </Loaded>
  );
}

function columns(): Column<SloStatus>[] {
  return [
    {
      id: "name",
      label: t("Name"),
      kind: "text",
      value: ({ slo }) => slo.name,
      cell: ({ slo, environment, namespace }) => (
        <div class="subject">
          <Clipped
            text={slo.name}
            href={linkTo("transactions", {
              ...serviceParams({ domain: slo.domain, environment, namespace }),
              type: slo.type,
              ...rowOf(slo),
            })}
          />
          <small>
            <Clipped
              text={[
                slo.domain,
                environment,
                namespace,
                slo.httpMethod,
                slo.transaction ?? slo.type,
                slo.httpStatus,
                objectiveOf(slo),
              ]
                .filter(Boolean)
                .join(" · ")}
            />
          </small>
        </div>
      ),
    },
    { ...countColumn<SloStatus>("count", t("Calls"), ({ count }) => count), minor: true },
    { ...countColumn<SloStatus>("bad", t("Bad calls"), ({ bad }) => bad), minor: true },
    {
      id: "left",
      label: t("Error budget left"),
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
}

/** `POST /pay` is the row `/pay` with that method. */
function rowOf({ transaction, httpMethod }: Slo): { name?: string; httpMethod?: string } {
  const [, method, path] = /^([A-Z]+) (\/.*)$/.exec(transaction ?? "") ?? [];
  return { name: path ?? transaction, httpMethod: method ?? httpMethod?.toUpperCase() };
}

function objectiveOf({ percent, slowMs, days = 30 }: Slo): string {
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
