import type { Answers, State } from "../api/generated";
import { t } from "../i18n/translate";
import { Code, Notice } from "../ui/Text";

export const EXAMPLE_SERVICE = "hello";

const TOKEN = "YOUR_INGEST_TOKEN";

export function JavaSteps({ server, intake }: { server: State; intake: Answers["intake"] }) {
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

export function OtlpSteps({ intake }: { intake: Answers["intake"] }) {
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

function Credentials({ intake, trustVariable }: { intake: Answers["intake"]; trustVariable: string }) {
  return (
    <>
      {intake.needsToken && <p>{t("Replace {token} with this server's ingest-token.", { token: TOKEN })}</p>}
      {intake.needsTls && (
        <p>
          {t("If the certificate is from a private CA, set {variable} to the CA's PEM file.", {
            variable: trustVariable,
          })}
        </p>
      )}
    </>
  );
}

export function CatSteps({ server, intake }: { server: State; intake: Answers["intake"] }) {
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
          {t("CAT clients cannot send the ingest token, so they are rejected. List their networks in cat-networks.")}
        </Notice>
      )}
      <p>
        {t("CAT clients work unchanged. Put this server's address in their client.xml, and restart the application.")}
      </p>
      <Code label="client.xml" text={xml} />
      {!!networks?.length && <p>{t("They are accepted only from {networks}.", { networks: networks.join(", ") })}</p>}
    </>
  );
}
