import { t } from "../i18n/translate";
import { type Tab, TabbedPage } from "../ui/Tabs";
import { ActiveList, HistoryList } from "./AlertLists";
import { RoutesTab } from "./RoutesTab";
import { RulesTab } from "./RulesTab";
import { SendersTab } from "./SendersTab";
import { SilencesTab } from "./SilencesTab";
import { SlosTab } from "./SlosTab";

const TABS: Tab[] = [
  { id: "firing", label: "Firing", Content: ActiveList },
  { id: "history", label: "History", Content: HistoryList },
  { id: "rules", label: "Rules", Content: RulesTab },
  { id: "slos", label: "SLOs", Content: SlosTab },
  { id: "silences", label: "Silences", Content: SilencesTab },
  { id: "routes", label: "Routes", Content: RoutesTab },
  { id: "senders", label: "Senders", Content: SendersTab },
];

export function AlertsPage() {
  return <TabbedPage title={t("Alerts")} tabs={TABS} />;
}
