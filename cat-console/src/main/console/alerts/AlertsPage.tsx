import { type Tab, TabbedPage } from "../parts/Tabs";
import { t } from "../text/translate";
import { ActiveList, HistoryList } from "./AlertLists";
import { Routes } from "./Routes";
import { Rules } from "./Rules";
import { SenderList } from "./Senders";
import { Silences } from "./Silences";
import { Slos } from "./Slos";

const TABS: Tab[] = [
  { id: "firing", label: "Firing", Content: ActiveList },
  { id: "history", label: "History", Content: HistoryList },
  { id: "rules", label: "Rules", Content: Rules },
  { id: "slos", label: "SLOs", Content: Slos },
  { id: "silences", label: "Silences", Content: Silences },
  { id: "routes", label: "Routes", Content: Routes },
  { id: "senders", label: "Senders", Content: SenderList },
];

export function AlertsPage() {
  return <TabbedPage title={t("Alerts")} tabs={TABS} />;
}
