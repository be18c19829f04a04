import { useCurrent } from "../api/useLoad";
import { Empty, Loaded, Panel } from "../parts/Panel";
import { type Column, Filter, Table, textColumn } from "../parts/Table";
import { linkHere, param } from "../state/place";
import { formatTime } from "../text/times";
import { t } from "../text/translate";

interface Entry {
  time: number;
  actor: string;
  address: string;
  action: string;
  target: string;
  detail: string;
}

export function Audit() {
  const load = useCurrent<{ entries: Entry[]; next: string | null }>("audit", { next: param("next"), limit: 500 });
  const columns: Column<Entry>[] = [
    {
      id: "time",
      label: t("Time"),
      kind: "fixed",
      value: ({ time }) => time,
      cell: ({ time }) => formatTime(time, "second"),
    },
    textColumn("actor", t("Who"), ({ actor }) => actor),
    { id: "action", label: t("Action"), kind: "fixed", value: ({ action }) => action },
    textColumn("what", t("Details"), ({ target, detail }) => [target, detail].filter(Boolean).join(": ") || "–"),
    { id: "address", label: t("Address"), kind: "fixed", minor: true, value: ({ address }) => address },
  ];
  return (
    <Panel
      title={t("Audit log")}
      about={t("Sign-ins, and every change to users, tokens and settings.")}
      actions={
        <>
          <Filter />
          {load.data?.next && (
            <a class="button" href={linkHere({ next: load.data.next, page: undefined })}>
              {t("Earlier entries")}
            </a>
          )}
        </>
      }
    >
      <Loaded load={load}>
        {({ entries }) =>
          entries.length > 0 ? (
            <Table label={t("Audit log")} rows={entries} columns={columns} />
          ) : (
            <Empty title={t("None on record")} />
          )
        }
      </Loaded>
    </Panel>
  );
}
