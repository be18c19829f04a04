import type { Alert, AlertEvent, Delivery } from "../api/alerts";
import { apiUrl, send } from "../api/http";
import { useCurrent } from "../api/useLoad";
import { Asking } from "../parts/Asking";
import { Notice } from "../parts/Caveats";
import { Outcome, useAction } from "../parts/Form";
import { Loaded, Page, Panel } from "../parts/Panel";
import { Badge, Clipped, shortened } from "../parts/Text";
import { linkTo, param } from "../state/place";
import { hasRole } from "../state/session";
import { formatOrDash, formatReading } from "../text/numbers";
import { formatTime } from "../text/times";
import { t, wordFor } from "../text/translate";
import { StateBadge } from "./AlertLists";
import { AddSilence } from "./Silences";
import { DELIVERIES, DOUBTS, EVENTS, whereOf } from "./words";

export function AlertPage() {
  const path = `alerts/${encodeURIComponent(param("id") || "none")}`;
  const load = useCurrent<Alert & { events: AlertEvent[] }>(path);
  const acknowledging = useAction();
  const alert = load.data;
  const acknowledge = () =>
    acknowledging.run(() => send("POST", apiUrl(`${path}/acknowledgement`), {}).then(load.reload));
  return (
    <Page
      title={alert?.rule ?? t("Alerts")}
      about={
        alert && (
          <div class="beside">
            <StateBadge alert={alert} />
            <Clipped text={whereOf(alert) || t("This server")} />
          </div>
        )
      }
      actions={
        alert?.state === "firing" &&
        hasRole("editor") && (
          <>
            {!alert.acknowledgedBy && (
              <button type="button" class="button" onClick={acknowledge}>
                {t("Acknowledge")}
              </button>
            )}
            <AddSilence of={alert} onAdded={load.reload} />
            <Asking
              label={t("Close")}
              question={t("End it without a recovery? It fires again if it breaches.")}
              onAnswer={() => send("DELETE", apiUrl(path)).then(load.reload)}
            />
          </>
        )
      }
    >
      <Outcome of={acknowledging} />
      <Loaded load={load} height={320}>
        {({ summary = "", findings = [], chartUrl, traceUrl, doubt, silenced, unrouted, events }) => (
          <>
            {unrouted && (
              <Notice tone="bad">
                {t("Nobody was told: no route took this alert, or there was no sender.")}{" "}
                <a href={linkTo("alerts", { tab: "routes" })}>{t("Routes")}</a>
              </Notice>
            )}
            {doubt && (
              <Notice tone="warn">
                {t("Its latest minute could not be judged: {why}.", { why: wordFor(DOUBTS, doubt) })}
              </Notice>
            )}
            {silenced && <Notice tone="plain">{t("Silenced")}</Notice>}
            <Panel
              title={t("What changed?")}
              actions={
                <>
                  <a class="button" href={withinTheConsole(chartUrl)}>
                    {t("Open the chart")}
                  </a>
                  {traceUrl && (
                    <a class="button primary" href={withinTheConsole(traceUrl)}>
                      {t("Open the trace")}
                    </a>
                  )}
                </>
              }
            >
              <ol class="findings" lang="en">
                {[summary, ...findings].map((sentence) => (
                  <li>{shortened(sentence, 1000)}</li>
                ))}
              </ol>
            </Panel>
            <Panel title={t("History")}>
              <ol class="findings">
                {events.map((event) => (
                  <EventLine event={event} />
                ))}
              </ol>
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** The viewer may have come by another address than the one in the notification. */
function withinTheConsole(url = ""): string {
  return url.slice(url.indexOf("#"));
}

function EventLine({ event }: { event: AlertEvent }) {
  return (
    <li class="event">
      <time>{formatTime(event.time, "minute")}</time>
      <div>
        <strong>{wordFor(EVENTS, event.kind)}</strong> {shortened(event.text, 1000)}
        {event.values.length > 0 && (
          <small>
            {t("Values judged: {values}", {
              values: event.values.map((value) => formatOrDash(value, formatReading)).join(", "),
            })}
          </small>
        )}
        {event.notification && <Attempts notification={event.notification} />}
      </div>
    </li>
  );
}

function Attempts({ notification }: { notification: string }) {
  const load = useCurrent<{ deliveries: Delivery[] }>("deliveries", { notification });
  return (
    <Loaded load={load} height={18}>
      {({ deliveries }) =>
        deliveries.map(({ state, reason, attempts }) => (
          <>
            {" "}
            <Badge tone={state === "delivered" ? "good" : state === "waiting" ? "warn" : "bad"}>
              {wordFor(DELIVERIES, state)}
            </Badge>{" "}
            {reason}
            {attempts.map(({ time, outcome, answer }) => (
              <small>
                {[formatTime(time, "second"), wordFor(DELIVERIES, outcome), answer].filter(Boolean).join(" · ")}
              </small>
            ))}
          </>
        ))
      }
    </Loaded>
  );
}
