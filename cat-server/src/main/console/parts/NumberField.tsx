import { useState } from "preact/hooks";
import { Field } from "./Form";

/** It keeps what was typed for as long as that means the same number, so "0.0" can become "0.05". */
export function NumberField(props: {
  label: string;
  value: number | undefined;
  onChange(value: number | undefined): void;
  /** For showing a share as a percentage. */
  scale?: number;
  required?: boolean;
  placeholder?: string;
}) {
  const { value, scale = 1 } = props;
  const [typed, setTyped] = useState("");
  // Twelve digits drop the dust that scaling leaves, as in 7.000000000000001.
  const meaningOf = (text: string) => (text === "" ? undefined : Number((Number(text) / scale).toPrecision(12)));
  const shown =
    meaningOf(typed) === value ? typed : String(value === undefined ? "" : Number((value * scale).toPrecision(12)));
  return (
    <Field
      label={props.label}
      type="number"
      step="any"
      required={props.required}
      placeholder={props.placeholder}
      value={shown}
      onInput={({ currentTarget }) => {
        setTyped(currentTarget.value);
        props.onChange(meaningOf(currentTarget.value));
      }}
    />
  );
}
