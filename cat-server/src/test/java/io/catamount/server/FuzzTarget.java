package io.catamount.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.BugDetectors;
import io.catamount.analyzers.internal.live.LiveView;
import io.catamount.client.internal.bridge.SqlNames;
import io.catamount.client.internal.trace.Propagation;
import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.MessageId;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.internal.access.Glob;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.period.DirectAnalysis;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.otlp.internal.decode.JsonToProtobuf;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.intake.OtlpIntake;
import io.catamount.otlp.internal.intake.OtlpShard;
import io.catamount.remoting.codec.MessageCodec;
import io.catamount.remoting.codec.MetricBagCodec;
import io.catamount.remoting.codec.NativeMessageCodec;
import io.catamount.remoting.codec.PlainTextMessageCodec;
import io.catamount.remoting.rpc.ProtocolV1Decoder;
import io.catamount.server.internal.flowcontrol.SentinelImport;
import io.catamount.server.internal.ingest.StoredReplayPosition;
import io.catamount.server.internal.prometheus.RemoteReads;
import io.catamount.server.internal.settings.ParameterParser;
import io.catamount.server.internal.settings.SettingException;
import io.catamount.store.internal.document.DocumentCollection;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each parser of bytes or text from outside, with what follows it. It may refuse its input in the documented way; whatever
 * else it throws is a fault. {@code ./fuzz.sh} has Jazzer search for such inputs.
 */
public enum FuzzTarget {
    NT1(input -> decode(new NativeMessageCodec(), input)),
    PT1(input -> decode(new PlainTextMessageCodec(), input)),
    NM1(input -> decode(new MetricBagCodec(), input)),
    V1_FRAME(FuzzTarget::frames),
    V1_BLOCK(input -> unlessMalformed(() -> {
        Block block = Block.parse(input);
        block.check();
        return block;
    })),
    OTLP(input -> otlp(input, (signal, body) -> body)),
    OTLP_JSON(input -> otlp(input, JsonToProtobuf::convert)),
    NAMES(FuzzTarget::names),
    SETTINGS(FuzzTarget::settings),
    SENTINEL(FuzzTarget::sentinel),
    IMPORTED_HOUR(FuzzTarget::importedHour),
    RULES(FuzzTarget::rules),
    QUERY(FuzzTarget::query),
    JAEGER_QUERY(input -> query(List.of("/jaeger/api/traces", "/jaeger/api/dependencies"), input)),
    MCP(FuzzTarget::mcp),
    REMOTE_READ(FuzzTarget::remoteRead);

    private static final Masker MASKER = Masker.standard(List.of(), List.of());
    private static final List<String> QUERIED = List.of(
            "/api/v1/reports/transaction",
            "/api/v1/traces",
            "/api/v1/changes",
            "/api/v1/live",
            "/api/v1/back-test",
            "/api/v1/limits/proposal",
            "/cat/r/t",
            "/cat/r/p",
            "/cat/s/router");

    @SuppressWarnings("ImmutableEnumChecker") // None has any state.
    private final Parser parser;

    private interface Parser {
        void take(byte[] input) throws IOException;
    }

    FuzzTarget(Parser parser) {
        this.parser = parser;
    }

    /** Jazzer calls this first. Instrumenting the classes takes so long that it would pass for a hang of the first input. */
    public static void fuzzerInitialize() throws IOException {
        // Some targets call a server of their own. A connection to anywhere else is still a finding.
        var unused = BugDetectors.allowNetworkConnections(
                (host, port) -> host.equals("127.0.0.1") || host.equals("localhost"));
        for (byte[] seed : FuzzSeeds.of(valueOf(System.getProperty("target")))) {
            fuzzerTestOneInput(seed);
        }
    }

    /** Jazzer's way in. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        valueOf(System.getProperty("target")).take(input);
    }

    void take(byte[] input) throws IOException {
        parser.take(input);
    }

    private static void decode(MessageCodec codec, byte[] frame) {
        unlessMalformed(() -> {
            BlockBuilder builder = new BlockBuilder();
            codec.domainHash(frame, 0, frame.length);
            codec.decode(frame, 0, frame.length, TestServer.NOW, builder.writer());
            builder.writer().commit();
            return builder.seal();
        });
    }

    private static void unlessMalformed(Supplier<Block> reading) {
        Block block;
        try {
            block = reading.get();
        } catch (MalformedException refused) {
            return;
        }
        useInEveryWay(block);
    }

    private static void useInEveryWay(Block taken) {
        Block block = Block.parse(taken.masked(MASKER).bytes());
        // The receivers refuse the others.
        if (IntStream.range(0, block.treeCount())
                .mapToLong(block.trees()::startMillis)
                .allMatch(start -> start > 0 && start < 2 * TestServer.NOW)) {
            DirectAnalysis.run(new LogEntry(0, 1, TestServer.NOW, 0, block));
            new LiveView(received -> NameRules.DEFAULT, 4 << 20, new ManualClock(TestServer.NOW))
                    .accept(block, TestServer.NOW);
            BlockBuilder thinned = new BlockBuilder();
            IntStream.range(0, block.receivedTrees()).forEach(tree -> thinned.add(block.tree(tree)));
        }
    }

    private static void frames(byte[] input) {
        EmbeddedChannel channel = new EmbeddedChannel(new ProtocolV1Decoder());
        try {
            channel.writeInbound(Unpooled.wrappedBuffer(input));
        } catch (DecoderException e) {
            if (!(e.getCause() instanceof MalformedException)) {
                throw e;
            }
        } finally {
            channel.finishAndReleaseAll();
        }
    }

    /** The first byte picks the signal. */
    @SuppressWarnings({"FutureReturnValueIgnored", "EnumOrdinal"})
    private static void otlp(byte[] input, BiFunction<OtlpSignal, byte[], byte[]> toProtobuf) throws IOException {
        if (input.length == 0) {
            return;
        }
        List<Block> logged = new ArrayList<>();
        MessageConsumer consumer =
                standIn(MessageConsumer.class, Map.of("hasRoom", arguments -> true, "consume", arguments -> {
                    logged.add((Block) arguments[0]);
                    return CompletableFuture.completedFuture(null);
                }));
        ManualClock clock = new ManualClock(TestServer.NOW);
        OtlpIntake intake = new OtlpIntake(
                OtlpShard.alone(),
                consumer,
                standIn(
                        MessageLog.class,
                        Map.of("hasRequest", arguments -> false, "end", arguments -> LogPosition.BEGINNING)),
                new AcceptedTimes(
                        new RetentionClock(new MemoryStore(), 0, new ManualClock(TestServer.NOW)), Duration.ofDays(90)),
                MASKER,
                new StoredReplayPosition(new MemoryStore(), 0),
                4 << 20,
                clock);
        OtlpSignal signal = OtlpSignal.values()[Math.floorMod(input[0], OtlpSignal.values().length)];
        try {
            var unused = intake.export(
                    signal, toProtobuf.apply(signal, Arrays.copyOfRange(input, 1, input.length)), "127.0.0.1");
        } catch (MalformedException refused) {
            return;
        }
        clock.advance(Duration.ofMinutes(5));
        intake.tick();
        logged.forEach(FuzzTarget::useInEveryWay);
    }

    /** A real log would allow some twenty inputs a second. */
    private static <T> T standIn(Class<T> type, Map<String, Function<Object[], Object>> answers) {
        return type.cast(java.lang.reflect.Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) ->
                        answers.getOrDefault(method.getName(), none -> null).apply(arguments)));
    }

    private static void names(byte[] input) {
        String text = new String(input, UTF_8);
        Stream.of("URL", "SQL", "SQL.Database").forEach(type -> NameRules.DEFAULT.fold(type, text));
        Stream.of("mysql", "postgresql").forEach(system -> SqlNames.of(text, system));
        MASKER.mask(text);
        new Glob(text).matches(text.replace("*", "ab"));
        var unusedCaller = Propagation.extract(name -> text);
        MessageId id = MessageId.parse(text);
        id.hourMillis();
        assertThat(id).hasToString(text);
    }

    private static void settings(byte[] input) throws IOException {
        Path file = Files.write(Files.createTempFile("settings", ".yaml"), input);
        try {
            // The flag keeps a made-up host from being looked up.
            new ParameterParser(List.of("--host=127.0.0.1", "--config=" + file), Map.of()).settings();
        } catch (SettingException refused) {
            assertThat(refused).message().isNotBlank();
        } finally {
            Files.delete(file);
        }
    }

    private static void sentinel(byte[] input) {
        try {
            SentinelImport.read(new String(input, UTF_8), Set.of());
        } catch (BadFieldException refused) {
            assertThat(refused).message().isNotBlank();
        }
    }

    /** As an editor, who cannot name a sender's address. */
    private static void rules(byte[] input) {
        Api.Reply reply = Served.EDITOR.call(
                "POST",
                "/api/v1/alerting",
                DocumentCollection.JSON
                        .valueToTree(Map.of("yaml", new String(input, UTF_8), "dryRun", true))
                        .toString());
        assertThat(reply.status()).as(reply.body()).isLessThan(500);
    }

    /** A tool's error quotes the exception behind a 500. */
    private static void mcp(byte[] input) {
        Api.Reply reply = Served.EDITOR.call("POST", "/mcp", new String(input, UTF_8));
        assertThat(reply.status()).as(reply.body()).isLessThan(500);
        assertThat(reply.json().at("/error/code").asInt()).as(reply.body()).isNotEqualTo(-32603);
        assertThat(reply.json().at("/result/content/0/text").asText()).doesNotStartWith("POST /mcp failed");
    }

    /** The text of an hour's rows. Each input is a new domain's, as an hour is stored only once. */
    private static void importedHour(byte[] input) {
        String domain = Integer.toString(Arrays.hashCode(input));
        long hour = TestServer.TEN - TestServer.HOUR;
        Api.Reply reply = Importing.ADMIN.call(
                "POST",
                "/api/v1/imports",
                "{\"domain\":\"" + domain + "\",\"hour\":" + hour + "," + new String(input, UTF_8));
        assertThat(reply.status()).as(reply.body()).isLessThan(500);
        if (reply.status() == 200) {
            Stream.of("transaction", "event", "problem")
                    .forEach(report -> Importing.ADMIN.report(report, domain, hour, TestServer.TEN, "step", "minute"));
        }
    }

    private static void query(byte[] input) {
        query(QUERIED, input);
    }

    /** The first byte picks the route. */
    private static void query(List<String> routes, byte[] input) {
        if (input.length > 0) {
            String query = Api.escape(new String(input, 1, input.length - 1, UTF_8))
                    .replace("%3D", "=")
                    .replace("%26", "&");
            Api.Reply reply = Served.EDITOR.call(routes.get(Math.floorMod(input[0], routes.size())) + "?" + query);
            assertThat(reply.status()).as(reply.body()).isLessThan(500);
        }
    }

    /** The input is sent as it is, for the decompressor, and then compressed, for what follows that. */
    private static void remoteRead(byte[] input) {
        for (byte[] body : List.of(input, RemoteReads.compress(input))) {
            assertThat(RemoteReads.post(Served.SERVER, TestServer.TOKEN, body).statusCode())
                    .isLessThan(500);
        }
    }

    /** Apart from {@link Served}, whose answers must not grow with what is imported. */
    private static final class Importing {
        static final Api ADMIN = start();

        private static Api start() {
            try {
                return new TestServer(Files.createTempDirectory(Path.of("target"), "fuzz"), TestServer.NOW).api();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Started when it is first needed. */
    private static final class Served {
        static final TestServer SERVER = start();
        static final Api EDITOR = new Api(
                SERVER.httpPort(),
                Visitor.root(SERVER)
                        .post("/api/v1/tokens", "name", "fuzz", "role", "editor")
                        .json()
                        .path("secret")
                        .asText());

        private static TestServer start() {
            try {
                TestServer server =
                        new TestServer(Files.createTempDirectory(Path.of("target"), "fuzz"), TestServer.NOW);
                server.deliver(new Sender("shop"), FuzzSeeds.request());
                // Remote read shows only minutes that are over.
                server.deliver(
                        new Sender("shop"),
                        Call.transaction("URL", "/pay", TestServer.NOW - 3 * TestServer.MINUTE, 900));
                return server;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
