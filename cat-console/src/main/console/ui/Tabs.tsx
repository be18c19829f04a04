import type { JSX } from "preact";
import { type Phrase, t } from "../i18n/translate";
import { currentRoute, linkTo, param } from "../state/route";
import { Page } from "./Panel";

export interface Tab {
  id: string;
  label: Phrase;
  isShown?(): boolean;
  Content(): JSX.Element;
}

export function TabbedPage({ title, tabs }: { title: string; tabs: Tab[] }) {
  const allowed = tabs.filter((tab) => tab.isShown?.() ?? true);
  const open = allowed.find(({ id }) => id === param("tab")) ?? allowed[0];
  return (
    <Page title={title}>
      <nav class="tabs" aria-label={title}>
        {allowed.map((tab) => (
          <a href={linkTo(currentRoute.value.page, { tab: tab.id })} aria-current={tab === open && "page"}>
            {t(tab.label)}
          </a>
        ))}
      </nav>
      {open && <open.Content />}
    </Page>
  );
}
