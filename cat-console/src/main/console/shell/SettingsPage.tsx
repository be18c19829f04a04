import { AuditLogTab } from "../accounts/AuditLogTab";
import { PasswordTab } from "../accounts/PasswordTab";
import { TokensTab } from "../accounts/TokensTab";
import { UsersTab } from "../accounts/UsersTab";
import { t } from "../i18n/translate";
import { NameRulesTab } from "../runtimesettings/NameRulesTab";
import { SamplingTab } from "../runtimesettings/SamplingTab";
import { ThresholdsTab } from "../runtimesettings/ThresholdsTab";
import { type Tab, TabbedPage } from "../ui/Tabs";

const TABS: Tab[] = [
  { id: "sampling", label: "Sampling", Content: SamplingTab },
  { id: "thresholds", label: "Thresholds", Content: ThresholdsTab },
  { id: "names", label: "Name rules", Content: NameRulesTab },
  { id: "users", label: "Users", least: "admin", Content: UsersTab },
  { id: "tokens", label: "API tokens", least: "admin", Content: TokensTab },
  { id: "audit", label: "Audit log", least: "admin", Content: AuditLogTab },
  { id: "account", label: "My password", Content: PasswordTab },
];

export function SettingsPage() {
  return <TabbedPage title={t("Settings")} tabs={TABS} />;
}
