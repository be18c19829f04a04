import type { JSX } from "preact";
import { Page } from "../parts/Panel";
import { linkTo, param } from "../state/place";
import { hasRole, type Role } from "../state/session";
import { type Phrase, t } from "../text/translate";
import { Account } from "./Account";
import { Audit } from "./Audit";
import { NameRules } from "./NameRules";
import { Sampling } from "./Sampling";
import { Thresholds } from "./Thresholds";
import { Tokens } from "./Tokens";
import { Users } from "./Users";

const TABS: { id: string; label: Phrase; least: Role; Content(): JSX.Element }[] = [
  { id: "sampling", label: "Sampling", least: "viewer", Content: Sampling },
  { id: "thresholds", label: "Thresholds", least: "viewer", Content: Thresholds },
  { id: "names", label: "Name rules", least: "viewer", Content: NameRules },
  { id: "users", label: "Users", least: "admin", Content: Users },
  { id: "tokens", label: "API tokens", least: "admin", Content: Tokens },
  { id: "audit", label: "Audit log", least: "admin", Content: Audit },
  { id: "account", label: "My password", least: "viewer", Content: Account },
];

export function Settings() {
  const tabs = TABS.filter(({ least }) => hasRole(least));
  const open = tabs.find(({ id }) => id === param("tab")) ?? tabs[0];
  return (
    <Page title={t("Settings")}>
      <nav class="tabs" aria-label={t("Settings")}>
        {tabs.map((tab) => (
          <a href={linkTo("settings", { tab: tab.id })} aria-current={tab === open && "page"}>
            {t(tab.label)}
          </a>
        ))}
      </nav>
      {open && <open.Content />}
    </Page>
  );
}
