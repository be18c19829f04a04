import { Field } from "../parts/Form";
import type { Column } from "../parts/Table";
import { Ago } from "../parts/Text";
import { ROLES, type Role } from "../state/session";
import { t, wordFor } from "../text/translate";
import { ROLE_NAMES } from "../text/words";

export function roleOptions(): [string, string][] {
  return ROLES.map((role) => [role, wordFor(ROLE_NAMES, role)]);
}

export function roleColumn(): Column<{ role: Role }> {
  return { id: "role", label: t("Role"), kind: "fixed", value: ({ role }) => wordFor(ROLE_NAMES, role) };
}

export function createdColumn(): Column<{ created: number }> {
  return {
    id: "created",
    label: t("Created"),
    kind: "fixed",
    minor: true,
    value: ({ created }) => created,
    cell: ({ created }) => <Ago time={created} />,
  };
}

export function NewPassword({ label }: { label: string }) {
  return (
    <Field
      label={label}
      hint={t("At least 10 characters.")}
      name="password"
      type="password"
      autocomplete="new-password"
      required
      minLength={10}
    />
  );
}
