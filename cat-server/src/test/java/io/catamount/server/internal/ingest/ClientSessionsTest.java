package io.catamount.server.internal.ingest;

import static io.catamount.server.V1Client.OK;
import static io.catamount.server.V1Client.block;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.catamount.common.block.Block;
import io.catamount.common.time.Clock;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.remoting.schema.ClientSettings;
import io.catamount.server.TestServer;
import io.catamount.server.V1Client;
import io.catamount.server.internal.settings.EnvironmentMap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A block that overtook one turned away as busy would make the log take that one for a repeat, and lose it. */
class ClientSessionsTest {
    private final NettyRemotingServer server = new NettyRemotingServer(RemotingOptions.DEFAULT);
    private final List<Long> consumed = new CopyOnWriteArrayList<>();
    private final MessageConsumer consumer = mock(MessageConsumer.class);
    private volatile boolean room = true;
    private int port;
    private V1Client client;

    @BeforeEach
    void turnAwayTheSecondBlock() throws IOException {
        when(consumer.hasRoom()).thenAnswer(call -> room);
        when(consumer.consume(any())).thenAnswer(call -> {
            Block block = call.getArgument(0);
            if (block.treeCount() > 0) {
                consumed.add(block.sequence());
            }
            return CompletableFuture.completedFuture(null);
        });
        BlockValidator validator = new BlockValidator(
                new AcceptedTimes(
                        new RetentionClock(new MemoryStore(), 0, new ManualClock(TestServer.NOW)), Duration.ofDays(1)),
                new ManualClock(TestServer.NOW));
        new ClientSessions(
                        consumer,
                        validator,
                        new IngestGuard("", List.of(), new ManualClock(TestServer.NOW)),
                        EnvironmentMap.parse(""),
                        domain -> ClientSettings.getDefaultInstance(),
                        Clock.SYSTEM)
                .serve(server);
        port = server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .getPort();
        client = V1Client.registered(port);

        assertThat(client.send(block(1))).isEqualTo(OK);
        room = false;
        assertThat(client.send(block(2))).isEqualTo("BUSY");
        room = true;
    }

    @AfterEach
    void close() {
        client.close();
        server.close();
    }

    @Test
    void laterBlocksAreBusyUntilThatOneIsResent() {
        assertThat(client.send(block(3))).isEqualTo("BUSY");
        assertThat(client.send(block(2))).isEqualTo(OK);
        assertThat(client.send(block(3))).isEqualTo(OK);
        assertThat(consumed).containsExactly(1L, 2L, 3L);
    }

    @Test
    void anUnreadableBlockDoesNotLetLaterOnesPass() {
        assertThat(client.send(new byte[] {-1})).isEqualTo("BAD_REQUEST");
        assertThat(client.send(block(4))).isEqualTo("BUSY");
    }

    @Test
    void anEarlierBlockDoesNotLetLaterOnesPass() {
        assertThat(client.send(block(1))).isEqualTo(OK);
        assertThat(client.send(block(3))).isEqualTo("BUSY");
    }

    @Test
    void aBlockOnWhichTheServerFailsDoesNotLetLaterOnesPass() {
        doThrow(new IllegalStateException("a fault")).doNothing().when(consumer).announce(1);
        assertThat(client.send(block(2))).isEqualTo("FAILED");
        assertThat(client.send(block(3))).isEqualTo("BUSY");
        assertThat(client.send(block(2))).isEqualTo(OK);
        assertThat(client.send(block(3))).isEqualTo(OK);
    }

    @Test
    void otherConnectionsAreNotHeldBack() {
        try (V1Client other = V1Client.registered(port)) {
            assertThat(other.send(block(9))).isEqualTo(OK);
        }
    }
}
