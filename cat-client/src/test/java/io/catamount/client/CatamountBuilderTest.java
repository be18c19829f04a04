package io.catamount.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.client.internal.settings.ServerAddress;
import io.catamount.common.message.MessageTree;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class CatamountBuilderTest {
    private final LoopbackServer server = new LoopbackServer();
    private final Set<String> properties = new HashSet<>();

    @AfterEach
    void restore() {
        properties.forEach(System::clearProperty);
        Cat.install(null);
        server.close();
    }

    @Test
    void startsTheFacadeFromSystemPropertiesAlone() {
        set("servers", server.address());
        set("domain", "billing");
        set("address", "192.0.2.7");
        set("ingest-token", "secret");

        Cat.transaction("URL", "/pay").close();
        Cat.get().close();

        assertThat(server.registrations)
                .map(each -> each.getDomain() + " " + each.getHost() + " " + each.getIngestToken())
                .containsExactly("billing 192.0.2.7 secret");
        MessageTree tree = server.ledger.trees("URL").get(0);
        assertThat(tree.origin().host()).isEqualTo("192.0.2.7");
        assertThat(tree.id()).startsWith("billing-c0000207.");
    }

    @Test
    void prefersTheBuilderToAProperty() {
        set("domain", "billing");
        try (Catamount cat = server.client().start()) {
            cat.event("Step", "one");
        }

        assertThat(server.ledger.trees("Step").get(0).origin().domain()).isEqualTo("shop");
    }

    @ParameterizedTest
    @CsvSource({
        "client-sample,1.5",
        "client-sample,half",
        "memory-mb,0",
        "slow-millis,-1",
        "close-millis,3s",
        "tls,yes",
        "tls-trust,absent.pem"
    })
    void namesASettingThatIsWrongAndItsValue(String name, String value) {
        set(name, value);

        assertThatThrownBy(() -> server.client().start())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(name, value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1:0", "127.0.0.1:65536", "127.0.0.1:x", "::1", ","})
    void namesAServerThatIsWrong(String value) {
        assertThatThrownBy(() -> ServerAddress.parseAll(value)).hasMessageContainingAll("servers", value);
    }

    @Test
    void readsAListOfServers() {
        assertThat(ServerAddress.parseAll("a:1, [::1]:2;b"))
                .map(ServerAddress::toString)
                .containsExactly("a:1", "[::1]:2", "b:2280");
    }

    @Test
    void needsADomain() {
        assertThatThrownBy(() -> Catamount.builder().servers(server.address()).start())
                .hasMessageContaining("CAT_DOMAIN");
    }

    @Test
    void leavesTheFacadeHarmlessWhenASettingIsWrong() {
        set("servers", server.address());
        set("domain", "shop");
        set("memory-mb", "lots");

        try (Transaction call = Cat.transaction("URL", "/pay")) {
            Cat.error(new IOException());
        }

        assertThat(Cat.get().flush(Duration.ZERO)).isTrue();
        assertThat(server.registrations).isEmpty();
    }

    @Test
    void recordsThroughTheInstanceInstalledInTheFacade() {
        Recorder recorder = new Recorder();
        Cat.install(recorder.catamount());

        try (Transaction call = Cat.transaction("URL", "/pay")) {
            Cat.context().wrap(() -> Cat.event("Step", "one")).run();
            Cat.error(new IOException());
            Cat.count("a", 1);
            Cat.gauge("b", 2);
            Cat.time("c", Duration.ofMillis(3));
        }

        assertThat(recorder.calls()).map(RecordedCall::type).containsExactly("URL", "Step", "Exception");
        assertThat(recorder.metrics()).isEqualTo(Map.of("a", 1.0, "b", 2.0, "c", 3.0));
    }

    private void set(String name, String value) {
        properties.add("cat." + name);
        System.setProperty("cat." + name, value);
    }
}
