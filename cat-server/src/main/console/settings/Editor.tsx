import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { apiUrl, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { Notice } from "../parts/Caveats";
import { Form, Outcome, useAction } from "../parts/Form";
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
