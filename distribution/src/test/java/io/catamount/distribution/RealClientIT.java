package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealClientIT extends PackagedProduct {
    private static final int ORDERS = 500;

    @Test
    void dianpingsOwnClientIsCountedExactlyAndItsTracesOpen(@TempDir Path clientHome) throws IOException {
        ServerProcess server = start();
        Api api = server.api();
        Process client = startClient(server, clientHome);
        try {
            Await.until(() -> total(urls(api)) >= ORDERS || !client.isAlive());
            api.awaitSettled(ORDERS);
        } finally {
            client.destroyForcibly().onExit().join();
            System.out.print(Files.readString(clientHome.resolve("output")));
        }

        JsonNode url = urls(api).path("rows").path(0);
        assertThat(url.path("name").asText()).isEqualTo("/pay");
        assertThat(url.path("count").asLong()).isEqualTo(ORDERS);
        assertThat(url.path("failures").asLong()).isEqualTo(ORDERS / 10);
        assertThat(total(report(api, "transaction", "checkout", "type", "SQL"))).isEqualTo(ORDERS);
        assertThat(total(report(api, "event", "checkout", "type", "Payment"))).isEqualTo(ORDERS);
        assertThat(api.state().path("trees").path("refused").asLong()).isZero();

        JsonNode spans = api.trace(url.path("failedTraceId").asText())
                .json()
                .path("trees")
                .path(0)
                .path("spans");
        assertThat(spans.findValuesAsText("name"))
                .containsExactly("/pay", "card", "orders.insert", "java.lang.IllegalStateException");
        assertThat(spans.path(0).path("data").asText()).matches("order=\\d*0");
        assertThat(spans.path(3).path("data").asText()).contains("card declined", "at Checkout.main");
    }

    private JsonNode urls(Api api) {
        return report(api, "transaction", "checkout", "type", "URL");
    }

    private static Process startClient(ServerProcess server, Path home) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-DCAT_HOME=" + home,
                        "-cp",
                        System.getProperty("catamount.catClientJars") + "/*",
                        System.getProperty("catamount.root") + "/distribution/src/test/cat-client/Checkout.java",
                        Integer.toString(server.port()),
                        Integer.toString(server.httpPort()),
                        Integer.toString(ORDERS))
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("output").toFile())
                .start();
    }
}
