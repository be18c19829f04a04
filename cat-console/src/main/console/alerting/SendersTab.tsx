import type { Answers, Sender } from "../api/generated";
import { send } from "../api/http";
import { useCurrent } from "../api/useLoad";
import { ActionDialog } from "../forms/ActionDialog";
import { Outcome, useAction } from "../forms/Form";
import { t } from "../i18n/translate";
import { hasRole } from "../state/session";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, countColumn, Table } from "../ui/Table";
import { Badge, Clipped } from "../ui/Text";
import { consoleBaseUrl, senderUrl } from "./api";
import { SenderEditor } from "./SenderEditor";

export function SendersTab() {
  const load = useCurrent<Answers["listSenders"]>("senders");
  const testing = useAction();
  const types = load.data?.types ?? [];
  const test = ({ name }: Sender) =>
    testing.run(async () => {
      const { delivered, detail } = await send<Answers["testSender"]>("POST", `${senderUrl(name)}/test`, {
        consoleUrl: consoleBaseUrl(),
      });
      load.reload();
      if (!delivered) {
        throw new Error(`${name}: ${detail}`);
      }
      return t("{name} accepted the test message.", { name });
    });
  const columns: Column<Sender>[] = [
    {
      id: "name",
      label: t("Name"),
      kind: "text",
      value: ({ name }) => name,
      cell: ({ name, type, team, problem }) => (
        <div class="subject">
          <Clipped text={name} />
          <small>
            {problem && <Badge tone="bad">{t("Failed")}</Badge>}
            <Clipped text={[type, team, problem].filter(Boolean).join(" · ")} />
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
            <ActionDialog
              label={t("Remove")}
              title={t("Remove {name}?", { name: sender.name })}
              onSubmit={() => send("DELETE", senderUrl(sender.name, { revision: sender.revision })).then(load.reload)}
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
        t("Each sender has its own queue, so one that is down does not delay the others."),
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
              {t("Until you add one, alerts appear only in the console.")}
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}
