import { useEffect, useRef, useState } from "preact/hooks";
import { get } from "../api/http";
import type { Intake } from "../api/intake";
import { dimensionOf, type Report } from "../api/reports";
import type { ServerState } from "../api/server";
import { useLoad } from "../api/useLoad";
import { Notice } from "../parts/Caveats";
import { Choices } from "../parts/Choices";
import { Loaded, Page, Panel } from "../parts/Panel";
import { shortened } from "../parts/Text";
import { TurnedAwayPanel } from "../server/TurnedAway";
import { tick } from "../state/clock";
import { choice, linkTo } from "../state/place";
import { HOUR } from "../state/range";
import { formatCount } from "../text/numbers";
import { t } from "../text/translate";
import { CatSteps, EXAMPLE_SERVICE, JavaSteps, OtlpSteps } from "./Steps";

const LOOK_EVERY_MS = 2000;
const QUIET_MS = 60_000;
const MAX_SERVICES_SHOWN = 8;

/** The trees that each service has sent since shortly before the page was opened. */
type Sent = Map<string, number>;

export function Connect() {
  const client = choice("client", ["java", "otlp", "cat"]);
  const [from] = useState(tick.value.now - QUIET_MS);
  const [round, setRound] = useState(0);
  const load = useLoad("connect", round, async (signal) => {
    const [server, intake, report] = await Promise.all([
      get<ServerState>("state", {}, signal),
      get<Intake>("intake", {}, signal),
      get<Report<{ trees: number }>>("reports/state", { from, to: tick.value.now + HOUR, by: "domain" }, signal),
    ]);
    return { server, intake, sent: new Map(report.rows.map((row) => [dimensionOf(row, "domain"), row.trees])) };
  });

  useEffect(() => {
    const timer = setInterval(() => setRound((last) => last + 1), LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, []);

  return (
    <Page title={t("Connect an application")} about={t("Reports appear within a second of its first request.")}>
      <Arrivals sent={load.data?.sent} />
      <TurnedAwayPanel senders={load.data?.intake.turnedAway ?? []} />
      <Panel
        title={t("Add a client")}
        actions={
          <Choices
            label={t("Client")}
            choices={[
              { label: t("Catamount's Java client"), params: { client: undefined }, chosen: client === "java" },
              { label: "OpenTelemetry", params: { client: "otlp" }, chosen: client === "otlp" },
              { label: t("A CAT client"), params: { client: "cat" }, chosen: client === "cat" },
            ]}
          />
        }
      >
        <Loaded load={load}>
          {({ server, intake }) => (
            <div class="steps">
              {client === "java" && <JavaSteps server={server} intake={intake} />}
              {client === "otlp" && <OtlpSteps intake={intake} />}
              {client === "cat" && <CatSteps server={server} intake={intake} />}
              <p>{t("For an application on another machine, start this server with --host 0.0.0.0.")}</p>
              {server.trees.refused > 0 && (
                <Notice tone="warn">
                  {t("Trees that the server has refused: {count}.", { count: formatCount(server.trees.refused) })}{" "}
                  <a href={linkTo("server")}>{t("See why")}</a>
                </Notice>
              )}
            </div>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}

/** Goes by traffic and not by the list of services, which also has those that reported last week. */
function Arrivals({ sent }: { sent: Sent | undefined }) {
  const atFirst = useRef<Sent | undefined>(undefined);
  atFirst.current ??= sent;
  const before = (name: string) => atFirst.current?.get(name) ?? 0;
  const reporting = [...(sent ?? [])].filter(([name, trees]) => trees > before(name)).map(([name]) => name);
  const arrived = reporting.find((name) => name === EXAMPLE_SERVICE) ?? reporting.find((name) => before(name) === 0);
  const shown = arrived ?? (reporting.length === 1 ? reporting[0] : undefined);
  if (shown !== undefined) {
    return (
      <Notice tone="good">
        {t("{service} is reporting.", { service: shortened(shown, 80) })}{" "}
        <a href={linkTo("transactions", { service: shown })}>{t("Open it")}</a>
      </Notice>
    );
  }
  if (reporting.length > 0) {
    return (
      <Notice tone="plain">
        {t("No new service yet. {count} are reporting, among them {services}.", {
          count: formatCount(reporting.length),
          services: reporting
            .slice(0, MAX_SERVICES_SHOWN)
            .map((name) => shortened(name, 40))
            .join(", "),
        })}{" "}
        <a href={linkTo("server")}>{t("See all senders")}</a>
      </Notice>
    );
  }
  return (
    <div class="notice plain" role="status">
      <span class="pulse" />
      {t("Waiting for an application to report…")}
    </div>
  );
}
