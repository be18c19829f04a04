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
import { createdColumn, NewPassword, roleColumn, roleOptions } from "./accountFields";

export function UsersTab() {
  const load = useOnce<UserList>("users");
  // It may have been the viewer's own account.
  const reload = () => loadSession().then(load.reload, load.reload);
  const change = (method: "PUT" | "DELETE", { name, revision }: User, body?: UserEdit) =>
    send(method, urlOf(name, revision), body).then(reload);
  const columns: Column<User>[] = [
    textColumn("name", t("Name"), ({ name }) => name),
    roleColumn(),
    createdColumn(),
    {
      id: "actions",
      label: t("Actions"),
      kind: "fixed",
      cell: (user) => (
        <div key={user.name} class="actions">
          <ChangeRole user={user} onClosed={reload} />
          <ActionDialog
            label={t("Set password")}
            title={t("A new password for {name}", { name: user.name })}
            onSubmit={(field) => change("PUT", user, { password: field("password") })}
          >
            <NewPassword label={t("New password")} />
          </ActionDialog>
          <ActionDialog
            label={t("Remove")}
            title={t("Remove {name}?", { name: user.name })}
            onSubmit={() => change("DELETE", user)}
          />
        </div>
      ),
    },
  ];
  const add = async (field: (name: string) => string) => {
    await send("POST", apiUrl("users"), { name: field("name"), role: field("role"), password: field("password") });
    load.reload();
  };
  return (
    <Panel
      title={t("Users")}
      about={t("Viewers read everything. Editors also change settings. Administrators also manage users and tokens.")}
      actions={
        <ActionDialog primary label={t("Add a user")} title={t("Add a user")} onSubmit={add}>
          <Field label={t("User name")} name="name" autocomplete="off" required />
          <Select label={t("Role")} name="role" options={roleOptions()} />
          <NewPassword label={t("Password")} />
        </ActionDialog>
      }
    >
      <Loaded load={load}>{({ users }) => <Table label={t("Users")} rows={users} columns={columns} />}</Loaded>
    </Panel>
  );
}

function urlOf(name: string, revision: string): string {
  return apiUrl(`users/${encodeURIComponent(name)}`, { revision });
}

function ChangeRole({ user, onClosed }: { user: User; onClosed(): void }) {
  const stored = ({ role, revision }: User) => ({ value: { role }, revision });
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
      save={(value, { revision }) => send<User>("PUT", urlOf(user.name, revision), value).then(stored)}
      describe={({ role }) => labelled([t("Role"), labelFor(ROLE_NAMES, role)])}
    >
      {({ role }, set) => (
        <Select
          label={t("Role")}
          name="role"
          value={role}
          options={roleOptions()}
          onChange={(picked) => set({ role: picked })}
        />
      )}
    </DocumentDialog>
  );
}
