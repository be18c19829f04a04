import { signOut } from "../api/http";
import { Outcome, useAction } from "../parts/Form";
import { Icon, IconButton } from "../parts/Icon";
import { Clipped, shortened } from "../parts/Text";
import { askBeforeDiscarding } from "../state/drafts";
import { linkTo, param, place } from "../state/place";
import { language, theme } from "../state/preferences";
import type { Session } from "../state/session";
import { t, wordFor } from "../text/translate";
import { ROLE_NAMES } from "../text/words";
import type { PageEntry, Section } from "./pages";

const LISTED_UNDER = new Map([
  ["trace", "traces"],
  ["alert", "alerts"],
  ["rule", "alerts"],
]);

export function Navigation(props: { pages: PageEntry[]; user: NonNullable<Session["user"]>; onPickService(): void }) {
  const here = LISTED_UNDER.get(place.value.page) ?? place.value.page;
  const leaving = useAction();
  const links = (section: Section) => (
    <ul>
      {props.pages
        .filter((page) => page.section === section)
        .map((page) => (
          <li>
            <a href={linkTo(page.path)} aria-current={page.path === here && "page"}>
              <Icon name={page.icon} />
              <span class="clipped">{page.title}</span>
            </a>
          </li>
        ))}
    </ul>
  );
  return (
    <nav class="navigation" aria-label={t("Menu")}>
      <Brand />
      {links("all")}
      <ServiceButton onClick={props.onPickService} />
      {links("service")}
      {links("server")}
      <Outcome of={leaving} />
      <div class="account">
        <div class="subject">
          <Clipped text={props.user.name} />
          <small>{wordFor(ROLE_NAMES, props.user.role)}</small>
        </div>
        <Preferences />
        <IconButton
          icon="leave"
          label={t("Sign out")}
          onClick={() => askBeforeDiscarding(document, () => leaving.run(signOut))}
        />
      </div>
    </nav>
  );
}

export function ServiceButton({ onClick }: { onClick(): void }) {
  const service = param("service");
  return (
    <button type="button" class="button service-button" title={t("Pick a service")} onClick={onClick}>
      <bdi class="clipped">{service ? shortened(service) : t("Pick a service")}</bdi>
      <Icon name="down" />
    </button>
  );
}

export function Brand() {
  return (
    <div class="brand">
      <img src="console/icon.svg" alt="" width={26} height={26} />
      Catamount
    </div>
  );
}

export function Preferences() {
  const [dark, chinese] = [theme.value === "dark", language.value === "zh"];
  return (
    <>
      <button
        type="button"
        class="button quiet square"
        lang={chinese ? "en" : "zh-Hans"}
        title={chinese ? "English" : "中文"}
        onClick={() => language.set(chinese ? "en" : "zh")}
      >
        {chinese ? "EN" : "中"}
      </button>
      <IconButton
        icon={dark ? "sun" : "moon"}
        label={t(dark ? "Light theme" : "Dark theme")}
        onClick={() => theme.set(dark ? "light" : "dark")}
      />
    </>
  );
}
