import type { SessionUser } from "../api/generated";
import { signOut } from "../api/http";
import { Outcome, useAction } from "../forms/Form";
import { ROLE_NAMES } from "../i18n/labels";
import { labelFor, t } from "../i18n/translate";
import { askBeforeDiscarding } from "../state/drafts";
import { currentRoute, linkTo, param } from "../state/route";
import { Icon, IconButton } from "../ui/Icon";
import { Brand, Preferences } from "../ui/Preferences";
import { Clipped, shortened } from "../ui/Text";
import type { PageEntry, Section } from "./routes";

const LISTED_UNDER = new Map([
  ["trace", "traces"],
  ["dashboard", "dashboards"],
  ["alert", "alerts"],
  ["rule", "alerts"],
]);

export function Navigation(props: { pages: PageEntry[]; user: SessionUser; onPickService(): void }) {
  const here = LISTED_UNDER.get(currentRoute.value.page) ?? currentRoute.value.page;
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
          <small>{labelFor(ROLE_NAMES, props.user.role)}</small>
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
