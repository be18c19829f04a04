package io.catamount.server.internal.ingest;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.schema.ClientDrop;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.NettyRemotingClient;
import io.catamount.remoting.rpc.Peer;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.remoting.rpc.RpcMessage;
import io.catamount.remoting.schema.Registration;
import io.catamount.server.Otlp;
import io.catamount.server.TestCluster;
import io.catamount.server.TestServer;
import io.catamount.server.V1Client;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reports say what exporters and closing clients may have dropped, in those senders' domains alone. */
class SenderOutagesTest {
    @TempDir
    Path data;

    @Test
    void aRestartThatOutlastsAnExportersRetriesMarksOnlyTheDomainsThatSendOtlp() throws IOException {
        try (TestServer server = new TestServer(data, NOW)) {
            Otlp.export(server, "otel", Otlp.url(1, 1, 0, "/a"));
            server.deliver(new Sender("shop"), Call.transaction("URL", "/", NOW, 1));
            server.restartAfter(Duration.ofSeconds(4));
            Otlp.export(server, "otel", Otlp.url(2, 1, 0, "/a"));
            assertThat(reasons(server, "otel", NOW)).isEmpty();

            server.restartAfter(Duration.ofSeconds(10));
            Await.until(() -> reasons(server, "otel", NOW), List.of("notReceiving")::equals);
            server.restartAfter(Duration.ZERO);

            assertThat(reasons(server, "otel", NOW)).containsExactly("notReceiving");
            assertThat(reasons(server, "otel", NOW - 2 * MINUTE)).isEmpty();
            assertThat(reasons(server, "otel", NOW + MINUTE)).isEmpty();
            assertThat(reasons(server, "shop", NOW)).isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void aSlowChangeOfLeaderMarksOnlyTheDomainsThatSendOtlp() throws IOException {
        try (TestCluster cluster = new TestCluster(data, "postgresql")) {
            cluster.add(1);
            cluster.add(2);
            TestServer leader = cluster.leader();
            TestServer next = cluster.follower();
            Otlp.export(next, "otel", Otlp.url(1, 1, 0, "/a"));

            // By the next leader's clock, this much passes before it takes over.
            next.clock.advance(Duration.ofSeconds(6));
            cluster.stop(leader);

            Await.until(() -> reasons(next, "otel", NOW), List.of("notReceiving")::equals);
            assertThat(reasons(next, "shop", NOW)).isEmpty();
        }
    }

    @Test
    void aClientThatEndsDuringAShortStopMarksItsDomainAndOneThatComesBackDoesNot() {
        try (TestServer server = new TestServer(data, NOW);
                V1Client ending = new V1Client(server.port());
                V1Client staying = new V1Client(server.port())) {
            ending.register("job", "");
            staying.register("shop", "");
            server.restartAfter(Duration.ofSeconds(10));
            try (V1Client back = V1Client.registered(server.port())) {
                server.clock.advance(Duration.ofSeconds(30));

                Await.until(() -> reasons(server, "job", NOW), List.of("notReceiving")::equals);
                assertThat(reasons(server, "job", NOW + MINUTE)).isEmpty();
                assertThat(reasons(server, "shop", NOW)).isEmpty();
            }
        }
    }

    @Test
    void aClosingClientsNoticeMarksItsOwnDomainInTheMinutesThatItNames() {
        try (TestServer server = new TestServer(data, NOW);
                NettyRemotingClient client = new NettyRemotingClient(RemotingOptions.DEFAULT)) {
            Peer peer = client.connect("127.0.0.1", server.port()).join();
            RpcMessage notice = RpcMessage.of(
                    BodyTypes.UNSENT,
                    ClientDrop.newBuilder()
                            .setDomain("shop")
                            .setCalls(7)
                            .setFromMillis(NOW - MINUTE)
                            .setToMillis(NOW - 1)
                            .build()
                            .toByteArray());
            assertThatThrownBy(peer.request(notice)::join).hasMessageContaining("register first");
            peer.request(RpcMessage.of(
                            BodyTypes.REGISTER,
                            Registration.newBuilder().setDomain("job").build().toByteArray()))
                    .join();
            peer.request(notice).join();

            Await.until(() -> reasons(server, "job", NOW - MINUTE), List.of("clientDrops")::equals);
            assertThat(reasons(server, "job", NOW)).isEmpty();
            assertThat(reasons(server, "shop", NOW - MINUTE)).isEmpty();
        }
    }

    private static List<String> reasons(TestServer server, String domain, long minute) {
        return Api.reasons(server.api().report("transaction", domain, minute, minute + MINUTE));
    }
}
