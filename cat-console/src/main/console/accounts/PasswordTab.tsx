import { apiUrl, loadSession, send } from "../api/http";
import { Field, Form } from "../forms/Form";
import { t } from "../i18n/translate";
import { Panel } from "../ui/Panel";
import { NewPassword } from "./accountFields";

export function PasswordTab() {
  const change = async (field: (name: string) => string, form: HTMLFormElement) => {
    await send("PUT", apiUrl("me/password"), { current: field("current"), password: field("password") });
    await loadSession();
    form.reset();
    return t("Saved.");
  };
  return (
    <Panel title={t("My password")} about={t("Changing it signs you out everywhere else.")}>
      <div class="padded narrow">
        <Form layout="stacked" submit={t("Save")} unsaved="typed" onSubmit={change}>
          <Field
            label={t("Current password")}
            name="current"
            type="password"
            autocomplete="current-password"
            required
          />
          <NewPassword label={t("New password")} />
        </Form>
      </div>
    </Panel>
  );
}
