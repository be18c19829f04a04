import { useState } from "preact/hooks";
import { apiUrl, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { Asking } from "../parts/Asking";
import { Notice } from "../parts/Caveats";
import { Field, Select } from "../parts/Form";
import { Empty, Loaded, Panel } from "../parts/Panel";
import { type Column, Table, textColumn } from "../parts/Table";
import { Code } from "../parts/Text";
import type { Role } from "../state/session";
import { t } from "../text/translate";

import { createdColumn, roleColumn, roleOptions } from "./accountFields";

interface Token {
  id: string;
  name: string;
  role: Role;
  created: number;
  createdBy: string;
}

export function Tokens() {
  const load = useOnce<{ tokens: Token[] }>("tokens");
  const [made, setMade] = useState<Token & { secret: string }>();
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
        <Asking
          key={token.id}
          label={t("Revoke")}
          question={t("Revoke {name}?", { name: token.name })}
          onAnswer={() => revoke(token)}
        />
      ),
    },
  ];
  return (
    <Panel
      title={t("API tokens")}
      about={t("For scripts and Prometheus, in the header Authorization: Bearer.")}
      actions={
        <Asking primary label={t("Make a token")} question={t("Make a token")} onAnswer={make}>
          <Field label={t("What it is for")} name="name" autocomplete="off" required />
          <Select label={t("Role")} name="role" options={roleOptions()} />
        </Asking>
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
