import type { ComponentChildren } from "preact";
import { t } from "../i18n/translate";
import { Icon, IconButton } from "../ui/Icon";
import { FieldGroup, FieldPath, useControl, usePath } from "./fieldErrors";
import { ignoreRepeats } from "./repeatedClicks";

export function ListEditor<T>(props: {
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
