import type { Restriction } from "../api/generated";
import { labelled } from "../forms/describe";
import { Field, optionalText } from "../forms/Form";
import { type Phrase, t } from "../i18n/translate";
import { type Column, textColumn } from "../ui/Table";

/** Each list as it is typed, with commas between. The server takes it so. */
export type TypedRestriction = Partial<Record<keyof Restriction, string>>;

const FIELDS: [keyof Restriction, Phrase, Phrase][] = [
  ["teams", "Teams", "Leave all three empty for every service."],
  ["domains", "Services", "Names or patterns with commas between, such as shop, pay-* or payments/*."],
  ["environments", "Environments", "By default all."],
];

export function typedOf(held: Restriction): TypedRestriction {
  return Object.fromEntries(FIELDS.map(([name]) => [name, held[name]?.join(", ")]));
}

export function typedIn(field: (name: string) => string): TypedRestriction {
  return Object.fromEntries(FIELDS.map(([name]) => [name, field(name).trim() || undefined]));
}

export function describeRestriction(typed: TypedRestriction): string[] {
  return FIELDS.flatMap(([name, label]) => labelled([t(label), typed[name] === "" ? t("None") : typed[name]]));
}

export function restrictionColumn<R extends Restriction>(): Column<R> {
  return textColumn<R>(
    "held",
    t("Held to"),
    (row) => describeRestriction(typedOf(row)).join(" · ") || t("All services"),
  );
}

/** Without a value, the form reads the fields by their names. */
export function RestrictionFields(props: { value?: TypedRestriction; onChange?(change: TypedRestriction): void }) {
  return (
    <>
      {FIELDS.map(([name, label, hint]) => (
        <Field
          label={t(label)}
          hint={t(hint)}
          name={name}
          autocomplete="off"
          {...(props.value && optionalText(props.value[name], (text) => props.onChange?.({ [name]: text })))}
        />
      ))}
    </>
  );
}
