import type { AlertStory, Answers } from "../api/generated";
import { apiUrl, send } from "../api/http";
import { useCurrent } from "../api/useLoad";
import { ActionDialog } from "../forms/ActionDialog";
import { Outcome, useAction } from "../forms/Form";
import { formatOrDash, formatReading } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { labelFor, t } from "../i18n/translate";
import { linkTo, param } from "../state/route";
import { hasRole } from "../state/session";
import { Loaded, Page, Panel } from "../ui/Panel";
import { Badge, Clipped, Notice, shortened } from "../ui/Text";
import { StateBadge } from "./AlertLists";
import { DELIVERIES, EVENTS, scopeOf, UNEVALUATED_REASONS } from "./labels";
import { AddSilence } from "./SilencesTab";

export function AlertPage() {
  const path = `alerts/${encodeURIComponent(param("id") || "none")}`;
  const load = useCurrent<AlertStory>(path);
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
            <Clipped text={scopeOf(alert) || t("This server")} />
            {alert.owner && (
              <Badge tone="plain">{t("{label}: {value}", { label: t("Team"), value: alert.owner })}</Badge>
            )}
            {alert.runbookUrl && (
              <a href={alert.runbookUrl} target="_blank" rel="noreferrer">
                {t("Runbook")}
              </a>
            )}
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
            <ActionDialog
              label={t("Close")}
              title={t("Close this alert without waiting for recovery? It fires again if the condition still holds.")}
              onSubmit={() => send("DELETE", apiUrl(path)).then(load.reload)}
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
                {t("Nobody was notified: no route matches this alert, or there is no sender.")}{" "}
                <a href={linkTo("alerts", { tab: "routes" })}>{t("Routes")}</a>
              </Notice>
            )}
            {doubt && (
              <Notice tone="warn">
                {t("The latest minute could not be evaluated: {why}.", { why: labelFor(UNEVALUATED_REASONS, doubt) })}
              </Notice>
            )}
            {silenced && <Notice tone="plain">{t("Silenced")}</Notice>}
            <Panel
              title={t("What changed?")}
              actions={
                <>
                  <a class="button" href={fragmentOf(chartUrl)}>
                    {t("Open the chart")}
                  </a>
                  {/#\/(transactions|deploys)\?/.test(chartUrl ?? "") && (
                    <a class="button" href={fragmentOf(chartUrl).replace(/^#\/\w+/, "#/profiles")}>
                      {t("Open the profile")}
                    </a>
                  )}
                  {traceUrl && (
                    <a class="button primary" href={fragmentOf(traceUrl)}>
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

/** The viewer may reach the console by another address than the one in the notification's link. */
function fragmentOf(url = ""): string {
  return url.slice(url.indexOf("#"));
}

function EventLine({ event }: { event: AlertStory["events"][number] }) {
  return (
    <li class="event">
      <time>{formatTime(event.time, "minute")}</time>
      <div>
        <strong>{labelFor(EVENTS, event.kind)}</strong> {shortened(event.text, 1000)}
        {event.values.length > 0 && (
          <small>
            {t("Values evaluated: {values}", {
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
  const load = useCurrent<Answers["listDeliveries"]>("deliveries", { notification });
  return (
    <Loaded load={load} height={18}>
      {({ deliveries }) =>
        deliveries.map(({ state, reason, attempts }) => (
          <>
            {" "}
            <Badge tone={state === "delivered" ? "good" : state === "waiting" ? "warn" : "bad"}>
              {labelFor(DELIVERIES, state)}
            </Badge>{" "}
            {reason}
            {attempts.map(({ time, outcome, answer }) => (
              <small>
                {[formatTime(time, "second"), labelFor(DELIVERIES, outcome), answer].filter(Boolean).join(" · ")}
              </small>
            ))}
          </>
        ))
      }
    </Loaded>
  );
}
