import { useState } from "preact/hooks";
import type { Sender, Senders, SenderType } from "../api/alerts";
import { apiUrl, send } from "../api/http";
import { useCurrent } from "../api/useLoad";
import { Asking } from "../parts/Asking";
import { Field, Outcome, Select, useAction } from "../parts/Form";
import { Empty, Loaded, Panel } from "../parts/Panel";
import { type Column, countColumn, Table } from "../parts/Table";
import { Badge, Clipped } from "../parts/Text";
import { hasRole } from "../state/session";
import { t } from "../text/translate";

export function SenderList() {
  const load = useCurrent<Senders>("senders");
  const testing = useAction();
  const types = load.data?.types ?? [];
  const test = ({ name }: Sender) =>
    testing.run(async () => {
      const { delivered, detail } = await send<{ delivered: boolean; detail: string }>(
        "POST",
        `${urlOf(name)}/test`,
        {},
      );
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
            <EditSender sender={sender} types={types} onSaved={load.reload} />
            <Asking
              label={t("Remove")}
              question={t("Remove {name}?", { name: sender.name })}
              onAnswer={() => send("DELETE", urlOf(sender.name)).then(load.reload)}
            />
          </>
        )}
      </div>
    ),
  };
  return (
    <Panel
      title={t("Senders")}
      about={t("Each has its own backlog, so a dead one delays no other.")}
      actions={hasRole("admin") && <EditSender types={types} onSaved={load.reload} />}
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

function urlOf(name: string): string {
  return apiUrl(`senders/${encodeURIComponent(name)}`);
}

function EditSender({ sender, types, onSaved }: { sender?: Sender; types: SenderType[]; onSaved(): void }) {
  const [picked, setPicked] = useState(sender?.type);
  const type = types.find(({ name }) => name === picked) ?? types[0];
  const save = (field: (name: string) => string) => {
    const given = (type?.settings ?? [])
      .map(({ name }) => [name, field(`setting-${name}`)])
      .filter(([, value]) => value);
    return send("PUT", urlOf(sender?.name ?? field("name")), {
      type: type?.name,
      settings: Object.fromEntries(given),
    }).then(onSaved);
  };
  return (
    <Asking
      primary={!sender}
      label={t(sender ? "Edit" : "Add a sender")}
      submit={t("Save")}
      question={sender?.name ?? t("Add a sender")}
      onAnswer={save}
    >
      {!sender && <Field label={t("Name")} name="name" required autocomplete="off" />}
      <Select
        label={t("Type")}
        value={type?.name}
        options={types.map(({ name }) => [name, name])}
        onChange={setPicked}
      />
      {type?.settings.map(({ name, secret, required, hint }) => {
        const isKept = sender?.type === type.name && sender.secretsSet.includes(name);
        return (
          <Field
            key={type.name + name}
            label={name}
            name={`setting-${name}`}
            hint={hint}
            type={secret ? "password" : "text"}
            autocomplete={secret ? "new-password" : "off"}
            required={required && !isKept}
            placeholder={isKept ? t("Unchanged") : undefined}
            defaultValue={sender?.settings[name]}
          />
        );
      })}
    </Asking>
  );
}
