import { send } from "../api/http";
import { reachedUrl, type Sender, type Senders, senderUrl } from "../api/senders";
import { useCurrent } from "../api/useLoad";
import { Asking } from "../parts/Asking";
import { Outcome, useAction } from "../parts/Form";
import { Empty, Loaded, Panel } from "../parts/Panel";
import { type Column, countColumn, Table } from "../parts/Table";
import { Badge, Clipped } from "../parts/Text";
import { hasRole } from "../state/session";
import { t } from "../text/translate";
import { SenderEditor } from "./SenderEditor";

export function SenderList() {
  const load = useCurrent<Senders>("senders");
  const testing = useAction();
  const types = load.data?.types ?? [];
  const test = ({ name }: Sender) =>
    testing.run(async () => {
      const { delivered, detail } = await send<{ delivered: boolean; detail: string }>(
        "POST",
        `${senderUrl(name)}/test`,
        { consoleUrl: reachedUrl() },
      );
      load.reload();
      if (!delivered) {
        throw new Error(`${name}: ${detail}`);
      }
      return t("{name} took the test message.", { name });
    });
  const columns: Column<Sender>[] = [
    {
      id: "name",
      label: t("Name"),
      kind: "text",
      value: ({ name }) => name,
      cell: ({ name, type, problem }) => (
        <div class="subject">
          <Clipped text={name} />
          <small>
            {problem && <Badge tone="bad">{t("Failed")}</Badge>}
            <Clipped text={[type, problem].filter(Boolean).join(" · ")} />
          </small>
        </div>
      ),
    },
    countColumn("waiting", t("Waiting"), ({ waiting }) => waiting),
    { ...countColumn<Sender>("delivered", t("Delivered"), ({ delivered }) => delivered), minor: true },
    { ...countColumn<Sender>("failed", t("Failed"), ({ failed }) => failed), minor: true },
    { ...countColumn<Sender>("dropped", t("Dropped"), ({ dropped }) => dropped), minor: true },
  ];
  const actions: Column<Sender> = {
    id: "actions",
    label: t("Actions"),
    kind: "fixed",
    cell: (sender) => (
      <div key={sender.name} class="actions">
        <button type="button" class="button" aria-disabled={testing.busy} onClick={() => test(sender)}>
          {t("Send a test")}
        </button>
        {hasRole("admin") && (
          <>
            <SenderEditor sender={sender} types={types} onClosed={load.reload} />
            <Asking
              label={t("Remove")}
              question={t("Remove {name}?", { name: sender.name })}
              onAnswer={() => send("DELETE", senderUrl(sender.name, { revision: sender.revision })).then(load.reload)}
            />
          </>
        )}
      </div>
    ),
  };
  return (
    <Panel
      title={t("Senders")}
      about={[
        t("Each has its own backlog, so a dead one delays no other."),
        load.data && t("Notifications link to {url}", { url: load.data.consoleUrl }),
      ]
        .filter(Boolean)
        .join(" ")}
      actions={hasRole("admin") && load.data && <SenderEditor types={types} onClosed={load.reload} />}
    >
      <Outcome of={testing} />
      <Loaded load={load}>
        {({ senders }) =>
          senders.length > 0 ? (
            <Table label={t("Senders")} rows={senders} columns={hasRole("editor") ? [...columns, actions] : columns} />
          ) : (
            <Empty icon="bell" title={t("No sender yet")}>
              {t("Until there is one, alerts show only here.")}
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}
