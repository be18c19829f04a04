package io.catamount.server.internal.alerting;

import static io.catamount.server.TestServer.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.alerting.internal.sender.ConsoleUrl;
import io.catamount.alerting.internal.sender.SecretKeys;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.alerting.internal.sender.types.SenderTypes;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.store.Store;
import io.catamount.server.OpenApiDocument;
import io.catamount.server.TestServer;
import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.store.internal.sql.SqlStore;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class SenderApiTest {
    private static final String PAGER = """
            import io.catamount.server.alert.*;
            import io.catamount.server.dispatch.*;
            import java.util.*;

            public class Pager implements SenderType {
                public String name() { return "TYPE"; }

                public List<Setting> settings() { return List.of(Setting.required("key", "Its key").asSecret()); }

                public Sender<Notification> create(String name, Map<String, String> settings) {
                    return new Sender<>() {
                        public String name() { return name; }

                        public void send(Notification notification) {
                            throw new IllegalStateException(notification.title() + " with " + settings.get("key"));
                        }
                    };
                }
            }
            """;

    @TempDir
    Path data;

    @Test
    void anAdminSetsASenderAnEditorTestsItAndNobodySeesItsSecrets() throws IOException {
        var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("io.catamount");
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        logger.addAppender(log);
        try (TestServer server = new TestServer(data, NOW);
                StandIn standIn = new StandIn(Vendor.DINGTALK, server.clock::millis)) {
            Api admin = server.api();
            String editorToken = admin.call("POST", "/api/v1/tokens", "{\"name\":\"ci\",\"role\":\"editor\"}")
                    .json()
                    .path("secret")
                    .asText();
            Api.Reply saved = admin.call("PUT", "/api/v1/senders/ops", standIn.senderJson());
            assertThat(saved.json().path("secretsSet").toString()).isEqualTo("[\"secret\",\"url\"]");
            admin.call("PUT", "/api/v1/senders/ops", "{\"type\":\"dingtalk\",\"settings\":{\"mention\":\"138\"}}");
            Api.Reply refused = admin.call(
                    "PUT", "/api/v1/senders/ops", standIn.senderJson().replace("http:", "ftp:"));
            assertThat(refused.status()).isEqualTo(400);
            server.restartAfter(Duration.ofMinutes(1));
            admin = server.api();
            Api editor = new Api(server.httpPort(), editorToken);

            assertThat(editor.call("POST", "/api/v1/senders/ops/test", "{}")
                            .json()
                            .path("delivered")
                            .asBoolean())
                    .isTrue();
            assertThat(standIn.accepted().get(0).text()).contains("[TEST]", "Nothing is wrong");
            standIn.answer(500, Map.of(), request -> "no " + request.uri() + StandIn.SECRET);
            JsonNode failed =
                    editor.call("POST", "/api/v1/senders/ops/test", "{}").json();
            assertThat(failed.path("delivered").asBoolean()).isFalse();

            JsonNode list = admin.get("/api/v1/senders");
            assertThat(list.at("/senders/0/settings").toString()).isEqualTo("{\"mention\":\"138\"}");
            assertThat(list.at("/senders/0/problem").asText()).startsWith("HTTP 500 no ***");
            assertThat(list.path("types")
                            .valueStream()
                            .map(type -> type.path("name").asText()))
                    .containsExactlyInAnyOrderElementsOf(SenderTypes.BUILT_IN_NAMES);
            assertThat(faults(admin, "/api/v1/senders", list)).isEmpty();
            assertThat(editor.get("/api/v1/senders").at("/senders/0/settings")).isEmpty();

            assertThat(admin.call("DELETE", "/api/v1/senders/ops", "").status()).isEqualTo(204);
            assertThat(editor.call("POST", "/api/v1/senders/ops/test", "{}").status())
                    .isEqualTo(404);
            String logged = log.list.stream()
                    .map(ILoggingEvent::getFormattedMessage)
                    .toList()
                    .toString();
            assertThat(List.of(saved, refused, failed, list, admin.get("/api/v1/audit"), logged)
                            .toString())
                    .contains("sender.save", "sender.test", "sender.remove", "ops cannot deliver")
                    .doesNotContain(StandIn.TOKEN, StandIn.SECRET);
        } finally {
            logger.detachAppender(log);
        }
    }

    @Test
    void aStartDeliversWhatWasLeftAndShowsEachAttempt() throws Exception {
        try (StandIn standIn = new StandIn(Vendor.WEBHOOK, () -> NOW)) {
            new TestServer(data, NOW).close();
            standIn.answerErrors();
            try (Store store = SqlStore.inFile(data.resolve("reports.db"));
                    SenderRegistry senders = new SenderRegistry(
                            store,
                            List.of(),
                            new ConsoleUrl(store, "", true),
                            new SecretKeys(List.of(
                                    Files.readString(data.resolve("secret-key")).strip())),
                            new ManualClock(NOW))) {
                senders.save(new SenderConfig("ops", "webhook", standIn.settings()));
                senders.offer(new Notification("n1", NOW, "Down", List.of()), Set.of("ops"));
                Await.until(() -> !senders.failing().isEmpty());
            }
            standIn.recover();
            try (TestServer server = new TestServer(data, NOW)) {
                JsonNode answer = Await.until(
                        () -> server.api().get("/api/v1/deliveries?notification=n1"),
                        json -> json.at("/deliveries/0/state").asText().equals("delivered"));
                assertThat(answer.findValuesAsText("outcome")).containsExactly("failed", "delivered");
                assertThat(faults(server.api(), "/api/v1/deliveries", answer)).isEmpty();
            }
        }
    }

    @Test
    void aPlugInAddsATypeButCannotTakeABuiltInName(@TempDir Path plugins) throws IOException {
        pack(plugins, "pager");
        pack(plugins, "slack");
        try (TestServer server = new TestServer(data, NOW, "--plugins=" + plugins)) {
            Api api = server.api();
            assertThat(api.state().at("/plugins/0/senders/0").asText()).isEqualTo("pager");
            assertThat(api.state().at("/plugins/1/problem").asText()).contains("taken by a built-in sender");
            api.call("PUT", "/api/v1/senders/ops", "{\"type\":\"pager\",\"settings\":{\"key\":\"hunter2\"}}");
            assertThat(api.call("POST", "/api/v1/senders/ops/test", "{}")
                            .json()
                            .path("detail")
                            .asText())
                    .endsWith("IllegalStateException: A test from Catamount with ***");
        }
    }

    private static void pack(Path plugins, String type) throws IOException {
        Path folder = Files.createDirectory(plugins.resolve(type));
        Path source = Files.writeString(folder.resolve("Pager.java"), PAGER.replace("TYPE", type));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString()))
                .isZero();
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(plugins.resolve(type + ".jar")))) {
            for (String file : List.of("Pager.class", "Pager$1.class")) {
                jar.putNextEntry(new JarEntry(file));
                Files.copy(folder.resolve(file), jar);
            }
            jar.putNextEntry(new JarEntry("META-INF/services/" + SenderType.class.getName()));
            jar.write("Pager\n".getBytes(UTF_8));
        }
    }

    private static Collection<String> faults(Api api, String path, JsonNode answer) {
        return new OpenApiDocument(api.get("/api/v1/openapi.json"))
                .faults(
                        OpenApiDocument.pointer(
                                "paths", path, "get", "responses", "200", "content", "application/json", "schema"),
                        answer);
    }
}
