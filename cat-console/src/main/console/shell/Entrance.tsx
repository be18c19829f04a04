import { useEffect } from "preact/hooks";
import { enter, send } from "../api/http";
import { Notice } from "../parts/Caveats";
import { Field, Form, Outcome, useAction } from "../parts/Form";
import { NewPassword } from "../settings/accountFields";
import { param, place, replace } from "../state/place";
import type { Session } from "../state/session";
import { t } from "../text/translate";
import { Brand, Preferences } from "./Navigation";

/** Signing in leaves the URL alone, so a link that somebody was sent still leads to its page. */
export function Entrance({ session }: { session: Session }) {
  const { page } = place.value;
  const code = param("code");
  const byLink = useAction();
  const admit = async (route: string, body: object) => {
    await enter(await send("POST", route, body));
    if (page === "setup" || page === "enter") {
      replace("#/");
    }
  };

  useEffect(() => {
    document.title = "Catamount";
    if (page === "enter") {
      void byLink.run(() => admit("session", { code }));
    }
  }, [page, code]);

  const userName = (
    <Field label={t("User name")} name="name" autocomplete="username" autocapitalize="none" required autofocus />
  );
  return (
    <main class="entrance">
      <div class="panel">
        <Brand />
        {session.needsSetup && page === "setup" && code ? (
          <>
            <h1>{t("Create the administrator")}</h1>
            <Form
              layout="stacked"
              submit={t("Create and sign in")}
              onSubmit={(field) => admit("setup", { code, name: field("name"), password: field("password") })}
            >
              {userName}
              <NewPassword label={t("Password")} />
            </Form>
          </>
        ) : session.needsSetup || (session.demo && !byLink.busy) ? (
          <>
            <h1>{t(session.demo ? "This is the demo" : "Nobody has an account yet")}</h1>
            <Outcome of={byLink} />
            <Notice tone="plain">{t("Open the link that the server printed when it started.")}</Notice>
          </>
        ) : (
          <h1>{t("Sign in")}</h1>
        )}
        {!session.needsSetup && !byLink.busy && (
          <>
            <Form
              layout="stacked"
              submit={t("Sign in")}
              onSubmit={(field) => admit("session", { name: field("name"), password: field("password") })}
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
