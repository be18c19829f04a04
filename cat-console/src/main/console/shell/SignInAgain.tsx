import { enter, send } from "../api/http";
import { Dialog } from "../parts/Dialog";
import { Field, Form } from "../parts/Form";
import { refresh } from "../state/clock";
import { session, sessionEnded } from "../state/session";
import { t } from "../text/translate";

/** Covers a page whose session has ended, and leaves its draft in place. */
export function SignInAgain() {
  const signIn = async (field: (name: string) => string) => {
    await enter(await send("POST", "session", { name: field("name"), password: field("password") }));
    refresh();
  };
  const giveUp = () => {
    session.set(sessionEnded.value);
    sessionEnded.set(undefined);
  };
  return (
    <Dialog kind="asking opaque" label={t("Your session has ended")} onClose={() => {}}>
      <h2>{t("Your session has ended")}</h2>
      <p>{t("Sign in again to go on with your unsaved changes.")}</p>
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
