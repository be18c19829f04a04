package io.catamount.server.internal.ingest;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.server.V1Client.OK;
import static io.catamount.server.V1Client.PRODUCER;
import static io.catamount.server.V1Client.SHOP;
import static io.catamount.server.V1Client.block;
import static io.catamount.server.V1Client.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.schema.SpanDetail;
import io.catamount.remoting.rpc.RemotingOptions;
import io.catamount.server.StartupException;
import io.catamount.server.TestServer;
import io.catamount.server.V1Client;
import io.catamount.server.Visitor;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Certificates;
import io.catamount.testkit.Sender;
import io.catamount.testkit.Wire;
import io.catamount.testkit.engines.SharedEngines;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A whole server, as a client of protocol V1 meets it. */
class ProtocolV1Test {
    @TempDir
    Path data;

    @Test
    void theDocumentedConversationIsTrueByteForByte() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("catamount.root"), "docs/reference/protocol.md"));
        List<byte[]> turns = Pattern.compile("```hex\\R(.*?)```", Pattern.DOTALL)
                .matcher(page)
                .results()
                .map(turn -> HexFormat.of().parseHex(turn.group(1).replaceAll("#.*|\\s", "")))
                .toList();
        assertThat(turns).hasSize(6);
        try (TestServer server = new TestServer(data, NOW);
                Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            for (int turn = 0; turn < turns.size(); turn += 2) {
                socket.getOutputStream().write(turns.get(turn));
                byte[] answer = turns.get(turn + 1);
                assertThat(socket.getInputStream().readNBytes(answer.length)).isEqualTo(answer);
            }
            server.api().awaitSettled(2);
            JsonNode total = server.hour("shop", TEN).path("total");
            assertThat(total.path("count").asLong()).isEqualTo(4);
            assertThat(total.path("failures").asLong()).isEqualTo(1);
            assertThat(total.path("sumMs").asDouble()).isEqualTo(2.1);
            assertThat(total.path("p50Ms").asDouble()).isEqualTo(0.1);
            assertThat(total.path("p99Ms").asDouble()).isEqualTo(1.0);
            assertThat(server.api().trace("t-1").json().path("trees").findValuesAsText("name"))
                    .containsExactly("/pay", "hit");
        }
    }

    @Test
    void aResentBlockCountsOnceAlsoAcrossARestart() {
        try (TestServer server = new TestServer(data, NOW)) {
            try (V1Client client = V1Client.registered(server.port())) {
                assertThat(client.send(block(1))).isEqualTo(OK);
                assertThat(client.send(block(1))).isEqualTo(OK);
            }
            server.restartAfter(Duration.ofSeconds(1));
            try (V1Client client = V1Client.registered(server.port())) {
                assertThat(client.send(block(1))).isEqualTo(OK);
                assertThat(client.send(block(2))).isEqualTo(OK);
            }
            assertThat(server.api().awaitSettled(4).path("duplicates").asLong()).isEqualTo(2);
            assertThat(server.count("shop", TEN)).isEqualTo(2);
        }
    }

    @Test
    void onePortServesV1AndCatAtOnce() throws IOException {
        try (TestServer server = new TestServer(data, NOW);
                V1Client client = V1Client.registered(server.port());
                Wire cat = new Wire(server.port())) {
            Sender sender = new Sender("shop");
            for (int sequence = 1; sequence <= 3; sequence++) {
                cat.write(sender.binary(Call.transaction("URL", "/", NOW, 1)));
                assertThat(client.send(block(sequence))).isEqualTo(OK);
            }
            server.api().awaitSettled(6);
            assertThat(server.count("shop", TEN)).isEqualTo(6);
        }
    }

    @Test
    void blocksNeedARegistrationWithTheRightToken() {
        try (TestServer server = new TestServer(data, NOW, "--ingest-token=the-right-token");
                V1Client client = new V1Client(server.port())) {
            assertThat(client.send(block(1))).isEqualTo("UNAUTHORIZED");
            assertThat(client.register("shop", "")).isEqualTo("UNAUTHORIZED");
            assertThat(client.register("shop", "the-wrong-token")).isEqualTo("UNAUTHORIZED");
            assertThat(client.send(block(1))).isEqualTo("UNAUTHORIZED");
            assertThat(client.settings).isNotDone();

            assertThat(client.register("shop", "the-right-token")).isEqualTo(OK);
            assertThat(client.send(block(1))).isEqualTo(OK);
            assertThat(server.api().awaitSettled(1).path("received").asLong()).isEqualTo(1);
        }
    }

    @Test
    void aFrameOverTheLimitForItsStageIsCountedAndEndsTheConnection() {
        try (TestServer server = new TestServer(data, NOW);
                V1Client stranger = new V1Client(server.port());
                V1Client known = V1Client.registered(server.port())) {
            assertThat(stranger.send(new byte[16 << 10])).isEqualTo("CLOSED");
            assertThat(known.send(new byte[16 << 10])).isEqualTo("BAD_REQUEST");
            assertThat(known.send(new byte[4 << 20])).isEqualTo("CLOSED");
            server.api().awaitSettled(3);
            assertThat(server.api().state().at("/refusedByReason/oversized").asLong())
                    .isEqualTo(2);
        }
    }

    @Test
    void aClientIsPushedItsDomainsSampleAndTheAdvertisedServers() {
        try (TestServer server = new TestServer(
                        data, NOW, "--sample=0.5", "--domain-sample=shop=0.1", "--advertise=127.0.0.1:2290");
                V1Client shop = V1Client.registered(server.port());
                V1Client pay = new V1Client(server.port())) {
            assertThat(pay.register("pay", "")).isEqualTo(OK);
            assertThat(shop.settings.join().getSample()).isEqualTo(0.1);
            assertThat(pay.settings.join().getSample()).isEqualTo(0.5);
            assertThat(pay.settings.join().getServersList()).containsExactly("127.0.0.1:2290");
        }
    }

    @Test
    void treesOfAnImpossibleTimeAreRefusedOnceAndTheRestAreKept() {
        byte[] block = new BlockBuilder()
                .add(tree("old-1", NOW - 91 * 24 * HOUR))
                .add(tree("timely-1", NOW))
                .add(tree("early-1", NOW + 2 * HOUR))
                .seal(PRODUCER, 1)
                .bytes();
        try (TestServer server = new TestServer(data, NOW);
                V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(block)).isEqualTo(OK);
            assertThat(client.send(block)).isEqualTo(OK);

            assertThat(server.api().awaitSettled(6).path("duplicates").asLong()).isEqualTo(3);
            JsonNode refused = server.api().state().path("refusedByReason");
            assertThat(refused.path("tooOld").asLong()).isEqualTo(1);
            assertThat(refused.path("tooEarly").asLong()).isEqualTo(1);
            assertThat(server.count("shop", TEN)).isEqualTo(1);
            assertThat(server.api().trace("old-1").status()).isEqualTo(404);
        }
    }

    @Test
    void droppedCallsMarkTheReportsOfTheirTimeAndShowInTheState() {
        long then = NOW - 20 * MINUTE;
        byte[] block = new BlockBuilder()
                .add(tree("v1-1", NOW))
                .addClientDrop(drop(then))
                .seal(PRODUCER, 1)
                .bytes();
        try (TestServer server = new TestServer(data, NOW);
                V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(block)).isEqualTo(OK);
            assertThat(client.send(block)).isEqualTo(OK);
            Api api = server.api();
            api.awaitSettled(2);

            JsonNode marked = api.report("transaction", "shop", then, then + MINUTE);
            assertThat(Api.reasons(marked)).containsExactly("clientDrops");
            assertThat(marked.at("/completeness/complete").asBoolean()).isFalse();
            assertThat(Api.reasons(api.report("transaction", "shop", NOW, NOW + MINUTE)))
                    .isEmpty();
            JsonNode state = api.report("state", "shop", TEN, TEN + HOUR);
            assertThat(state.at("/total/droppedCalls").asLong()).isEqualTo(17);
        }
    }

    @Test
    void aTraceShowsItsGroupTagsAndW3cId() {
        try (TestServer server = new TestServer(data, NOW);
                V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(richBlock())).isEqualTo(OK);
            JsonNode tree = server.api().trace("rich-1").json().at("/trees/0");
            assertThat(tree.path("w3cTraceId").asText()).isEqualTo("00000000000000010000000000000002");
            assertThat(tree.at("/spans/0/kind").asText()).isEqualTo("group");
            assertThat(tree.at("/spans/1/tags/peer").asText()).isEqualTo("pay");
        }
    }

    @Test
    void aClientCannotSendRefusals() {
        Block block = new BlockBuilder()
                .refuse(RefusalReason.TOO_OLD, "other", "host", "")
                .seal(PRODUCER, 1);
        try (TestServer server = new TestServer(data, NOW);
                V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(block.bytes())).isEqualTo("BAD_REQUEST");
        }
    }

    @Test
    void mutatedBlocksAreTakenOrRefusedAndNeverTroubleAnAnalyzer() {
        Random random = new Random(1);
        List<byte[]> mutants =
                Stream.generate(() -> mutate(richBlock(), random)).limit(3_000).toList();
        try (TestServer server = new TestServer(data, NOW);
                V1Client client = V1Client.registered(server.port())) {
            List<CompletableFuture<String>> calls =
                    mutants.stream().map(client::startSending).toList();
            long refusedBlocks = 0;
            long treesTaken = 0;
            for (int i = 0; i < calls.size(); i++) {
                assertThat(calls.get(i).join()).as("mutant %d", i).isIn(OK, "BAD_REQUEST");
                if (calls.get(i).join().equals(OK)) {
                    treesTaken += Block.parse(mutants.get(i)).treeCount();
                } else {
                    refusedBlocks++;
                }
            }
            assertThat(List.of(refusedBlocks, treesTaken)).allMatch(count -> count > 500);

            Api api = server.api();
            JsonNode counts = api.awaitSettled(refusedBlocks + treesTaken);
            assertThat(counts.path("received").asLong()).isEqualTo(refusedBlocks + treesTaken);
            assertThat(api.state().at("/refusedByReason/malformed").asLong()).isEqualTo(refusedBlocks);
            assertThat(api.state().findValuesAsText("setAsideTrees")).containsOnly("0");

            server.restartAfter(Duration.ZERO);
            assertThat(server.api().awaitSettled(0)).isEqualTo(counts);
            for (String report : List.of("transaction", "event", "state")) {
                assertThat(Api.reasons(server.api().report(report, "shop", TEN, TEN + HOUR)))
                        .doesNotContain("setAside", "damagedLog", "damagedReport");
            }
        }
    }

    @Test
    void aStopAnswersEveryCallInFlightAndKeepsWhatItAcknowledged() {
        try (TestServer server = new TestServer(data, NOW)) {
            List<CompletableFuture<String>> calls;
            try (V1Client client = V1Client.registered(server.port())) {
                assertThat(client.send(block(0))).isEqualTo(OK);
                calls = IntStream.rangeClosed(1, 100)
                        .mapToObj(sequence -> client.startSending(block(sequence)))
                        .toList();
                server.restartAfter(Duration.ZERO);
                assertThat(calls).allSatisfy(call -> assertThat(call.join()).isIn(OK, "BUSY", "CLOSED"));
            }
            try (V1Client client = V1Client.registered(server.port())) {
                List<CompletableFuture<String>> resent = new ArrayList<>();
                for (int sequence = 1; sequence <= 100; sequence++) {
                    if (calls.get(sequence - 1).join().equals(OK)) {
                        assertThat(server.api().trace("v1-" + sequence).status())
                                .isEqualTo(200);
                    } else {
                        resent.add(client.startSending(block(sequence)));
                    }
                }
                assertThat(resent).allMatch(call -> call.join().equals(OK));
            }
            server.api().awaitSettled(101);
            assertThat(server.count("shop", TEN)).isEqualTo(101);
        }
    }

    @Test
    void aCertificateWithoutAKeyIsOneClearLine() throws IOException {
        Path chain = Files.writeString(data.resolve("cert.pem"), "");
        assertThatThrownBy(() -> new TestServer(data.resolve("data"), NOW, "--tls-cert=" + chain))
                .isInstanceOf(StartupException.class)
                .hasMessage("tls-cert and tls-key must be given together");
        assertThat(data.resolve("data")).doesNotExist();
    }

    @Test
    void withACertificateV1NeedsTlsAndCatDoesNot() throws Exception {
        Certificates.Pem pem = SharedEngines.certificate();
        RemotingOptions tls = RemotingOptions.DEFAULT.withTls(
                SslContextBuilder.forClient().trustManager(pem.chain().toFile()).build());
        try (TestServer server = new TestServer(data, NOW, "--tls-cert=" + pem.chain(), "--tls-key=" + pem.key());
                V1Client secure = new V1Client(server.port(), tls);
                V1Client plain = new V1Client(server.port())) {
            assertThat(plain.register("shop", "")).isEqualTo("CLOSED");
            assertThat(secure.register("shop", "")).isEqualTo(OK);
            assertThat(secure.send(block(1))).isEqualTo(OK);
            Wire.send(server.port(), List.of(new Sender("shop").binary(Call.transaction("URL", "/", NOW, 1))));
            Visitor root = new Visitor(
                            () -> "https://127.0.0.1:" + server.httpsPort().orElseThrow(),
                            Visitor.trusting(pem.chain()))
                    .header("Authorization", "Bearer " + TestServer.TOKEN);
            assertThat(Await.until(
                            () -> root.get("/api/v1/state")
                                    .json()
                                    .at("/trees/counted")
                                    .asLong(),
                            counted -> counted >= 2))
                    .isEqualTo(2);
        }
    }

    /** A little of everything that a block can hold. It has no producer, so that no copy is a repeat. */
    private static byte[] richBlock() {
        SpanDetail detail = SpanDetail.newBuilder()
                .putTags("peer", "pay")
                .setAggregate(Aggregate.newBuilder()
                        .setCount(2)
                        .setFailures(1)
                        .setSumMicros(200)
                        .setSumSquaredMicros(20_000)
                        .setMinMicros(100)
                        .setMaxMicros(100)
                        .setHistogram(ByteString.copyFrom(new byte[] {1, 100, 2})))
                .build();
        Span root = Span.builder(SpanKind.GROUP, "Part", "", NOW)
                .child(Span.builder(SpanKind.TRANSACTION, "Call", "charge", NOW)
                        .detail(detail)
                        .build())
                .child(Span.builder(SpanKind.TRANSACTION, "SQL", "select", NOW + 1)
                        .durationMicros(1_500)
                        .child(Span.builder(SpanKind.EVENT, "Error", "timeout", NOW + 2)
                                .status("ERROR")
                                .data("@1;1")
                                .build())
                        .build())
                .build();
        return new BlockBuilder()
                .add(MessageTree.builder(SHOP, root)
                        .id("rich-1")
                        .w3cIds(new W3cIds(1, 2, 3, 4))
                        .build())
                .add(tree("plain-1", NOW))
                .addClientDrop(drop(NOW))
                .seal()
                .bytes();
    }

    private static byte[] mutate(byte[] block, Random random) {
        for (int left = 1 + random.nextInt(2); left > 0; left--) {
            int at = random.nextInt(block.length);
            block[at] = (byte) (random.nextBoolean() ? random.nextInt() : block[at] ^ (1 << random.nextInt(8)));
        }
        return block;
    }

    private static ClientDrop drop(long millis) {
        return ClientDrop.newBuilder()
                .setDomain("shop")
                .setHost(SHOP.host())
                .setCalls(17)
                .setFromMillis(millis)
                .setToMillis(millis + 1_000)
                .build();
    }
}
