import type { Answers } from "../api/generated";
import { apiUrl, get, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { DocumentForm, type DocumentFormProps } from "../forms/DocumentForm";
import { trimmed } from "../forms/pastedText";
import { t } from "../i18n/translate";
import { askBeforeRemoving } from "../state/drafts";
import { hasRole, session } from "../state/session";
import { Loaded, Panel } from "../ui/Panel";
import { Notice } from "../ui/Text";

type Group<V> = Omit<Answers["getSampling"], "value"> & { value: V };

/** A form over one group of settings. */
export function SettingsEditor<V extends object>(
  props: { group: string; title: string; about: string } & Pick<DocumentFormProps<Group<V>>, "describe" | "children">,
) {
  const path = `settings/${props.group}`;
  const load = useOnce<Group<V>>(path);
  const write = (method: "PUT" | "DELETE", { revision }: Group<V>, value?: V) =>
    send<Group<V>>(method, apiUrl(path, { revision }), value);
  return (
    <Panel title={props.title} about={props.about}>
      <Loaded load={load}>
        {(stored) => (
          <div class="padded editor">
            {!mayEdit() && <Notice tone="plain">{t("Only editors and administrators can change this.")}</Notice>}
            <fieldset disabled={!mayEdit()}>
              <DocumentForm<Group<V>>
                stored={stored}
                load={() => get(path)}
                save={(value, base) => write("PUT", base, trimmed(value))}
                describe={props.describe}
                besideSubmit={({ saved }, replace) =>
                  saved && (
                    <button
                      type="button"
                      class="button"
                      onClick={() =>
                        askBeforeRemoving(
                          {
                            title: t("Remove the saved settings?"),
                            detail: t("The server's own configuration then applies. This cannot be undone."),
                            discard: t("Remove them"),
                          },
                          () => replace((base) => write("DELETE", base)),
                        )
                      }
                    >
                      {t("Reset to the server's configuration")}
                    </button>
                  )
                }
              >
                {props.children}
              </DocumentForm>
            </fieldset>
          </div>
        )}
      </Loaded>
    </Panel>
  );
}

/** These settings concern every service. */
function mayEdit(): boolean {
  return hasRole("editor") && !!session.value?.user?.allServices;
}
