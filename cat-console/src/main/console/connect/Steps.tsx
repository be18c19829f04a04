import type { Intake } from "../api/intake";
import type { ServerState } from "../api/server";
import { Notice } from "../parts/Caveats";
import { Code } from "../parts/Text";
import { t } from "../text/translate";

export const EXAMPLE_SERVICE = "hello";

const TOKEN = "YOUR_INGEST_TOKEN";

export function JavaSteps({ server, intake }: { server: ServerState; intake: Intake }) {
  const code = `import io.catamount.client.Catamount;
import io.catamount.client.Transaction;

public class Hello {
    public static void main(String[] arguments) {
        try (Catamount cat = Catamount.start("${EXAMPLE_SERVICE}", "${location.hostname}:${server.connections.port}");
                Transaction request = cat.transaction("URL", "/hello")) {
            cat.event("Greeting", "world");
        }
    }
}`;
  const variables = (intake.needsToken ? `CAT_INGEST_TOKEN=${TOKEN} ` : "") + (intake.needsTls ? "CAT_TLS=true " : "");
  return (
    <>
      <p>{t("Save this as Hello.java. It starts a client, and times one request.")}</p>
      <Code label="Hello.java" text={code} />
      <p>{t("Run it with the jar from the server's client folder.")}</p>
      <Code label={t("Command")} text={`${variables}java -cp client/cat-client-${server.version}.jar Hello.java`} />
      <Credentials intake={intake} trustVariable="CAT_TLS_TRUST" />
    </>
  );
}

export function OtlpSteps({ intake }: { intake: Intake }) {
  const variables = [
    `export OTEL_SERVICE_NAME=${EXAMPLE_SERVICE}`,
    `export OTEL_EXPORTER_OTLP_ENDPOINT=${new URL(".", location.href).href.slice(0, -1)}`,
    ...(intake.needsToken ? [`export OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20${TOKEN}"`] : []),
  ];
  return (
    <>
      <p>{t("Set these variables, and start the application with any OpenTelemetry agent or SDK.")}</p>
      <Code label={t("Command")} text={variables.join("\n")} />
      <Credentials intake={intake} trustVariable="OTEL_EXPORTER_OTLP_CERTIFICATE" />
    </>
  );
}

function Credentials({ intake, trustVariable }: { intake: Intake; trustVariable: string }) {
  return (
    <>
      {intake.needsToken && <p>{t("Put this server's ingest-token in the place of {token}.", { token: TOKEN })}</p>}
      {intake.needsTls && (
        <p>
          {t("If the certificate is from an authority of your own, set {variable} to that authority's PEM file.", {
            variable: trustVariable,
          })}
        </p>
      )}
    </>
  );
}

export function CatSteps({ server, intake }: { server: ServerState; intake: Intake }) {
  // CAT's clients cannot use TLS, so they go past whatever gives this page its HTTPS.
  const httpPort = location.protocol === "https:" ? intake.httpPort : location.port || "80";
  const xml = `<config mode="client">
  <servers>
    <server ip="${location.hostname}" port="${server.connections.port}" http-port="${httpPort}"/>
  </servers>
</config>`;
  const networks = intake.catNetworks;
  return (
    <>
      {networks?.length === 0 && (
        <Notice tone="warn">
          {t(
            "CAT's clients cannot show the ingest token, so they are turned away. Name their networks in cat-networks.",
          )}
        </Notice>
      )}
      <p>
        {t("CAT's clients work unchanged. Put this server's address in their client.xml, and restart the application.")}
      </p>
      <Code label="client.xml" text={xml} />
      {!!networks?.length && <p>{t("They are let in only from {networks}.", { networks: networks.join(", ") })}</p>}
    </>
  );
}
