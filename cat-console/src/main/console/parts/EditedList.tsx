import type { ComponentChildren } from "preact";
import { FieldGroup, FieldPath, useControl, usePath } from "../forms/fieldErrors";
import { ignoreRepeats } from "../forms/repeatedClicks";
import { t } from "../text/translate";
import { Icon, IconButton } from "./Icon";

export function EditedList<T>(props: {
  title: string;
  /** The list's name in the request's body. The names of an item's fields are relative to the item. */
  name?: string;
  items: T[];
  blank: T;
  onChange(items: T[]): void;
  children(item: T, change: (fields: Partial<T>) => void): ComponentChildren;
}) {
  const { items, onChange } = props;
  const path = usePath(props.name);
  const remove = (index: number) => {
    ignoreRepeats();
    onChange(items.toSpliced(index, 1));
  };
  return (
    <FieldGroup kind="edited-list" label={props.title} name={props.name}>
      {items.map((item, index) => (
        <FieldPath.Provider value={`${path}[${index}]`}>
          <Row>
            {props.children(item, (fields) => onChange(items.with(index, { ...item, ...fields })))}
            <IconButton icon="close" label={t("Remove")} onClick={() => remove(index)} />
          </Row>
        </FieldPath.Provider>
      ))}
      <button type="button" class="button" onClick={() => onChange([...items, props.blank])}>
        <Icon name="plus" />
        {t("Add")}
      </button>
    </FieldGroup>
  );
}

/** It shows an error that is about the item as a whole. */
function Row({ children }: { children: ComponentChildren }) {
  const { attributes, message } = useControl("");
  return (
    <div class="edited-row" tabIndex={-1} {...attributes}>
      {children}
      {message}
    </div>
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
