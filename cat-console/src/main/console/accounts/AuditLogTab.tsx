import type { AuditEntry, AuditPage } from "../api/generated";
import { get } from "../api/http";
import { useLoad } from "../api/useLoad";
import { formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { tick } from "../state/clock";
import { linkHere, param, queryString } from "../state/route";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Filter, Table } from "../ui/Table";
import { Clipped } from "../ui/Text";

const ENTRIES_ON_A_PAGE = 50;
const TYPING_PAUSE_MS = 200;

/** The server filters and pages. The columns do not sort, as that would order only one page. */
export function AuditLogTab() {
  const params = { filter: param("filter"), next: param("page"), limit: ENTRIES_ON_A_PAGE };
  const load = useLoad(queryString(params), tick.value.now, async (signal) => {
    // Each request reads the whole log, so requests are debounced while the user types.
    await new Promise((resolve) => setTimeout(resolve, params.filter ? TYPING_PAUSE_MS : 0));
    return get<AuditPage>("audit", params, signal);
  });
  const columns: Column<AuditEntry>[] = [
    { id: "time", label: t("Time"), kind: "fixed", cell: ({ time }) => formatTime(time, "second") },
    { id: "actor", label: t("User"), kind: "text", cell: ({ actor }) => <Clipped text={actor} /> },
    { id: "action", label: t("Action"), kind: "fixed", minor: true, cell: ({ action }) => action },
    {
      id: "what",
      label: t("Details"),
      kind: "text",
      cell: ({ action, target, detail }) => (
        <span class="unclipped">
          <div class="narrow-only">{action}</div>
          {[target, detail].filter(Boolean).join(": ") || "–"}
        </span>
      ),
    },
    { id: "address", label: t("Address"), kind: "fixed", minor: true, cell: ({ address }) => address },
  ];
  return (
    <Panel title={t("Audit log")} about={t("Sign-ins, and every change that somebody made.")} actions={<Filter />}>
      <Loaded load={load}>
        {({ entries, next }) => (
          <>
            {entries.length > 0 ? (
              <Table label={t("Audit log")} scope="log" rows={entries} columns={columns} />
            ) : (
              <Empty title={t(params.filter ? "Nothing matches the filter" : "None")} />
            )}
            {(params.next || next) && (
              <div class="pager actions">
                {params.next && (
                  <a class="button" href={linkHere({ page: undefined })}>
                    {t("Newest entries")}
                  </a>
                )}
                {next && (
                  <a class="button" href={linkHere({ page: next })}>
                    {t("Earlier entries")}
                  </a>
                )}
              </div>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
