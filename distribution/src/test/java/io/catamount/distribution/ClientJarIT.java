package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClientJarIT extends PackagedClient {
    private static final String PASSWORD = "only-for-this-test";

    @Test
    void holdsNoClassOutsideItsOwnPackage() throws IOException {
        try (ZipFile jar = new ZipFile(clientJar().toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("io/catamount/client/"));
        }
    }

    @Test
    void isNotOnTheServersClassPath() throws IOException {
        assertThat(installation.home().resolve("lib").resolve(clientJar().getFileName()))
                .doesNotExist();
    }

    @ParameterizedTest(name = "Java {0}")
    @CsvSource({"8, 1.8", "25, 25"})
    void worksBesideTheApplicationsOwnNettyAndProtobuf(int release, String version) throws IOException {
        Path java = javaHome(release);
        ServerProcess server = start();
        Api api = server.api();
        Application shop = startApplication(java, olderLibraries(), server.port());
        assertThat(shop.ask("java-version")).isEqualTo(version);
        assertThat(shop.ask("use-own-libraries")).startsWith("4.1.");
        // All that an idle client sends is its heartbeat.
        api.awaitSettled(1);

        long orders = shop.askNumber("order 500");
        deliver(shop, api);

        assertOrdersCountedExactly(api, orders);
        assertThat(firstTreeOfTheClient(api).path("spans").path(0).path("kind").asText())
                .isEqualTo("heartbeat");
        assertThat(shop.endWith("use-own-libraries")).isZero();
        assertThat(shop.output()).doesNotContain("Exception", "Error", "reflective", "Catamount");
    }

    @Test
    void keepsATraceTogetherAcrossVirtualThreads() throws IOException {
        Path java = javaHome(25);
        ServerProcess server = start();
        Api api = server.api();
        Application shop = startApplication(java, List.of(), server.port());

        long orders = shop.askNumber("order-across-virtual-threads 2000");
        deliver(shop, api);

        assertOrdersCountedExactly(api, orders);
        assertThat(api.trace(recentTraceId(api)).json().path("trees").findValuesAsText("name"))
                .containsExactly("/virtual", "orders.insert");
        assertThat(shop.output()).doesNotContain("Exception", "Error", "reflective");
    }

    @ParameterizedTest(name = "Java {0}")
    @ValueSource(ints = {8, 25})
    void samplesTheThreadThatASlowRequestHandsItsWorkTo(int release) throws IOException {
        Path java = javaHome(release);
        ServerProcess server = start();
        Application shop = startApplication(java, List.of(), server.port());
        Supplier<List<String>> methods = () -> server.api()
                .get("/api/v1/profiles?domain=shop&name=/slow")
                .path("methods")
                .findValuesAsText("name");

        for (int left = 30; left > 0 && !methods.get().contains("Shop.dawdle"); left--) {
            shop.ask("order-slowly 500");
            shop.ask("flush");
        }

        assertThat(methods.get()).contains("Shop.dawdle", "Shop.orderSlowly");
        assertThat(shop.output()).doesNotContain("Exception", "Error", "reflective");
    }

    @Test
    void everyPartOfALongTraceOpensFromItsFirstThoughItIsNotSampled() throws IOException {
        ServerProcess server = start();
        Application shop =
                startApplication(THIS_JAVA, List.of(), server.port(), "-Dcat.client-sample=0", "-Dcat.slow-millis=10");

        String id = shop.ask("import 4500");
        deliver(shop, server.api());

        JsonNode trace = server.api().trace(id).json();
        assertThat(trace.path("trees")
                        .valueStream()
                        .flatMap(tree -> tree.path("spans").findValuesAsText("name").stream()))
                .filteredOn("orders.insert"::equals)
                .hasSize(4_500);
        assertThat(trace.path("missingCount").asInt()).isZero();
    }

    @Test
    void connectsByTlsWithAnIngestTokenOnJava8(@TempDir Path folder) throws Exception {
        Path java = javaHome(8);
        Path certificate = folder.resolve("certificate.pem");
        Path key = folder.resolve("key.pem");
        makeCertificate(folder.resolve("store.p12"), certificate, key);
        ServerProcess server =
                start("--tls-cert", certificate.toString(), "--tls-key", key.toString(), "--ingest-token", "let-me-in");
        Application shop = startApplication(
                java, List.of(), server.port(), "-Dcat.tls-trust=" + certificate, "-Dcat.ingest-token=let-me-in");

        long orders = shop.askNumber("order 500");
        Matcher origin = Pattern.compile("https://[\\d.:]+").matcher(server.output());
        assertThat(origin.find()).isTrue();
        JdkSslContext trust = (JdkSslContext) SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .trustManager(certificate.toFile())
                .build();
        Api api = new Api(
                origin.group(),
                ServerProcess.TOKEN,
                HttpClient.newBuilder().sslContext(trust.context()).build());
        deliver(shop, api);

        assertOrdersCountedExactly(api, orders);
    }

    private static Path javaHome(int release) {
        String variable = "JAVA" + release + "_HOME";
        String home = System.getenv().getOrDefault(variable, "");
        assumeFalse(home.isEmpty(), "set " + variable + " to a Java " + release + ", or let ./test.sh install one");
        return Path.of(home);
    }

    private String recentTraceId(Api api) {
        return transactions(api, "URL")
                .path("rows")
                .path(0)
                .path("recentTraceId")
                .asText();
    }

    /** An id ends in the hour and the client's count of its trees. The hour may have turned since the first. */
    private JsonNode firstTreeOfTheClient(Api api) {
        String[] parts = recentTraceId(api).split("-", -1);
        long hour = Long.parseLong(parts[2]);
        return Stream.of(hour, hour - 1)
                .map(candidate -> api.trace(parts[0] + "-" + parts[1] + "-" + candidate + "-1"))
                .filter(reply -> reply.status() == 200)
                .findFirst()
                .orElseThrow()
                .json()
                .path("trees")
                .path(0);
    }

    private static void makeCertificate(Path store, Path certificate, Path key)
            throws IOException, GeneralSecurityException {
        List<String> keytool =
                new ArrayList<>(List.of(THIS_JAVA.resolve("bin/keytool").toString(), "-genkeypair"));
        keytool.addAll(List.of("-alias", "server", "-keyalg", "RSA", "-dname", "CN=test", "-ext", "san=ip:127.0.0.1"));
        keytool.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
        Installation.Outcome made = Installation.run(new ProcessBuilder(keytool));
        assertThat(made.status()).as("%s", made).isZero();

        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        writePem(certificate, "CERTIFICATE", keys.getCertificate("server").getEncoded());
        writePem(
                key,
                "PRIVATE KEY",
                keys.getKey("server", PASSWORD.toCharArray()).getEncoded());
    }

    private static void writePem(Path file, String kind, byte[] bytes) throws IOException {
        String text = Base64.getMimeEncoder().encodeToString(bytes);
        Files.writeString(file, "-----BEGIN " + kind + "-----\n" + text + "\n-----END " + kind + "-----\n");
    }
}
