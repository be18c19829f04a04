package io.catamount.server.internal.ingest;

import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.server.V1Client;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientApiTest {
    @Test
    void eachOpenConnectionIsListedWithItsProtocolDomainAndTimes(@TempDir Path data) throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            try (V1Client v1 = V1Client.registered(server.port());
                    Wire cat = new Wire(server.port())) {
                Await.until(() ->
                        server.api().get("/api/v1/clients").path("clients").size() == 2);
                server.clock.advance(Duration.ofSeconds(2));
                cat.write(new Sender("legacy").binary(Call.transaction("URL", "/", NOW, 1)));
                server.api().awaitSettled(1);
                server.clock.advance(Duration.ofSeconds(1));
                assertThat(v1.send(V1Client.block(1))).isEqualTo(V1Client.OK);

                assertThat(server.api().get("/api/v1/clients").path("clients"))
                        .extracting(client -> String.join(
                                " ", client.valueStream().map(JsonNode::asText).toList()))
                        .containsExactlyInAnyOrder(
                                "127.0.0.1 NT1 legacy " + NOW + " " + (NOW + 2_000),
                                "127.0.0.1 V1 shop " + NOW + " " + (NOW + 3_000));
                assertThat(server.api().awaitSettled(2).path("counted").asLong())
                        .isEqualTo(2);
            }
            Await.until(
                    () -> server.api().get("/api/v1/clients").path("clients").isEmpty());
        }
    }
}
