package io.catamount.server.internal.ingest;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.server.V1Client;
import io.catamount.server.Visitor;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Certificates;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import io.catamount.testkit.engines.SharedEngines;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IngestGuardTest {
    private static final Call CALL = Call.transaction("URL", "/", NOW, 1);

    @TempDir
    Path data;

    private static void awaitTurnedAway(Visitor visitor, String... expected) {
        List<String> found = Await.until(
                () -> visitor.get("/api/v1/intake")
                        .json()
                        .path("turnedAway")
                        .valueStream()
                        .map(one -> String.join(
                                " ",
                                one.path("address").asText(),
                                one.path("protocol").asText(),
                                one.path("domain").asText(),
                                one.path("reason").asText()))
                        .toList(),
                senders -> senders.size() >= expected.length);
        assertThat(found).containsExactlyInAnyOrder(expected);
    }

    private static int export(int port, String... headers) {
        return Otlp.post(port, "traces", Otlp.PROTOBUF, new byte[0], headers).statusCode();
    }

    private static void shakeHandsWithoutTrust(TestServer server) throws IOException {
        try (SSLSocket socket = (SSLSocket)
                SSLSocketFactory.getDefault().createSocket(InetAddress.getLoopbackAddress(), server.port())) {
            assertThatThrownBy(socket::startHandshake).isInstanceOf(IOException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--ingest-token=secret", "--cat-networks=10.0.0.0/8,fd00::/8,127.0.0.2"})
    void catsProtocolIsClosedToNetworksThatAreNotNamed(String flag) throws IOException {
        try (TestServer server = new TestServer(data, NOW, flag);
                Wire wire = new Wire(server.port())) {
            wire.write(new Sender("shop").binary(CALL));

            assertThat(wire.readUntilClosed()).isEmpty();
            awaitTurnedAway(Visitor.root(server), "127.0.0.1 CAT null network");
            assertThat(server.api().state().at("/trees/received").asLong()).isZero();
        }
    }

    @Test
    void aNamedNetworkMaySendByCatsProtocolAndAllOthersStillNeedTheToken() throws IOException {
        try (TestServer server = new TestServer(data, NOW, "--ingest-token=secret", "--cat-networks=::1, 127.0.0.0/8");
                V1Client client = new V1Client(server.port())) {
            server.deliver(new Sender("shop"), CALL);
            assertThat(server.count("shop", TEN)).isEqualTo(1);

            assertThat(client.register("pay", "guess")).isEqualTo("UNAUTHORIZED");
            assertThat(export(server.httpPort())).isEqualTo(401);
            assertThat(export(server.httpPort(), "Authorization", "Bearer secret"))
                    .isEqualTo(200);
            shakeHandsWithoutTrust(server);
            awaitTurnedAway(
                    Visitor.root(server),
                    "127.0.0.1 V1 pay wrongToken",
                    "127.0.0.1 OTLP null noToken",
                    "127.0.0.1 V1 null noTls");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.0/33", "example.com", "10.0.0/8", "10.0.0.0/"})
    void whatIsNoNetworkStopsTheStart(String network) {
        assertThatThrownBy(() -> new TestServer(data, NOW, "--cat-networks=" + network))
                .hasMessageContainingAll("cat-networks", "10.0.0.0/8");
    }

    @Test
    void aCertificateAloneLeavesNoCredentialInTheClear() throws Exception {
        Certificates.Pem pem = SharedEngines.certificate();
        try (TestServer server = new TestServer(data, NOW, "--tls-cert=" + pem.chain(), "--tls-key=" + pem.key());
                V1Client plain = new V1Client(server.port())) {
            int https = server.httpsPort().orElseThrow();
            Visitor.root(server).get("/api/v1/state").expect(403, "https and port " + https);
            Visitor.root(server).signIn("ana", "any password").expect(403, "https");
            assertThat(export(server.httpPort())).isEqualTo(403);
            assertThatThrownBy(() -> export(https)).hasRootCauseInstanceOf(IOException.class);
            assertThat(plain.register("shop", "")).isEqualTo("CLOSED");
            shakeHandsWithoutTrust(server);

            Visitor secure = new Visitor(() -> "https://127.0.0.1:" + https, Visitor.trusting(pem.chain()))
                    .header("Authorization", "Bearer " + TestServer.TOKEN);
            awaitTurnedAway(
                    secure,
                    "127.0.0.1 OTLP null needsTls",
                    "null HTTPS null needsTls",
                    "127.0.0.1 V1 null needsTls",
                    "127.0.0.1 V1 null handshake");
        }
    }
}
