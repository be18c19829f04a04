import { apiUrl, loadSession, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { Asking } from "../parts/Asking";
import { Field, Select } from "../parts/Form";
import { Loaded, Panel } from "../parts/Panel";
import { type Column, Table, textColumn } from "../parts/Table";

import type { Role } from "../state/session";
import { t } from "../text/translate";

import { createdColumn, NewPassword, roleColumn, roleOptions } from "./accountFields";

interface User {
  name: string;
  role: Role;
  created: number;
}

export function Users() {
  const load = useOnce<{ users: User[] }>("users");
  const change = async (method: "PUT" | "DELETE", { name }: User, body?: object) => {
    await send(method, apiUrl(`users/${encodeURIComponent(name)}`), body);
    // It may have been the viewer's own account.
    await loadSession();
    load.reload();
  };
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
          <Asking
            label={t("Change role")}
            question={t("The role of {name}", { name: user.name })}
            onAnswer={(field) => change("PUT", user, { role: field("role") })}
          >
            <Select label={t("Role")} name="role" initially={user.role} options={roleOptions()} />
          </Asking>
          <Asking
            label={t("Set password")}
            question={t("A new password for {name}", { name: user.name })}
            onAnswer={(field) => change("PUT", user, { password: field("password") })}
          >
            <NewPassword label={t("New password")} />
          </Asking>
          <Asking
            label={t("Remove")}
            question={t("Remove {name}?", { name: user.name })}
            onAnswer={() => change("DELETE", user)}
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
        <Asking primary label={t("Add a user")} question={t("Add a user")} onAnswer={add}>
          <Field label={t("User name")} name="name" autocomplete="off" required />
          <Select label={t("Role")} name="role" options={roleOptions()} />
          <NewPassword label={t("Password")} />
        </Asking>
      }
    >
      <Loaded load={load}>{({ users }) => <Table label={t("Users")} rows={users} columns={columns} />}</Loaded>
    </Panel>
  );
}
