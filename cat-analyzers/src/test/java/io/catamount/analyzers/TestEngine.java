package io.catamount.analyzers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.analyzers.internal.business.MetricRows;
import io.catamount.analyzers.internal.caveats.AnswerCaveats;
import io.catamount.analyzers.internal.caveats.CaveatSource;
import io.catamount.analyzers.internal.caveats.Completeness;
import io.catamount.analyzers.internal.changes.Changes;
import io.catamount.analyzers.internal.changes.Explanation;
import io.catamount.analyzers.internal.diagnosis.ComparedRanges;
import io.catamount.analyzers.internal.diagnosis.Diagnoser;
import io.catamount.analyzers.internal.problem.ProblemHistory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.engine.ReportEngine;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.internal.engine.LocalEngine;
import io.catamount.consumer.internal.scan.LocalScanner;
import io.catamount.consumer.internal.scan.LogScanner;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.trace.Trace;
import io.catamount.remoting.codec.MessageCodec;
import io.catamount.remoting.codec.MetricBagCodec;
import io.catamount.remoting.codec.NativeMessageCodec;
import io.catamount.remoting.codec.PlainTextMessageCodec;
import io.catamount.store.internal.sql.SqlStore;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** All the built-in analyzers on a {@link ReportEngine} and a real store, fed with CAT's frames, with a clock that the test owns. */
public final class TestEngine implements AutoCloseable {
    public static final long MINUTE = 60_000;
    public static final long HOUR = 60 * MINUTE;
    public static final long TEN = Instant.parse("2026-03-10T10:00:00Z").toEpochMilli();
    public static final long NOW = TEN + 30 * MINUTE;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final CaveatSource NONE = (analyzer, domain, from, to) -> List.of();

    public final ManualClock clock;
    private final Map<String, MessageCodec> codecs = Stream.of(
                    new NativeMessageCodec(), new PlainTextMessageCodec(), new MetricBagCodec())
            .collect(Collectors.toMap(MessageCodec::magic, codec -> codec));
    private final Path data;
    private final Store store;
    private ReportEngine engine;

    public TestEngine(Path data, long nowMillis) throws IOException {
        this.data = data;
        clock = new ManualClock(nowMillis);
        store = SqlStore.inFile(data.resolve("reports.db"));
        open();
    }

    private void open() throws IOException {
        engine = new ReportEngine(
                data.resolve("log"), 1L << 30, store, BuiltInAnalyzers.all(received -> SlowThresholds.DEFAULT), clock);
    }

    /** Afterwards all that was delivered is read from the store. */
    public void restart() throws IOException {
        engine.close();
        open();
    }

    /** Returns once the trees are counted. An array may hold several frames, each after its length. */
    public void deliver(List<byte[]> frames) {
        BlockBuilder block = new BlockBuilder();
        for (byte[] bytes : frames) {
            for (int at = 0, end; at < bytes.length; at = end) {
                int magic = at + Integer.BYTES;
                end = magic + ByteBuffer.wrap(bytes).getInt(at);
                codecs.get(new String(bytes, magic, MessageCodec.MAGIC_BYTES, US_ASCII))
                        .decode(bytes, magic + MessageCodec.MAGIC_BYTES, end, clock.millis(), block.writer());
                block.writer().commit();
                if (block.isFull()) {
                    engine.consume(block.seal()).join();
                    block = new BlockBuilder();
                }
            }
        }
        deliver(block);
    }

    public void deliver(Sender sender, Call... roots) {
        deliver(Stream.of(roots).map(sender::binary).toList());
    }

    public void deliver(BlockBuilder block) {
        if (!block.isEmpty()) {
            engine.consume(block.seal()).join();
        }
        Await.until(() -> engine.pendingTrees() == 0);
    }

    public AnswerCaveats caveats() {
        return new AnswerCaveats(engine.reports(), NONE, NONE);
    }

    public LogScanner scanner() {
        return scannerOf(engine, clock);
    }

    public ServiceReports serviceReports() {
        return new ServiceReports(caveats(), "", () -> Teams.NONE, clock);
    }

    /** Its samples are those of a server with this heap. */
    public Diagnoser diagnoser(long heapBytes) {
        return new Diagnoser(scanner(), serviceReports(), new MemoryPlan(heapBytes), clock);
    }

    public Explanation changes(String domain, long earlierFromMillis, long fromMillis, long toMillis) {
        return new Changes(reports(), diagnoser(512 << 20))
                .explain(
                        ServiceKey.parse(domain),
                        new ComparedRanges("", earlierFromMillis, fromMillis, fromMillis, toMillis));
    }

    public Reports reports() {
        return caveats().reports();
    }

    /** The result and its completeness as JSON. Then come names and values in turn: {@code by}, or a dimension to filter on. */
    public JsonNode report(String analyzer, String domain, long fromMillis, long toMillis, String... parameters) {
        Map<String, String> filters = new HashMap<>();
        for (int i = 0; i < parameters.length; i += 2) {
            filters.put(parameters[i], parameters[i + 1]);
        }
        String by = filters.remove("by");
        ReportQuery query = new ReportQuery(domain, fromMillis, toMillis, filters)
                .withRowsFor(by == null ? List.of() : List.of(by.split(",", -1)));
        return json(
                switch (analyzer) {
                    case "problem" -> ProblemHistory.query(reports(), query);
                    case "business" -> MetricRows.query(reports(), query);
                    default -> reports().query(analyzer, query);
                });
    }

    /** The transactions of the hour that starts at this time. */
    public JsonNode hour(String domain, long startMillis, String... parameters) {
        return report("transaction", domain, startMillis, startMillis + HOUR, parameters);
    }

    /** These fields of each row in the hour from ten, with spaces between, sorted. */
    public List<String> rows(String analyzer, String domain, String fields) {
        return report(analyzer, domain, TEN, TEN + HOUR)
                .path("rows")
                .valueStream()
                .map(row -> Stream.of(fields.split(" "))
                        .map(field -> row.path(field).asText())
                        .collect(Collectors.joining(" ")))
                .sorted()
                .toList();
    }

    public Optional<Trace> trace(String id) throws IOException {
        return engine.trace(id);
    }

    public static JsonNode json(ReportResult result) {
        return JSON.<ObjectNode>valueToTree(result)
                .set("completeness", JSON.valueToTree(Completeness.of(result.caveats())));
    }

    public static Map<String, Long> countsBy(String dimension, JsonNode report) {
        return report.path("rows")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.path(dimension).asText(),
                        row -> row.path("count").asLong()));
    }

    @Override
    public void close() throws IOException {
        try (store) {
            engine.close();
        }
    }

    /** The library's engine has no scans of its own, so they are run over its log. */
    private static LogScanner scannerOf(ReportEngine engine, Clock clock) {
        LocalEngine local = (LocalEngine) ReflectionSupport.tryToReadFieldValue(
                        ReflectionSupport.findFields(
                                        ReportEngine.class,
                                        field -> field.getType() == LocalEngine.class,
                                        HierarchyTraversalMode.TOP_DOWN)
                                .get(0),
                        engine)
                .toOptional()
                .orElseThrow();
        return new LocalScanner(local.traces().logs(), millis -> NameRules.DEFAULT, () -> true, 2, clock);
    }
}
