import { useEffect, useRef } from "preact/hooks";
import type { Dashboard } from "../api/generated";
import { get } from "../api/http";
import { useLoad } from "../api/useLoad";
import { PRESET_NAMES } from "../i18n/labels";
import { formatRange, formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { tick } from "../state/clock";
import { chosenPreset, chosenRange } from "../state/range";
import { chosenEnvironment, currentRoute, go, linkHere, param } from "../state/route";
import { Page } from "../ui/Panel";
import { Notice } from "../ui/Text";
import { PanelGrid } from "./PanelGrid";

/** Three refreshes. */
const STALE_AFTER_MS = 90_000;

export function isWallScreen(): boolean {
  return currentRoute.value.page === "dashboard" && param("wall") === "true";
}

/** A dashboard for a screen that nobody attends. Each panel says so itself if its own refresh fails. */
export function WallScreen({ dashboard }: { dashboard: Dashboard }) {
  const { now } = tick.value;
  const contact = useLoad("wall", now, (signal) => get("reports", {}, signal).then(() => now));
  const updated = useRef(now);
  updated.current = contact.data ?? updated.current;
  const isStale = !!contact.error || now - updated.current > STALE_AFTER_MS;
  const time = formatTime(updated.current, "second");

  useEffect(() => {
    const leave = (event: KeyboardEvent) =>
      event.key === "Escape" && !document.querySelector("dialog, .range-menu") && go(linkHere({ wall: undefined }));
    addEventListener("keydown", leave, true);
    return () => removeEventListener("keydown", leave, true);
  }, []);

  const preset = chosenPreset();
  return (
    <Page
      title={dashboard.title}
      about={[chosenEnvironment(), preset ? t(PRESET_NAMES[preset]) : formatRange(chosenRange())]
        .filter(Boolean)
        .join(" · ")}
      actions={
        <>
          {!isStale && (
            <span class="about beside">
              <span class="pulse" />
              {t("Updated {time}", { time })}
            </span>
          )}
          <a class="button quiet" href={linkHere({ wall: undefined })}>
            {t("Leave the wall screen")}
          </a>
        </>
      }
    >
      {isStale && (
        <Notice tone="bad">
          <strong>{t("Stale")}</strong> {t("The server last answered at {time}. This screen keeps trying.", { time })}
        </Notice>
      )}
      <PanelGrid panels={dashboard.panels} />
    </Page>
  );
}
