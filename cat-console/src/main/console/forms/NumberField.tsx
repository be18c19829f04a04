import { useState } from "preact/hooks";
import { Field } from "./Form";
import { NO_UNIT, scaled, type Unit } from "./units";

/** It keeps what was typed for as long as that means the same number, so "0.0" can become "0.05". */
export function NumberField(props: {
  label: string;
  name?: string;
  /** In the API's unit. NaN, like undefined, is an empty field. */
  value: number | undefined;
  onChange(value: number | undefined): void;
  unit?: Unit;
  whole?: boolean;
  required?: boolean;
  placeholder?: string;
  hint?: string;
}) {
  const { unit = NO_UNIT } = props;
  const value = Number.isNaN(props.value) ? undefined : props.value;
  const [typed, setTyped] = useState("");
  const meaningOf = (text: string) => (text === "" ? undefined : scaled(Number(text), 1 / unit.scale));
  return (
    <Field
      label={props.label}
      name={props.name}
      hint={props.hint}
      unit={unit}
      type="number"
      step={props.whole ? 1 : "any"}
      required={props.required}
      placeholder={props.placeholder}
      value={meaningOf(typed) === value ? typed : String(value === undefined ? "" : scaled(value, unit.scale))}
      onInput={({ currentTarget }) => {
        setTyped(currentTarget.value);
        props.onChange(meaningOf(currentTarget.value));
      }}
    />
  );
}

/** For a number that cannot be left out. While its field is empty it is NaN. */
export function requiredNumber(value: number | undefined, change: (value: number) => void) {
  return { value, required: true, onChange: (typed: number | undefined) => change(typed ?? Number.NaN) };
}
