import type { Role } from "../api/generated";
import { Field } from "../forms/Form";
import { ROLE_NAMES } from "../i18n/labels";
import { labelFor, t } from "../i18n/translate";
import { ROLES } from "../state/session";
import type { Column } from "../ui/Table";
import { Ago } from "../ui/Text";

export function roleOptions(): [Role, string][] {
  return ROLES.map((role) => [role, labelFor(ROLE_NAMES, role)]);
}

export function roleColumn(): Column<{ role: Role }> {
  return { id: "role", label: t("Role"), kind: "fixed", value: ({ role }) => labelFor(ROLE_NAMES, role) };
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
