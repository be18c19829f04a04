import { useState } from "preact/hooks";
import type { IssuedToken, Token, TokenList } from "../api/generated";
import { apiUrl, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { ActionDialog } from "../forms/ActionDialog";
import { Field, Select } from "../forms/Form";
import { t } from "../i18n/translate";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import { Code, Notice } from "../ui/Text";
import { createdColumn, roleColumn, roleOptions } from "./accountFields";

export function TokensTab() {
  const load = useOnce<TokenList>("tokens");
  const [made, setMade] = useState<IssuedToken>();
  const make = async (field: (name: string) => string) => {
    setMade(await send("POST", apiUrl("tokens"), { name: field("name"), role: field("role") }));
    load.reload();
  };
  const revoke = async ({ id }: Token) => {
    await send("DELETE", apiUrl(`tokens/${encodeURIComponent(id)}`));
    setMade(made?.id === id ? undefined : made);
    load.reload();
  };
  const columns: Column<Token>[] = [
    textColumn("name", t("Name"), ({ name }) => name),
    roleColumn(),
    { ...textColumn<Token>("by", t("Created by"), ({ createdBy }) => createdBy), minor: true },
    createdColumn(),
    {
      id: "actions",
      label: t("Actions"),
      kind: "fixed",
      cell: (token) => (
        <ActionDialog
          key={token.id}
          label={t("Revoke")}
          title={t("Revoke {name}?", { name: token.name })}
          onSubmit={() => revoke(token)}
        />
      ),
    },
  ];
  return (
    <Panel
      title={t("API tokens")}
      about={t("For scripts and Prometheus, in the header Authorization: Bearer.")}
      actions={
        <ActionDialog primary label={t("Create a token")} title={t("Create a token")} onSubmit={make}>
          <Field label={t("Purpose")} name="name" autocomplete="off" required />
          <Select label={t("Role")} name="role" options={roleOptions()} />
        </ActionDialog>
      }
    >
      {made && (
        <div class="padded steps">
          <Notice tone="good">{t("Copy it now. It cannot be shown again.")}</Notice>
          <Code label={t("The new token")} text={made.secret} />
        </div>
      )}
      <Loaded load={load}>
        {({ tokens }) =>
          tokens.length > 0 ? (
            <Table label={t("API tokens")} rows={tokens} columns={columns} />
          ) : (
            <Empty icon="settings" title={t("No tokens yet")} />
          )
        }
      </Loaded>
    </Panel>
  );
}
