import { Field } from "../parts/Form";
import { ROLES } from "../state/session";
import { t, wordFor } from "../text/translate";
import { ROLE_NAMES } from "../text/words";

export function roleOptions(): [string, string][] {
  return ROLES.map((role) => [role, wordFor(ROLE_NAMES, role)]);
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
