import { useState } from "preact/hooks";
import type { IssuedToken, Token, TokenList } from "../api/generated";
import { apiUrl, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { ActionDialog } from "../forms/ActionDialog";
import { Field, Select } from "../forms/Form";
import { formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { tick } from "../state/clock";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import { Ago, Badge, Code, Notice } from "../ui/Text";
import { createdColumn, roleColumn, roleOptions } from "./accountFields";
import { RestrictionFields, restrictionColumn, typedIn } from "./restriction";

const DAY_MS = 86_400_000;

export function TokensTab() {
  const load = useOnce<TokenList>("tokens");
  const [made, setMade] = useState<IssuedToken>();
  const make = async (field: (name: string) => string) => {
    const expires = field("days") ? tick.value.now + Number(field("days")) * DAY_MS : undefined;
    setMade(
      await send("POST", apiUrl("tokens"), { name: field("name"), role: field("role"), ...typedIn(field), expires }),
    );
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
    { ...restrictionColumn<Token>(), minor: true },
    {
      id: "used",
      label: t("Last used"),
      kind: "fixed",
      minor: true,
      value: ({ lastUsed }) => lastUsed ?? 0,
      cell: ({ lastUsed }) => (lastUsed ? <Ago time={lastUsed} /> : t("Never")),
    },
    {
      id: "expires",
      label: t("Expires"),
      kind: "fixed",
      value: ({ expires }) => expires ?? Number.MAX_SAFE_INTEGER,
      cell: ({ expires }) =>
        !expires ? (
          t("Never")
        ) : expires > tick.value.now ? (
          formatTime(expires, "minute")
        ) : (
          <Badge tone="bad">{t("Expired")}</Badge>
        ),
    },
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
          <Select label={t("Role")} name="role" options={[...roleOptions(), ["ingest", t("Sends data")]]} />
          <RestrictionFields />
          <Field
            label={t("Days until it expires")}
            hint={t("Leave it empty for never.")}
            name="days"
            type="number"
            min={1}
            max={3650}
          />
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
