import { AuditLogTab } from "../accounts/AuditLogTab";
import { PasswordTab } from "../accounts/PasswordTab";
import { TeamsTab } from "../accounts/TeamsTab";
import { TokensTab } from "../accounts/TokensTab";
import { UsersTab } from "../accounts/UsersTab";
import { t } from "../i18n/translate";
import { NameRulesTab } from "../runtimesettings/NameRulesTab";
import { SamplingTab } from "../runtimesettings/SamplingTab";
import { ThresholdsTab } from "../runtimesettings/ThresholdsTab";
import { administersAll, session } from "../state/session";
import { type Tab, TabbedPage } from "../ui/Tabs";

const TABS: Tab[] = [
  { id: "sampling", label: "Sampling", Content: SamplingTab },
  { id: "thresholds", label: "Thresholds", Content: ThresholdsTab },
  { id: "names", label: "Name rules", Content: NameRulesTab },
  { id: "users", label: "Users", isShown: administersAll, Content: UsersTab },
  { id: "teams", label: "Teams", Content: TeamsTab },
  { id: "tokens", label: "API tokens", isShown: administersAll, Content: TokensTab },
  { id: "audit", label: "Audit log", isShown: administersAll, Content: AuditLogTab },
  { id: "account", label: "My password", isShown: () => !!session.value?.user?.local, Content: PasswordTab },
];

export function SettingsPage() {
  return <TabbedPage title={t("Settings")} tabs={TABS} />;
}
