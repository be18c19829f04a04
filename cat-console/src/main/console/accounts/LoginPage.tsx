import { useEffect } from "preact/hooks";
import type { Session, Setup, SignIn } from "../api/generated";
import { send, startSession } from "../api/http";
import { Field, Form, Outcome, useAction } from "../forms/Form";
import { t } from "../i18n/translate";
import { currentRoute, param, replace } from "../state/route";
import { Brand, Preferences } from "../ui/Preferences";
import { Notice } from "../ui/Text";
import { NewPassword } from "./accountFields";
import { ProviderLink } from "./ProviderLink";

/** Signing in leaves the URL alone, so a link that somebody was sent still leads to its page. */
export function LoginPage({ session }: { session: Session }) {
  const { page } = currentRoute.value;
  const code = param("code");
  const byLink = useAction();
  const settingUp = session.needsSetup && page === "setup" && code !== "";
  const hasNoWayIn = session.needsSetup && session.providers.length === 0;
  const signIn = async (route: string, body: SignIn | Setup) => {
    await startSession(await send("POST", route, body));
    if (page === "setup" || page === "enter") {
      replace("#/");
    }
  };

  useEffect(() => {
    document.title = "Catamount";
    if (page === "enter") {
      void byLink.run(() => signIn("session", { code }));
    }
  }, [page, code]);

  const userName = (
    <Field label={t("User name")} name="name" autocomplete="username" autocapitalize="none" required autofocus />
  );
  return (
    <main class="login">
      <div class="panel">
        <Brand />
        {settingUp ? (
          <>
            <h1>{t("Create the administrator")}</h1>
            <Form
              layout="stacked"
              submit={t("Create and sign in")}
              onSubmit={(field) => signIn("setup", { code, name: field("name"), password: field("password") })}
            >
              {userName}
              <NewPassword label={t("Password")} />
            </Form>
          </>
        ) : hasNoWayIn || (session.demo && !byLink.busy) ? (
          <>
            <h1>{t(session.demo ? "This is the demo" : "Nobody has an account yet")}</h1>
            <Outcome of={byLink} />
            <Notice tone="plain">{t("Open the link that the server printed when it started.")}</Notice>
          </>
        ) : (
          <h1>{t("Sign in")}</h1>
        )}
        {!settingUp && !hasNoWayIn && !byLink.busy && (
          <>
            <ProviderLink session={session} />
            <Form
              layout="stacked"
              submit={t("Sign in")}
              onSubmit={(field) => signIn("session", { name: field("name"), password: field("password") })}
            >
              {userName}
              <Field label={t("Password")} name="password" type="password" autocomplete="current-password" required />
            </Form>
            <p class="about">
              {t("Lost your password? An administrator can set a new one, here or with catctl reset-password.")}
            </p>
          </>
        )}
      </div>
      <div class="actions">
        <Preferences />
      </div>
    </main>
  );
}
