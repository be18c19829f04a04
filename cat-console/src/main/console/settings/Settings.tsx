import { type Tab, TabbedPage } from "../parts/Tabs";
import { t } from "../text/translate";
import { Account } from "./Account";
import { Audit } from "./Audit";
import { NameRules } from "./NameRules";
import { Sampling } from "./Sampling";
import { Thresholds } from "./Thresholds";
import { Tokens } from "./Tokens";
import { Users } from "./Users";

const TABS: Tab[] = [
  { id: "sampling", label: "Sampling", Content: Sampling },
  { id: "thresholds", label: "Thresholds", Content: Thresholds },
  { id: "names", label: "Name rules", Content: NameRules },
  { id: "users", label: "Users", least: "admin", Content: Users },
  { id: "tokens", label: "API tokens", least: "admin", Content: Tokens },
  { id: "audit", label: "Audit log", least: "admin", Content: Audit },
  { id: "account", label: "My password", Content: Account },
];

export function Settings() {
  return <TabbedPage title={t("Settings")} tabs={TABS} />;
}
