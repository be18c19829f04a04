import type { User, UserEdit, UserList } from "../api/generated";
import { apiUrl, get, loadSession, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { ActionDialog } from "../forms/ActionDialog";
import { DocumentDialog } from "../forms/DocumentDialog";
import { labelled } from "../forms/describe";
import { Field, Select } from "../forms/Form";
import { ROLE_NAMES } from "../i18n/labels";
import { labelFor, t } from "../i18n/translate";
import { Loaded, Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import { Badge } from "../ui/Text";
import { createdColumn, NewPassword, roleColumn, roleOptions } from "./accountFields";
import { describeRestriction, RestrictionFields, restrictionColumn, typedIn, typedOf } from "./restriction";

export function UsersTab() {
  const load = useOnce<UserList>("users");
  // It may have been the viewer's own account.
  const reload = () => loadSession().then(load.reload, load.reload);
  const change = ({ name, revision }: User, body: UserEdit) => send("PUT", urlOf(name, revision), body).then(reload);
  const remove = ({ name, revision }: User, revokeTokens: string) =>
    send("DELETE", urlOf(name, revision, revokeTokens || undefined)).then(reload);
  const columns: Column<User>[] = [
    textColumn("name", t("Name"), ({ name }) => name),
    roleColumn(),
    { ...restrictionColumn<User>(), minor: true },
    createdColumn(),
    {
      id: "actions",
      label: t("Actions"),
      kind: "fixed",
      cell: (user) => (
        <div key={user.name} class="actions">
          {user.local ? (
            <>
              <ChangeRole user={user} onClosed={reload} />
              <ActionDialog
                label={t("Set password")}
                title={t("A new password for {name}", { name: user.name })}
                onSubmit={(field) => change(user, { password: field("password") })}
              >
                <NewPassword label={t("New password")} />
              </ActionDialog>
            </>
          ) : (
            <Badge tone="plain">{t("From the provider")}</Badge>
          )}
          <ActionDialog
            label={t("Remove")}
            title={t("Remove {name}?", { name: user.name })}
            onSubmit={(field) => remove(user, field("revokeTokens"))}
          >
            {user.tokens.length > 0 && (
              <Select
                label={t("Their tokens: {names}", { names: user.tokens.join(", ") })}
                name="revokeTokens"
                options={[
                  ["true", t("Revoke them")],
                  ["false", t("Keep them")],
                ]}
              />
            )}
          </ActionDialog>
        </div>
      ),
    },
  ];
  const add = async (field: (name: string) => string) => {
    await send("POST", apiUrl("users"), {
      name: field("name"),
      role: field("role"),
      password: field("password"),
      ...typedIn(field),
    });
    load.reload();
  };
  return (
    <Panel
      title={t("Users")}
      about={t("Viewers read. Editors also change settings. Administrators also manage users and tokens.")}
      actions={
        <ActionDialog primary label={t("Add a user")} title={t("Add a user")} onSubmit={add}>
          <Field label={t("User name")} name="name" autocomplete="off" required />
          <Select label={t("Role")} name="role" options={roleOptions()} />
          <NewPassword label={t("Password")} />
          <RestrictionFields />
        </ActionDialog>
      }
    >
      <Loaded load={load}>{({ users }) => <Table label={t("Users")} rows={users} columns={columns} />}</Loaded>
    </Panel>
  );
}

function urlOf(name: string, revision: string, revokeTokens?: string): string {
  return apiUrl(`users/${encodeURIComponent(name)}`, { revision, revokeTokens });
}

function ChangeRole({ user, onClosed }: { user: User; onClosed(): void }) {
  const stored = (one: User) => ({ value: { role: one.role, ...typedOf(one) }, revision: one.revision });
  const newest = async () => {
    const found = (await get<UserList>("users")).users.find(({ name }) => name === user.name);
    if (!found) {
      // Without the password, the form could not create the user again.
      throw new Error(t("Somebody else removed or renamed this"));
    }
    return stored(found);
  };
  return (
    <DocumentDialog
      label={t("Change role")}
      title={t("The role of {name}", { name: user.name })}
      submit={t("Change role")}
      onClosed={onClosed}
      stored={stored(user)}
      load={newest}
      save={({ role, ...restriction }, { revision }) =>
        send<User>("PUT", urlOf(user.name, revision), { role, restriction }).then(stored)
      }
      describe={({ role, ...held }) => [
        ...labelled([t("Role"), labelFor(ROLE_NAMES, role)]),
        ...describeRestriction(held),
      ]}
    >
      {({ role, ...held }, set) => (
        <>
          <Select
            label={t("Role")}
            name="role"
            value={role}
            options={roleOptions()}
            onChange={(picked) => set({ role: picked })}
          />
          <RestrictionFields value={held} onChange={set} />
        </>
      )}
    </DocumentDialog>
  );
}
