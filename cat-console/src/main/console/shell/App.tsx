import { useEffect } from "preact/hooks";
import { LoginPage } from "../accounts/LoginPage";
import { SessionExpiredDialog } from "../accounts/SessionExpiredDialog";
import { loadSession } from "../api/http";
import { useLoad } from "../api/useLoad";
import { DiscardDialog } from "../forms/DiscardDialog";
import { tick } from "../state/clock";
import { editingInDialog } from "../state/drafts";
import { language, theme } from "../state/preferences";
import { currentRoute, replace } from "../state/route";
import { useSignal } from "../state/Signal";
import { fleet } from "../state/services";
import { session, sessionEnded } from "../state/session";
import { Failed } from "../ui/Panel";
import { Shell } from "./Shell";

/** Everything re-renders when one of these values changes, so the other components simply read them. */
export function App() {
  const { page } = useSignal(currentRoute);
  const current = useSignal(session);
  const ended = useSignal(sessionEnded);
  useSignal(editingInDialog);
  useSignal(fleet);
  useSignal(tick);
  useSignal(theme);
  useSignal(language);
  const first = useLoad("session", 0, loadSession);

  const usedSetupLink = page === "setup" && current?.user;
  useEffect(() => {
    if (usedSetupLink) {
      replace("#/");
    }
  }, [usedSetupLink]);

  if (!current) {
    return <main>{first.error && <Failed error={first.error} retry={first.reload} />}</main>;
  }
  return current.user && page !== "enter" ? (
    <>
      <Shell user={current.user} demo={current.demo} />
      <DiscardDialog />
      {ended && <SessionExpiredDialog />}
    </>
  ) : (
    <LoginPage session={current} />
  );
}
