import { useEffect } from "preact/hooks";
import { loadSession } from "../api/http";
import { useLoad } from "../api/useLoad";
import { DiscardQuestion } from "../forms/DiscardQuestion";
import { Failed } from "../parts/Panel";
import { tick } from "../state/clock";
import { editingInDialog } from "../state/drafts";
import { place, replace } from "../state/place";
import { language, theme } from "../state/preferences";
import { session, sessionEnded } from "../state/session";
import { useWatched } from "../state/Watched";
import { Entrance } from "./Entrance";
import { Shell } from "./Shell";
import { SignInAgain } from "./SignInAgain";

/** Everything is drawn again when one of these values changes, so the other components simply read them. */
export function App() {
  const { page } = useWatched(place);
  const current = useWatched(session);
  const ended = useWatched(sessionEnded);
  useWatched(editingInDialog);
  useWatched(tick);
  useWatched(theme);
  useWatched(language);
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
      <DiscardQuestion />
      {ended && <SignInAgain />}
    </>
  ) : (
    <Entrance session={current} />
  );
}
