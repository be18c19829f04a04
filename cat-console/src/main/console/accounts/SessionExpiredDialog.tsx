import { useEffect } from "preact/hooks";
import { loadSession, send, startSession } from "../api/http";
import { Field, Form } from "../forms/Form";
import { t } from "../i18n/translate";
import { refresh } from "../state/clock";
import { session, sessionEnded } from "../state/session";
import { Dialog } from "../ui/Dialog";
import { ProviderLink } from "./ProviderLink";

/** Covers a page whose session has ended, and leaves its draft in place. */
export function SessionExpiredDialog() {
  const signIn = async (field: (name: string) => string) => {
    await startSession(await send("POST", "session", { name: field("name"), password: field("password") }));
    refresh();
  };
  // Coming back from the provider's tab.
  useEffect(() => {
    const look = () => void loadSession().catch(() => {});
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, []);
  const giveUp = () => {
    session.set(sessionEnded.value);
    sessionEnded.set(undefined);
  };
  return (
    <Dialog kind="form-dialog opaque" label={t("Your session has ended")} onClose={() => {}}>
      <h2>{t("Your session has ended")}</h2>
      <p>{t("Sign in again to keep your unsaved changes.")}</p>
      <ProviderLink session={sessionEnded.value} inNewTab />
      <Form
        layout="stacked"
        submit={t("Sign in")}
        onSubmit={signIn}
        besideSubmit={
          <button type="button" class="button" onClick={giveUp}>
            {t("Discard my changes")}
          </button>
        }
      >
        <Field label={t("User name")} name="name" autocomplete="username" autocapitalize="none" required />
        <Field label={t("Password")} name="password" type="password" autocomplete="current-password" required />
      </Form>
    </Dialog>
  );
}
