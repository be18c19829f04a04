package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Certificates;
import io.catamount.testkit.engines.Program;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A real kube-apiserver and its etcd on loopback. It validates, admits and stores, but has no controller and no node. */
final class Kubernetes extends Program {
    /** The folder that has helm, kube-apiserver and etcd. */
    static final String PROGRAMS = "KUBERNETES_BIN";

    private static final ObjectMapper JSON = new ObjectMapper();

    /** For 127.0.0.1, so that any server of a test can use it. */
    final Certificates.Pem certificate;

    private final String token = UUID.randomUUID().toString();
    private final Etcd etcd = new Etcd();
    private final HttpClient client;
    private final Api api;

    Kubernetes() throws IOException, InterruptedException, GeneralSecurityException {
        certificate = Certificates.makePem(folder, "ip:127.0.0.1");
        client = trusting(certificate.chain());
        api = https(port, token);
        Files.writeString(folder.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
        Files.writeString(folder.resolve("kubeconfig"), """
current-context: test
contexts: [{name: test, context: {cluster: test, user: admin}}]
clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: cert.pem}}]
users: [{name: admin, user: {token: "%s"}}]
""".formatted(port, token));
        start();
        api.awaitReady();
    }

    private static String program(String name) {
        return Path.of(requireNonNull(System.getenv(PROGRAMS)), name).toString();
    }

    @Override
    protected List<String> command() {
        return List.of(
                program("kube-apiserver"),
                "--etcd-servers=" + etcd.url(),
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                // Only so does it take loopback as its address.
                "--endpoint-reconciler-type=none",
                "--secure-port=" + port,
                "--tls-cert-file=cert.pem",
                "--tls-private-key-file=key.pem",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--service-account-issuer=https://127.0.0.1",
                "--service-account-key-file=cert.pem",
                "--service-account-signing-key-file=key.pem",
                "--service-cluster-ip-range=192.0.2.0/24");
    }

    @Override
    protected String readyLine() {
        return "Serving securely on";
    }

    void closeWithEtcd() {
        close();
        etcd.close();
    }

    /** A client of a server that has {@link #certificate}. */
    Api https(int httpsPort, String bearer) {
        return new Api("https://127.0.0.1:" + httpsPort, bearer, client);
    }

    /** It admits only pods of the Pod Security level {@code restricted}. */
    Namespace newNamespace(String name) {
        Api.Reply made = api.call("POST", "/api/v1/namespaces", """
{"metadata": {"name": "%s", "labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}""".formatted(name));
        assertThat(made.status()).as(made.body()).isEqualTo(201);
        return new Namespace(name);
    }

    /** Objects are named as kubectl names them, but in the plural: {@code services/catamount}. */
    final class Namespace {
        private final String name;

        private Namespace(String name) {
            this.name = name;
        }

        /** Runs Helm with none of the developer's configuration. */
        Installation.Outcome helm(String... arguments) throws IOException {
            List<String> command = new ArrayList<>(List.of(program("helm"), "--namespace", name));
            command.addAll(List.of(arguments));
            ProcessBuilder helm = new ProcessBuilder(command);
            helm.environment().clear();
            helm.environment().put("HOME", folder.toString());
            helm.environment().put("KUBECONFIG", folder.resolve("kubeconfig").toString());
            return Installation.run(helm);
        }

        JsonNode get(String object) {
            return api.get(path(object));
        }

        List<String> names(String kind) {
            return get(kind)
                    .path("items")
                    .valueStream()
                    .map(item -> item.at("/metadata/name").asText())
                    .toList();
        }

        Api.Reply call(String method, String object, JsonNode body) {
            return api.call(method, path(object), body.toString());
        }

        /** Does nothing if there is no such object. */
        void delete(String object) {
            Api.Reply reply = api.call("DELETE", path(object), "");
            assertThat(reply.status()).as(reply.body()).isIn(200, 404);
        }

        void createSecret(String secretName, Map<String, String> texts) {
            Api.Reply made = call(
                    "POST",
                    "secrets",
                    JSON.valueToTree(Map.of("metadata", Map.of("name", secretName), "stringData", texts)));
            assertThat(made.status()).as(made.body()).isEqualTo(201);
        }

        Map<String, String> secret(String secretName) {
            Map<String, String> texts = new TreeMap<>();
            get("secrets/" + secretName)
                    .path("data")
                    .forEachEntry((key, value) ->
                            texts.put(key, new String(Base64.getDecoder().decode(value.asText()), UTF_8)));
            return texts;
        }

        /** The pod that a StatefulSet's controller would ask for. */
        ObjectNode podOf(String statefulSet, int ordinal) {
            ObjectNode pod = (ObjectNode) get("statefulsets/" + statefulSet).at("/spec/template");
            pod.withObject("/metadata").put("name", statefulSet + "-" + ordinal);
            pod.withObject("/metadata/labels").put("apps.kubernetes.io/pod-index", Integer.toString(ordinal));
            return pod;
        }

        private String path(String object) {
            String group = switch (object.replaceFirst("[/?].*", "")) {
                case "statefulsets" -> "/apis/apps";
                case "ingresses" -> "/apis/networking.k8s.io";
                case "poddisruptionbudgets" -> "/apis/policy";
                default -> "/api";
            };
            return group + "/v1/namespaces/" + name + "/" + object;
        }
    }

    private static HttpClient trusting(Path pem) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        try (InputStream in = Files.newInputStream(pem)) {
            trusted.setCertificateEntry(
                    "test", CertificateFactory.getInstance("X.509").generateCertificate(in));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(tls)
                .build();
    }

    private static final class Etcd extends Program {
        private final String peerUrl = "http://127.0.0.1:" + freePort();

        Etcd() throws IOException {
            start();
        }

        String url() {
            return "http://127.0.0.1:" + port;
        }

        @Override
        protected List<String> command() {
            return List.of(
                    program("etcd"),
                    "--data-dir=data",
                    "--unsafe-no-fsync",
                    "--listen-client-urls=" + url(),
                    "--advertise-client-urls=" + url(),
                    "--listen-peer-urls=" + peerUrl,
                    "--initial-advertise-peer-urls=" + peerUrl,
                    "--initial-cluster=default=" + peerUrl);
        }

        @Override
        protected String readyLine() {
            return "ready to serve client requests";
        }
    }
}
