import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { apiUrl, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { Notice } from "../parts/Caveats";
import { Form, Outcome, useAction } from "../parts/Form";
import { Icon, IconButton } from "../parts/Icon";
import { Loaded, Panel } from "../parts/Panel";
import { hasRole } from "../state/session";
import { t } from "../text/translate";

interface Stored<V> {
  value: V;
  /** False while the server's own configuration applies. */
  saved: boolean;
  revision: number;
}

/**
 * A form over one group of settings. It edits a draft, in which numbers are still the text that was typed.
 * The revision keeps it from overwriting what somebody else saved meanwhile.
 */
export function Editor<V extends object, D>(props: {
  group: string;
  title: string;
  about: string;
  toDraft(value: V): D;
  fromDraft(draft: D): V;
  children(draft: D, change: (draft: D) => void): ComponentChildren;
}) {
  const path = `settings/${props.group}`;
  const load = useOnce<Stored<V>>(path);
  const [edit, setEdit] = useState<{ base: Stored<V>; draft: D }>();
  const reset = useAction();
  const adopt = (base: Stored<V>) => setEdit({ base, draft: props.toDraft(base.value) });
  return (
    <Panel title={props.title} about={props.about}>
      <Loaded load={load}>
        {(loaded) => {
          const { base, draft } = edit ?? { base: loaded, draft: props.toDraft(loaded.value) };
          const url = apiUrl(path, { revision: base.revision });
          const save = async () => {
            adopt(await send("PUT", url, props.fromDraft(draft)));
            return t("Saved.");
          };
          const revert = base.saved && (
            <button
              type="button"
              class="button"
              onClick={() => reset.run(async () => adopt(await send("DELETE", url)))}
            >
              {t("Go back to the server's configuration")}
            </button>
          );
          return (
            <div class="padded editor">
              {!hasRole("editor") && (
                <Notice tone="plain">{t("Only editors and administrators can change this.")}</Notice>
              )}
              <fieldset disabled={!hasRole("editor")}>
                <Form layout="stacked" submit={t("Save")} onSubmit={save} besideSubmit={revert}>
                  {props.children(draft, (changed) => setEdit({ base, draft: changed }))}
                </Form>
              </fieldset>
              <Outcome of={reset} />
            </div>
          );
        }}
      </Loaded>
    </Panel>
  );
}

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
