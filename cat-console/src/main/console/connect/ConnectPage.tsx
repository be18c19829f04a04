import { useRef, useState } from "preact/hooks";
import type { Answers, State, StateFigures } from "../api/generated";
import { get } from "../api/http";
import { useLoad } from "../api/useLoad";
import { formatCount } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { RejectedClientsPanel } from "../operations/RejectedClients";
import { dimensionOf, type Report } from "../reports/api";
import { tick, usePolling } from "../state/clock";
import { HOUR } from "../state/range";
import { choiceParam, linkTo } from "../state/route";
import { Loaded, Page, Panel } from "../ui/Panel";
import { Notice, shortened } from "../ui/Text";
import { ViewSwitch } from "../ui/ViewSwitch";
import { CatSteps, EXAMPLE_SERVICE, JavaSteps, OtlpSteps } from "./Steps";

const QUIET_MS = 60_000;
const MAX_SERVICES_SHOWN = 8;

/** The trees that each service has sent since shortly before the page was opened. */
type Sent = Map<string, number>;

const MAX_ENVIRONMENTS = 20;

export function ConnectPage() {
  const client = choiceParam("client", ["java", "otlp", "cat"]);
  const [from] = useState(tick.value.now - QUIET_MS);
  const load = useLoad("connect", usePolling(), async (signal) => {
    const { environments } = await get<Answers["domains"]>("domains", {}, signal);
    const [server, intake, ...reports] = await Promise.all([
      get<State>("state", {}, signal),
      get<Answers["intake"]>("intake", {}, signal),
      ...environments
        .slice(0, MAX_ENVIRONMENTS)
        .map((environment) =>
          get<Report<StateFigures>>(
            "reports/state",
            { environment, from, to: tick.value.now + HOUR, by: "domain" },
            signal,
          ),
        ),
    ]);
    const byName = Map.groupBy(
      reports.flatMap(({ rows }) => rows),
      (row) => dimensionOf(row, "domain"),
    );
    return {
      server,
      intake,
      sent: new Map([...byName].map(([name, rows]) => [name, rows.reduce((sum, { trees }) => sum + trees, 0)])),
    };
  });

  return (
    <Page title={t("Connect an application")} about={t("Reports appear within a second of its first request.")}>
      <ReportingNotice sent={load.data?.sent} />
      <RejectedClientsPanel clients={load.data?.intake.turnedAway ?? []} />
      <Panel
        title={t("Add a client")}
        actions={
          <ViewSwitch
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
                  {t("Message trees refused by the server: {count}.", { count: formatCount(server.trees.refused) })}{" "}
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

/** Detects a service by its traffic, since the list of services includes those that stopped reporting long ago. */
function ReportingNotice({ sent }: { sent: Sent | undefined }) {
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
        <a href={linkTo("transactions", { service: shown })}>{t("View transactions")}</a>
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
        <a href={linkTo("server")}>{t("See all clients")}</a>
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
