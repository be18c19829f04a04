import type { ComponentChildren } from "preact";
import { t } from "../text/translate";
import { Icon, IconButton } from "./Icon";

export function EditedList<T>(props: {
  title: string;
  items: T[];
  blank: T;
  onChange(items: T[]): void;
  children(item: T, change: (fields: Partial<T>) => void): ComponentChildren;
}) {
  const { items, onChange } = props;
  return (
    <fieldset class="edited-list">
      <legend>{props.title}</legend>
      {items.map((item, index) => (
        <div class="edited-row">
          {props.children(item, (fields) => onChange(items.with(index, { ...item, ...fields })))}
          <IconButton icon="close" label={t("Remove")} onClick={() => onChange(items.toSpliced(index, 1))} />
        </div>
      ))}
      <button type="button" class="button" onClick={() => onChange([...items, props.blank])}>
        <Icon name="plus" />
        {t("Add")}
      </button>
    </fieldset>
  );
}

export function bound(value: string, change: (value: string) => void) {
  return {
    value,
    required: true,
    onInput: (event: { currentTarget: HTMLInputElement }) => change(event.currentTarget.value),
  };
}

/** An empty field is no value. */
export function optional(value: string | undefined, change: (value: string | undefined) => void) {
  return { ...bound(value ?? "", (typed) => change(typed || undefined)), required: false };
}
