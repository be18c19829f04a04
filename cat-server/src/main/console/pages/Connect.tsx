import { useEffect, useRef } from "preact/hooks";
import type { Domains, ServerState } from "../api/server";
import { useOnce } from "../api/useLoad";
import { Notice } from "../parts/Caveats";
import { Choices } from "../parts/Choices";
import { Loaded, Page, Panel } from "../parts/Panel";
import { Code, shortened } from "../parts/Text";
import { choice, linkTo } from "../state/place";
import { formatCount } from "../text/numbers";
import { t } from "../text/translate";

const LOOK_EVERY_MS = 2000;

export function Connect() {
  const client = choice("client", ["java", "otlp", "cat"]);
  const state = useOnce<ServerState>("state");
  const domains = useOnce<Domains>("domains");
  const knownAtFirst = useRef<Set<string> | undefined>(undefined);
  const names = domains.data?.domains.map(({ name }) => name);
  knownAtFirst.current ??= names && new Set(names);
  const arrived = names?.find((name) => !knownAtFirst.current?.has(name));

  useEffect(() => {
    const timer = setTimeout(() => [domains, state].forEach((load) => load.reload()), LOOK_EVERY_MS);
    return () => clearTimeout(timer);
  }, [domains.data, domains.error]);

  return (
    <Page title={t("Connect an application")} about={t("Reports appear within a second of its first request.")}>
      {arrived === undefined ? (
        <div class="notice plain" role="status">
          <span class="pulse" />
          {t("Waiting for an application to report…")}
        </div>
      ) : (
        <Notice tone="good">
          {t("{service} is reporting.", { service: shortened(arrived, 80) })}{" "}
          <a href={linkTo("transactions", { service: arrived })}>{t("Open it")}</a>
        </Notice>
      )}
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
        <Loaded load={state}>
          {(server) => (
            <div class="steps">
              {client === "java" && <JavaSteps server={server} />}
              {client === "otlp" && <OtlpSteps />}
              {client === "cat" && <CatSteps server={server} />}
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

function JavaSteps({ server }: { server: ServerState }) {
  const code = `import io.catamount.client.Catamount;
import io.catamount.client.Transaction;

public class Hello {
    public static void main(String[] arguments) {
        try (Catamount cat = Catamount.start("hello", "${location.hostname}:${server.connections.port}");
                Transaction request = cat.transaction("URL", "/hello")) {
            cat.event("Greeting", "world");
        }
    }
}`;
  return (
    <>
      <p>{t("Save this as Hello.java. It starts a client, and times one request.")}</p>
      <Code label="Hello.java" text={code} />
      <p>{t("Run it with the jar from the server's client folder.")}</p>
      <Code label={t("Command")} text={`java -cp client/cat-client-${server.version}.jar Hello.java`} />
    </>
  );
}

function OtlpSteps() {
  const variables = `export OTEL_SERVICE_NAME=hello
export OTEL_EXPORTER_OTLP_ENDPOINT=${new URL(".", location.href).href.slice(0, -1)}`;
  return (
    <>
      <p>{t("Set these variables, and start the application with any OpenTelemetry agent or SDK.")}</p>
      <Code label={t("Command")} text={variables} />
    </>
  );
}

function CatSteps({ server }: { server: ServerState }) {
  const httpPort = location.port || (location.protocol === "https:" ? "443" : "80");
  const xml = `<config mode="client">
  <servers>
    <server ip="${location.hostname}" port="${server.connections.port}" http-port="${httpPort}"/>
  </servers>
</config>`;
  return (
    <>
      <p>
        {t("CAT's clients work unchanged. Put this server's address in their client.xml, and restart the application.")}
      </p>
      <Code label="client.xml" text={xml} />
    </>
  );
}
