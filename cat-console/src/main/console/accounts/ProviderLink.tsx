import type { Session } from "../api/generated";
import { type Phrase, t } from "../i18n/translate";
import { param, queryString } from "../state/route";
import { Notice } from "../ui/Text";

const REFUSALS = new Map<string, Phrase>([
  ["state", "That sign-in was begun too long ago, or in another browser. Try again."],
  ["provider", "The provider does not answer, or refuses this server. Local users can still sign in."],
  ["denied", "The provider did not let you in."],
  ["token", "The provider's answer could not be trusted. The audit log says why."],
  ["noRole", "None of your groups has a role here."],
  ["taken", "A local user has your name."],
]);

/** The way to an OpenID provider, if there is one, and why the last try failed. A new tab leaves a draft in place. */
export function ProviderLink({ session, inNewTab }: { session: Session | undefined; inNewTab?: true }) {
  const refused = param("refused");
  if (!session?.providers.includes("oidc")) {
    return null;
  }
  return (
    <>
      {refused && <Notice tone="bad">{t(REFUSALS.get(refused) ?? "The provider did not let you in.")}</Notice>}
      <a
        class="button primary"
        target={inNewTab && "_blank"}
        href={`oidc-login${queryString({ page: refused || inNewTab ? undefined : location.hash || undefined })}`}
      >
        {t("Use single sign-on")}
      </a>
    </>
  );
}
