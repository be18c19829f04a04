package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.Kafka;
import io.catamount.testkit.engines.ObjectStore;
import io.catamount.testkit.engines.Postgres;
import io.catamount.testkit.engines.SharedEngines;
import io.catamount.testkit.load.Load;
import io.catamount.testkit.load.ShopTraffic;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tarball's chart on a real API server. No container can run, so each {@link LocalPod} is a process. */
class HelmIT extends PackagedProduct {
    private static final int TREES = 200;
    private static final String GENERATED = "catamount-generated";

    /** It would break a template that took it for YAML, for a template or for a shell's words. */
    private static final String AWKWARD = "a: b #c\n---\n{{ .Release }} \"d\" 'e' $(HOME) <f> & \\d{3} 监控\u2028g";

    private static final String CLUSTER = """
cluster: {enabled: true, replicas: 2}
secrets:
  store-url: {name: database, key: jdbc.uri}
  s3-access-key: {name: bucket}
  s3-secret-key: {name: bucket}
settings: {store-mode: db, kafka: ["%s"], s3-url: "%s", kafka-partitions: 2}
""";

    private static Kubernetes kubernetes;
    private static int namespaces;

    private Kubernetes.Namespace namespace;
    private Path folder;

    @BeforeAll
    static void startKubernetes() throws Exception {
        if (System.getenv(Kubernetes.PROGRAMS) != null) {
            kubernetes = new Kubernetes();
        }
    }

    @AfterAll
    static void stopKubernetes() {
        if (kubernetes != null) {
            kubernetes.closeWithEtcd();
        }
    }

    @BeforeEach
    void makeNamespace(@TempDir Path temporary) {
        assumeTrue(kubernetes != null, Kubernetes.PROGRAMS + " names no folder; ./test.sh sets it");
        // YAML would take this name for a number.
        namespace = kubernetes.newNamespace(Integer.toString(++namespaces));
        folder = temporary;
    }

    @Test
    void oneServerKeepsItsDataAndItsSecretsThroughAnUpgrade() throws IOException {
        String notes = helm("install", "");
        Map<String, String> generated = namespace.secret(GENERATED);
        assertThat(notes).contains("logs catamount-0", GENERATED).doesNotContain(generated.values());
        assertThat(generated.values()).hasSize(2).doesNotHaveDuplicates();
        assertThat(replicasOf("catamount")).isEqualTo(1);
        assertThat(namespace.names("poddisruptionbudgets")).isEmpty();

        LocalPod first = pod("catamount", 0);
        assertThat(first.variables).containsEntry("JAVA_OPTS", "-Xmx1643m");
        assertThat(first.settings().get(Setting.ADVERTISE))
                .extracting(InetSocketAddress::getHostString)
                .containsExactly("catamount." + namespaces + ".svc");
        ServerProcess server = run(first);
        Api api = new Api(server.httpPort(), generated.get("admin-token"));
        sendTrees(server);
        assertShopTreesCountedOnce(api, TREES);

        try (StandIn webhook = new StandIn(Vendor.WEBHOOK)) {
            saveSender(api, webhook);
            stop(first, server);

            namespace.createSecret(
                    "certificate",
                    Map.of(
                            "tls.crt", Files.readString(kubernetes.certificate.chain()),
                            "tls.key", Files.readString(kubernetes.certificate.key())));
            helm("upgrade", """
tls: {secretName: certificate}
ingress: {enabled: true, host: monitor.example.com, tlsSecretName: certificate}
resources: {limits: {memory: 0.5Gi}}
settings: {http-port: 9090, otlp-ports: [4317, 4318], max-names: 1000000, domain-sample: {shop: 0.0001}, mask: false}
""");
            assertThat(namespace.secret(GENERATED)).isEqualTo(generated);

            LocalPod second = pod("catamount", 0);
            Settings settings = second.settings();
            assertThat(second.variables).containsEntry("JAVA_OPTS", "-Xmx260m");
            assertThat(settings.get(Setting.PUBLIC_URL)).isEqualTo("https://monitor.example.com/");
            assertThat(settings.get(Setting.MAX_NAMES)).isEqualTo(1_000_000);
            assertThat(settings.get(Setting.DOMAIN_SAMPLE)).isEqualTo(Map.of("shop", 0.0001));
            assertThat(settings.get(Setting.MASK)).isFalse();
            assertThat(portsBehind("catamount", second)).containsExactlyInAnyOrder(2280, 9090, 8443, 4317, 4318);
            JsonNode backend = namespace.get("ingresses/catamount").at("/spec/rules/0/http/paths/0/backend/service");
            JsonNode console =
                    namespace.get("services/" + backend.path("name").asText()).path("spec");
            assertThat(console.path("publishNotReadyAddresses").asBoolean()).isTrue();
            assertThat(second.port(LocalPod.named(
                                    console.path("ports"),
                                    backend.at("/port/name").asText())
                            .path("targetPort")))
                    .isEqualTo(settings.httpsPort().orElseThrow());

            run(second);
            api = kubernetes.https(second.httpsPort, generated.get("admin-token"));
            assertShopTreesCountedOnce(api, TREES);
            assertSenderSigns(api, webhook);
        }
    }

    @Test
    void aClusterCountsAsOneAndTakesAnUpgradedServer() throws IOException {
        SharedEngines.assumeInstalled();
        try (Postgres database = new Postgres();
                ObjectStore bucket = new ObjectStore();
                Kafka kafka = new Kafka();
                StandIn webhook = new StandIn(Vendor.WEBHOOK)) {
            List<String> s3 = bucket.flags("helm").stream()
                    .map(flag -> flag.substring(flag.indexOf('=') + 1))
                    .toList();
            // As `echo` and editors leave them, with a line break.
            namespace.createSecret("database", Map.of("jdbc.uri", database.newUrl() + "\n"));
            namespace.createSecret("bucket", Map.of("s3-access-key", s3.get(1), "s3-secret-key", s3.get(2)));
            String values = CLUSTER.formatted(kafka.address(), s3.get(0));

            helm("install", values, "--set=settings.drain-time=0s");
            Map<String, String> generated = namespace.secret(GENERATED);
            assertThat(replicasOf("catamount-cluster")).isEqualTo(2);
            assertThat(namespace.names("persistentvolumeclaims")).isEmpty();
            LocalPod first = pod("catamount-cluster", 0);
            assertSelects(namespace.get("poddisruptionbudgets/catamount").at("/spec/selector/matchLabels"), first);
            ServerProcess older = run(first);
            Api olderApi = new Api(older.httpPort(), generated.get("admin-token"));
            sendTrees(older);
            olderApi.awaitSettled(TREES);
            saveSender(olderApi, webhook);

            // A rolling update begins with the last pod.
            helm("upgrade", values, "--set=settings.drain-time=2m,cluster.replicas=3");
            assertThat(namespace.secret(GENERATED)).isEqualTo(generated);
            assertThat(replicasOf("catamount-cluster")).isEqualTo(3);
            Api api = new Api(run(pod("catamount-cluster", 2)).httpPort(), generated.get("admin-token"));
            Await.until(api::state, state -> countingNodes(state).equals(List.of(0, 2)));
            stop(first, older);

            Await.until(
                    api::state,
                    state -> countingNodes(state).equals(List.of(2))
                            && state.path("problems").isEmpty());
            assertShopTreesCountedOnce(api, TREES);
            assertThat(bucket.keys("helm")).isNotEmpty();
            assertSenderSigns(api, webhook);
        }
    }

    @Test
    void theVolumeAndTheSecretsOutlastAChangeOfModeAndAnUninstall() throws IOException {
        helm("install", "");
        JsonNode claim = namespace.get("persistentvolumeclaims/catamount").at("/metadata/uid");
        Map<String, String> generated = namespace.secret(GENERATED);

        helm("upgrade", CLUSTER.formatted("127.0.0.1:1", "http://127.0.0.1:1/traces"));
        assertThat(namespace.names("statefulsets")).containsExactly("catamount-cluster");
        helm("upgrade", "stopped: true");
        assertThat(namespace.names("statefulsets")).containsExactly("catamount");
        assertThat(replicasOf("catamount")).isZero();
        assertThat(namespace.helm("uninstall", "catamount").status()).isZero();
        assertThat(namespace.names("statefulsets")).isEmpty();
        helm("install", "");

        JsonNode kept = namespace.get("persistentvolumeclaims/catamount").path("metadata");
        assertThat(kept.path("uid")).isEqualTo(claim);
        assertThat(kept.has("deletionTimestamp")).isFalse();
        assertThat(namespace.secret(GENERATED)).isEqualTo(generated);

        // As Argo CD would, whose lookup finds nothing.
        ObjectNode secret = (ObjectNode) namespace.get("secrets/" + GENERATED);
        secret.set("data", rendered("Secret", "").get(0).path("data"));
        assertThat(namespace.call("PUT", "secrets/" + GENERATED, secret).body()).contains("field is immutable");
    }

    @Test
    void withSecretsOfOnesOwnNothingIsRandom() throws IOException {
        String values = "secrets: {admin-token: {name: own, key: CAT_ADMIN_TOKEN}, secret-key: {name: own}}";
        namespace.createSecret("own", Map.of("CAT_ADMIN_TOKEN", "own-token", "secret-key", "k".repeat(32)));

        assertThat(helm("template", values)).isEqualTo(helm("template", values));
        helm("install", values);

        assertThat(namespace.names("secrets")).doesNotContain(GENERATED);
        LocalPod pod = pod("catamount", 0);
        assertThat(pod.settings().get(Setting.ADMIN_TOKEN)).isEqualTo("own-token");
        assertThat(pod.path("/etc/catamount/secrets/secret-key")).hasContent("k".repeat(32));
    }

    @Test
    void usersTextStaysTextAndASecretSettingStaysSecret() throws IOException {
        Map<String, String> annotations = Map.of("example.com/note", AWKWARD);
        helm(
                "install",
                new YAMLMapper()
                        .writeValueAsString(Map.of(
                                "settings",
                                        Map.of("mask-pattern", Pattern.quote(AWKWARD), "ingest-token", "{{t0ken}}:#'"),
                                "podAnnotations", annotations,
                                "podLabels", Map.of("team", "007", "app.kubernetes.io/name", "other"),
                                "service", Map.of("annotations", annotations),
                                "serviceAccount", Map.of("annotations", annotations),
                                "ingress",
                                        Map.of(
                                                "enabled",
                                                true,
                                                "host",
                                                "monitor.example.com",
                                                "annotations",
                                                annotations))));

        LocalPod pod = pod("catamount", 0);
        assertThat(pod.settings().get(Setting.MASK_PATTERN))
                .extracting(Pattern::pattern)
                .containsExactly(Pattern.quote(AWKWARD));
        assertThat(pod.settings().get(Setting.INGEST_TOKEN)).isEqualTo("{{t0ken}}:#'");
        assertThat(namespace.get("configmaps/catamount").toString() + pod.pod).doesNotContain("t0ken");
        assertThat(pod.pod.at("/metadata/labels/team").asText()).isEqualTo("007");
        for (String kind :
                List.of("services/catamount", "serviceaccounts/catamount", "ingresses/catamount", "pods/catamount-0")) {
            assertThat(namespace
                            .get(kind)
                            .at("/metadata/annotations/example.com~1note")
                            .asText())
                    .as(kind)
                    .isEqualTo(AWKWARD);
        }
    }

    @Test
    void thePodsRollWhenTheyWouldReadSomethingElse() throws IOException {
        List<JsonNode> pods = new ArrayList<>();
        for (String values : List.of(
                "",
                "settings: {trace-retention: 3d}",
                "settings: {ingest-token: one}",
                "settings: {ingest-token: two}",
                "ingress: {enabled: true, host: monitor.example.com}",
                "serviceAccount: {annotations: {eks.amazonaws.com/role-arn: 'arn:aws:iam::1:role/cat'}}")) {
            pods.add(rendered("StatefulSet", values).get(0).at("/spec/template"));
        }

        assertThat(pods).doesNotHaveDuplicates();
        assertThat(rendered("StatefulSet", "service: {type: NodePort}").get(0).at("/spec/template"))
                .isEqualTo(pods.get(0));
    }

    @Test
    void aRoleTakesThePlaceOfTheBucketsKeys() throws IOException {
        String values = """
cluster: {enabled: true}
serviceAccount: {name: traces}
settings: {kafka: "127.0.0.1:1", store-mode: redis, store-url: "redis://127.0.0.1:1", s3-url: "http://127.0.0.1:1/b"}
""";
        String role = "--set=settings.s3-credentials=role";
        assertThat(tryHelm("template", values).err()).contains("needs s3-access-key");
        assertThat(tryHelm("template", values, role, "--set=secrets.s3-secret-key.name=bucket")
                        .err())
                .contains("takes no s3-access-key");

        helm("install", values, role);

        LocalPod pod = pod("catamount-cluster", 1);
        assertThat(pod.settings().get(Setting.S3_CREDENTIALS)).isEqualTo("role");
        assertThat(pod.pod.at("/spec/serviceAccountName").asText()).isEqualTo("traces");
    }

    @Test
    void theNamespaceRefusesAPodThatIsNotRestricted() throws IOException {
        helm("install", "securityContext: {allowPrivilegeEscalation: true}");

        Api.Reply refused = namespace.call("POST", "pods", namespace.podOf("catamount", 0));

        assertThat(refused.status()).isEqualTo(403);
        assertThat(refused.body()).contains("violates PodSecurity");
    }

    @Test
    void theChartHasTheTarballsVersion() throws IOException {
        String image = rendered("StatefulSet", "")
                .get(0)
                .at("/spec/template/spec/containers/0/image")
                .asText();

        assertThat(Installation.tarball()).hasFileName(image.replace(':', '-') + ".tar.gz");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
persistance: {size: 1Gi}                                          | persistance
ingress: {enable: true}                                           | enable
settings: {trace-retension: 3d}                                   | trace-retension
secrets: {store-url: {secretName: db}}                            | secretName
settings: {server-node: 1}                                        | belongs to the pod
resources: {limits: {memory: 256Mi}}                              | at least 512Mi
resources: {limits: {memory: 2048m}}                              | memory
ingress: {enabled: true}                                          | needs ingress.host
settings: {kafka: "k:1"}                                          | need cluster.enabled
settings: {store-mode: db}                                        | need each other
cluster: {enabled: true}                                          | needs settings.kafka
{settings: {admin-token: a}, secrets: {admin-token: {name: own}}} | give it once
""")
    void aMistakeIsRefusedBeforeAnythingChanges(String values, String cause) throws IOException {
        Installation.Outcome outcome = tryHelm("template", values);

        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.err()).contains(cause);
    }

    private Installation.Outcome tryHelm(String verb, String values, String... flags) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                verb,
                "catamount",
                installation.home().resolve("deploy/helm/catamount").toString(),
                "--values=" + Files.writeString(folder.resolve("values.yaml"), values)));
        arguments.addAll(List.of(flags));
        return namespace.helm(arguments.toArray(String[]::new));
    }

    private String helm(String verb, String values, String... flags) throws IOException {
        Installation.Outcome outcome = tryHelm(verb, values, flags);
        assertThat(outcome.status()).as(outcome.err()).isZero();
        return outcome.out();
    }

    private List<JsonNode> rendered(String kind, String values) throws IOException {
        return new YAMLMapper()
                .readerFor(JsonNode.class).<JsonNode>readValues(helm("template", values)).readAll().stream()
                        .filter(object -> object.path("kind").asText().equals(kind))
                        .toList();
    }

    private int replicasOf(String statefulSet) {
        return namespace
                .get("statefulsets/" + statefulSet)
                .required("spec")
                .required("replicas")
                .asInt();
    }

    /** Admits the pod, and checks that Kubernetes and the server agree on where it listens, writes and how long it stops. */
    private LocalPod pod(String statefulSet, int ordinal) throws IOException {
        LocalPod pod = new LocalPod(namespace, statefulSet, ordinal, folder.resolve("pod-" + ordinal));
        Settings settings = pod.settings();
        assertThat(settings.node()).isEqualTo(ordinal);
        assertThat(settings.get(Setting.HOST).isAnyLocalAddress()).isTrue();
        assertThat(settings.get(Setting.DATA_DIR)).isEqualTo(pod.path("/var/lib/catamount"));
        assertThat(pod.container.at("/securityContext/readOnlyRootFilesystem").asBoolean())
                .isTrue();
        assertThat(Duration.ofSeconds(
                        pod.pod.at("/spec/terminationGracePeriodSeconds").asLong()))
                .isGreaterThan(settings.get(Setting.DRAIN_TIME).plusSeconds(90));
        assertThat(portsBehind("catamount", pod)).contains(settings.get(Setting.PORT), settings.get(Setting.HTTP_PORT));
        assertThat(portsBehind("catamount-console", pod))
                .containsExactly(settings.httpsPort().orElse(settings.get(Setting.HTTP_PORT)));
        assertThat(pod.container.findValues("httpGet"))
                .hasSize(3)
                .allSatisfy(
                        probe -> assertThat(pod.port(probe.path("port"))).isEqualTo(settings.get(Setting.HTTP_PORT)));
        return pod;
    }

    private List<Integer> portsBehind(String service, LocalPod pod) {
        JsonNode spec = namespace.get("services/" + service).path("spec");
        assertSelects(spec.path("selector"), pod);
        return spec.path("ports")
                .valueStream()
                .map(port -> pod.port(port.path("targetPort")))
                .toList();
    }

    private static void assertSelects(JsonNode selector, LocalPod pod) {
        assertThat(selector.properties())
                .isNotEmpty()
                .isSubsetOf(pod.pod.at("/metadata/labels").properties());
    }

    /** Returns once every probe passes. */
    private ServerProcess run(LocalPod pod) throws IOException {
        ServerProcess server = launch(pod.command(installation));
        Api kubelet = new Api(server.httpPort(), "");
        for (JsonNode probe : pod.container.findValues("httpGet")) {
            Await.until(() -> kubelet.call(probe.path("path").asText()), reply -> reply.status() == 200);
        }
        return server;
    }

    private static void stop(LocalPod pod, ServerProcess server) throws IOException {
        server.terminate();
        assertThat(server.output()).contains("All that was received is saved");
        assertThat(pod.filesOutsideVolumes()).isEmpty();
    }

    private static void sendTrees(ServerProcess server) {
        Load.start(server.port(), new ShopTraffic(1), Load.UNLIMITED, TREES)
                .done()
                .join();
    }

    private static List<Integer> countingNodes(JsonNode state) {
        return state.at("/cluster/servers")
                .valueStream()
                .filter(server -> !server.path("partitions").isEmpty())
                .map(server -> server.path("node").asInt())
                .toList();
    }

    private static void saveSender(Api api, StandIn webhook) {
        awaitSenders(api);
        Api.Reply saved = api.call("PUT", "/api/v1/senders/hook", webhook.senderJson());
        assertThat(saved.status()).as(saved.body()).isLessThan(300);
    }

    /** The stand-in checks the signature, whose secret was stored under the secret-key of an earlier pod. */
    private static void assertSenderSigns(Api api, StandIn webhook) {
        awaitSenders(api);
        int before = webhook.accepted().size();
        Api.Reply tested = api.call("POST", "/api/v1/senders/hook/test", "{}");
        assertThat(tested.status()).as(tested.body()).isLessThan(300);
        Await.until(() -> webhook.accepted().size() > before);
        assertThat(webhook.objections()).isEmpty();
    }

    /** A cluster's answer once it has a leader. */
    private static void awaitSenders(Api api) {
        Await.until(() -> api.call("/api/v1/senders"), reply -> reply.status() == 200);
    }
}
