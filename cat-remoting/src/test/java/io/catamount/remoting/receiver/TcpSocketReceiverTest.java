package io.catamount.remoting.receiver;

import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.catamount.common.block.Refusal;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.time.ManualClock;
import io.catamount.remoting.codec.MessageCodec;
import io.catamount.testkit.Await;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TcpSocketReceiverTest {
    private static final long NOW = 1_773_138_600_000L;
    private static final int MAX_FRAME = 1 << 20;
    private static final ReceiverLimits LIMITS = new ReceiverLimits(MAX_FRAME, 3, Duration.ofMinutes(30));
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final ManualClock clock = new ManualClock(NOW);
    private final RecordingHandler handler = new RecordingHandler();
    private TcpSocketReceiver receiver;

    @BeforeEach
    void start() throws IOException {
        receiver = new TcpSocketReceiver(ANY_PORT, LIMITS, clock);
        receiver.start(handler);
    }

    @AfterEach
    void stop() {
        receiver.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 7, 1_000})
    void framesArriveWholeHoweverTheyAreWritten(int pieceBytes) throws IOException {
        try (Wire wire = connect()) {
            wire.writeInPieces(tree("binary"), pieceBytes);
            wire.writeInPieces(new Sender("shop").text(event("a", "text", NOW), ZoneOffset.UTC), pieceBytes);
            wire.writeInPieces(Sender.frame("NM1\0\0\0\0".getBytes(UTF_8)), pieceBytes);
            handler.awaitFrames(3);
        }
        assertThat(handler.names).containsExactly("binary", "text", "");
    }

    static Stream<Arguments> badFrames() {
        ByteArrayOutputStream deep = new ByteArrayOutputStream();
        deep.writeBytes(("NT1" + "\0".repeat(10) + "t\1\0\0".repeat(TreeWriter.MAX_DEPTH + 1)
                        + "T\0\0\1".repeat(TreeWriter.MAX_DEPTH + 1))
                .getBytes(UTF_8));
        return Stream.of(
                Arguments.of(RefusalReason.UNKNOWN_PROTOCOL, Sender.frame("garbage".getBytes(UTF_8))),
                Arguments.of(RefusalReason.UNKNOWN_PROTOCOL, Sender.frame(new byte[0])),
                Arguments.of(RefusalReason.MALFORMED, Sender.frame("NT1garbage".getBytes(UTF_8))),
                Arguments.of(RefusalReason.MALFORMED, Sender.frame("PT1garbage".getBytes(UTF_8))),
                Arguments.of(RefusalReason.MALFORMED, Sender.frame("NM1garbage".getBytes(UTF_8))),
                Arguments.of(RefusalReason.TOO_DEEP, Sender.frame(deep.toByteArray())));
    }

    @ParameterizedTest(name = "{index} {0}")
    @MethodSource("badFrames")
    void aBadFrameIsRefusedAndItsConnectionGoesOn(RefusalReason reason, byte[] frame) throws IOException {
        Wire.send(port(), List.of(tree("before"), frame, tree("after")));
        handler.awaitFrames(3);

        assertThat(handler.reasons()).containsExactly(reason);
        assertThat(handler.names).containsExactly("before", "after");
    }

    static Stream<Arguments> lostFraming() {
        return Stream.of(
                Arguments.of(RefusalReason.UNKNOWN_PROTOCOL, "GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8)),
                Arguments.of(RefusalReason.UNKNOWN_PROTOCOL, head(MAX_FRAME + 1, "XYZ")),
                Arguments.of(RefusalReason.NEGATIVE_LENGTH, head(-1, "")),
                Arguments.of(RefusalReason.NEGATIVE_LENGTH, head(Integer.MIN_VALUE, "NT1")),
                Arguments.of(RefusalReason.OVERSIZED, head(Integer.MAX_VALUE, "NT1")));
    }

    @ParameterizedTest(name = "{index} {0}")
    @MethodSource("lostFraming")
    void lostFramingClosesThatConnectionAlone(RefusalReason reason, byte[] bytes) throws IOException {
        try (Wire good = connect();
                Wire bad = connect()) {
            bad.write(tree("before"));
            bad.write(bytes);
            assertThat(bad.readUntilClosed()).isEmpty();
            good.write(tree("beside"));
            handler.awaitFrames(3);
        }
        assertThat(handler.names).containsExactlyInAnyOrder("before", "beside");
        assertThat(handler.refusals)
                .extracting(Refusal::reason, Refusal::host, Refusal::count)
                .containsExactly(tuple(reason, "127.0.0.1", 1L));
    }

    @Test
    void anOversizedFrameIsRefusedBeforeItsBodyComesAndThenSkipped() throws IOException {
        try (Wire wire = connect()) {
            wire.write(head(MAX_FRAME + 1, "NT1"));
            handler.awaitFrames(1);
            wire.write(new byte[MAX_FRAME + 1 - MessageCodec.MAGIC_BYTES]);
            byte[] largest = tree("largest", MAX_FRAME - 1_000);
            wire.write(tree("largest", MAX_FRAME - 1_000 + (4 + MAX_FRAME - largest.length)));
            handler.awaitFrames(2);
        }
        assertThat(handler.reasons()).containsExactly(RefusalReason.OVERSIZED);
        assertThat(handler.names).containsExactly("largest");
    }

    @Test
    void aTruncatedFrameIsRefusedUnderTheOriginItNamed() throws IOException {
        byte[] frame = tree("cut");
        Wire.send(port(), List.of(tree("whole"), Arrays.copyOf(frame, frame.length - 1)));
        handler.awaitFrames(2);

        assertThat(handler.names).containsExactly("whole");
        assertThat(handler.refusals)
                .extracting(Refusal::reason, Refusal::domain, Refusal::host)
                .containsExactly(tuple(RefusalReason.TRUNCATED, "shop", "10.0.0.1"));
    }

    @Test
    void readsNoMoreWhileThereIsNoRoomAndLosesNothing() throws Exception {
        List<String> names =
                IntStream.range(0, 20_000).mapToObj(Integer::toString).toList();
        handler.room = false;
        FutureTask<Void> sending = new FutureTask<>(() -> {
            Wire.send(port(), names.stream().map(name -> tree(name, 500)).toList());
            return null;
        });
        new Thread(sending).start();

        // The receiver keeps asking, which shows that it has had every chance to read on.
        Await.until(() -> handler.denials.get() > 40);
        assertThat(handler.announced).hasValueLessThan(5);
        // Waiting for the server is not the client's silence.
        clock.advance(Duration.ofHours(1));
        Await.until(() -> handler.denials.get() > 160);

        handler.room = true;
        sending.get();
        handler.awaitFrames(names.size());
        assertThat(List.copyOf(handler.names)).isEqualTo(names);
        assertThat(handler.announced).hasValue(names.size());
    }

    @Test
    void aStalledFrameIsGivenUpLongBeforeAnIdleConnection() throws IOException {
        try (Wire idle = connect();
                Wire stalled = connect()) {
            idle.write(tree("first"));
            // One write, so that the second frame has begun once the first is seen.
            byte[] frame = tree("second");
            stalled.write(Arrays.copyOf(frame, frame.length + 2));
            handler.awaitFrames(2);

            clock.advance(Duration.ofMinutes(2));
            assertThat(stalled.readUntilClosed()).isEmpty();
            idle.write(tree("third"));
            handler.awaitFrames(4);

            clock.advance(Duration.ofMinutes(31));
            assertThat(idle.readUntilClosed()).isEmpty();
        }
        assertThat(handler.reasons()).containsExactly(RefusalReason.TRUNCATED);
    }

    @Test
    void aConnectionPastTheLimitIsTurnedAwayUntilAnotherLeaves() throws IOException {
        try (Wire first = connect();
                Wire second = connect();
                Wire third = connect()) {
            Await.until(() -> receiver.connections() == 3);
            try (Wire fourth = connect()) {
                assertThat(fourth.readUntilClosed()).isEmpty();
            }
            for (Wire wire : List.of(first, second, third)) {
                wire.write(tree("within"));
            }
        }
        Await.until(() -> receiver.connections() == 0);
        Wire.send(port(), List.of(tree("later")));
        handler.awaitFrames(4);

        assertThat(receiver.connectionsTurnedAway()).isEqualTo(1);
        assertThat(handler.refusals).isEmpty();
    }

    @Test
    void aTakenPortFailsAtOnce() {
        assertThatThrownBy(() -> new TcpSocketReceiver(receiver.address(), LIMITS, clock))
                .isInstanceOf(IOException.class)
                .hasCauseInstanceOf(BindException.class);
    }

    @Test
    void closingHandsOverWhatWasSentAndMayBeRepeated() throws IOException {
        try (Wire wire = connect()) {
            wire.write(tree("last"));
            receiver.close();
            assertThat(handler.names).containsExactly("last");
            assertThat(wire.readUntilClosed()).isEmpty();
        }
        assertThatCode(receiver::close).doesNotThrowAnyException();
    }

    @Test
    void closingBeforeTheStartFreesThePort() throws IOException {
        TcpSocketReceiver unused = new TcpSocketReceiver(ANY_PORT, LIMITS, clock);
        unused.close();

        assertThatThrownBy(() -> unused.start(handler)).isInstanceOf(IllegalStateException.class);
        assertThatCode(() -> new TcpSocketReceiver(unused.address(), LIMITS, clock).close())
                .doesNotThrowAnyException();
    }

    private int port() {
        return receiver.address().getPort();
    }

    private Wire connect() throws IOException {
        return new Wire(port());
    }

    private static byte[] tree(String name) {
        return tree(name, 0);
    }

    private static byte[] tree(String name, int dataBytes) {
        return new Sender("shop").binary(transaction("URL", name, NOW, 1).data("x".repeat(dataBytes)));
    }

    private static byte[] head(int length, String magic) {
        return ByteBuffer.allocate(4 + magic.length())
                .putInt(length)
                .put(magic.getBytes(UTF_8))
                .array();
    }
}
