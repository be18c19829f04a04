package io.catamount.otlp.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.Message;
import io.catamount.analyzers.BuiltInAnalyzers;
import io.catamount.analyzers.internal.business.MetricRows;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.mask.Masker;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.internal.engine.ConsumerFactory;
import io.catamount.consumer.internal.engine.EngineSettings;
import io.catamount.consumer.internal.engine.EngineState;
import io.catamount.consumer.internal.engine.MessageAnalyzerManager;
import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.log.LogPosition;
import io.catamount.consumer.internal.log.file.FileMessageLog;
import io.catamount.consumer.internal.retention.AcceptedTimes;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.trace.LogTraces;
import io.catamount.consumer.internal.trace.TraceReader;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.trace.SearchPage;
import io.catamount.consumer.trace.Trace;
import io.catamount.consumer.trace.TraceQuery;
import io.catamount.otlp.internal.decode.OtlpSignal;
import io.catamount.otlp.internal.decode.PartialSuccess;
import io.catamount.otlp.internal.intake.OtlpIntake;
import io.catamount.otlp.internal.intake.OtlpShard;
import io.catamount.otlp.internal.intake.ReplayPosition;
import io.catamount.testkit.Await;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The OTLP intake before a real log and engine, with every built-in report and no timers. */
public final class OtlpRig implements AutoCloseable {
    private static final long NOW = OtlpRequests.NANOS / 1_000_000;
    private static final long HALF_HOUR = Duration.ofMinutes(30).toMillis();
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final MemoryPlan MEMORY = MemoryPlan.ofThisJvm();
    private static final EngineSettings SETTINGS = new EngineSettings(
            0,
            new MessageAnalyzerManager(BuiltInAnalyzers.all(received -> SlowThresholds.DEFAULT)),
            2,
            ReportLimits.defaults(),
            received -> NameRules.DEFAULT,
            Duration.ofMinutes(1),
            RetentionPolicy.standard(1L << 30),
            MEMORY);

    public final ManualClock clock = new ManualClock(NOW);

    private final Path directory;
    private final Store store = new MemoryStore();
    private LogPosition replayFrom;
    private FileMessageLog log;
    private ConsumerFactory factory;
    private RealtimeConsumer engine;
    private OtlpIntake intake;

    public OtlpRig(Path directory) throws IOException {
        this.directory = directory;
        start();
    }

    private void start() throws IOException {
        log = FileMessageLog.open(directory, 1 << 20, MEMORY, clock);
        factory = new ConsumerFactory(SETTINGS, store, new RetentionWatermarks(store, clock), clock);
        engine = factory.newConsumer(log);
        engine.start();
        ReplayPosition.Storage storage = new ReplayPosition.Storage() {
            @Override
            public Optional<LogPosition> load() {
                return Optional.ofNullable(replayFrom);
            }

            @Override
            public void save(LogPosition position) {
                replayFrom = position;
            }
        };
        AcceptedTimes times = new AcceptedTimes(new RetentionClock(store, 0, clock), Duration.ofDays(90));
        intake = new OtlpIntake(OtlpShard.alone(), engine, log, times, Masker.NONE, storage, 16 << 20, clock);
        Await.until(() -> {
            intake.tick();
            return intake.hasRoom();
        });
    }

    public void restartAfter(Duration downtime) throws IOException {
        close();
        clock.advance(downtime);
        start();
    }

    /** Completes once the request is in the log. */
    public CompletableFuture<PartialSuccess> offer(OtlpSignal signal, byte[] request) {
        return intake.export(signal, request, "127.0.0.1");
    }

    /** Returns once all of the request is in the log. */
    public void export(OtlpSignal signal, Message request) {
        assertThat(offer(signal, request.toByteArray()).join().rejected()).isZero();
        intake.tick();
    }

    public void export(String service, Span.Builder... spans) {
        export(OtlpSignal.TRACES, OtlpRequests.traces(service, spans));
    }

    /** The engine's state, once it has counted every tree. */
    public EngineState settled() {
        return Await.until(
                engine::state, state -> state.recovered() && state.trees().pending() == 0);
    }

    public Trace trace(String id) throws IOException {
        return new TraceReader(new LogTraces(List.of(log), SETTINGS.names()), SETTINGS.names())
                .read(id, trace -> trace)
                .orElseThrow();
    }

    /** Null stands for any value. */
    public List<SearchPage.Hit> search(
            String domain, String type, Boolean failed, long minMicros, String text, int pageSize) throws IOException {
        TraceReader traces = new TraceReader(new LogTraces(List.of(log), SETTINGS.names()), SETTINGS.names());
        TraceQuery query = new TraceQuery(
                domain, NOW - HALF_HOUR, NOW + HALF_HOUR, null, type, null, failed, minMicros, text, pageSize, null);
        List<SearchPage.Hit> hits = new ArrayList<>();
        for (SearchPage page = traces.search(query); ; page = traces.search(query.page(pageSize, page.next()))) {
            hits.addAll(page.hits());
            if (page.next() == null) {
                return hits;
            }
        }
    }

    /** Each row of the hour's report, as these fields with spaces between. A field may be a path such as {@code sql/count}. */
    public List<String> rows(String report, String domain, String fields, Map<String, String> filters) {
        settled();
        ReportQuery query = new ReportQuery(domain, NOW - HALF_HOUR, NOW + HALF_HOUR, filters);
        ReportResult result = report.equals("business")
                ? MetricRows.query(engine.reports(), query)
                : engine.reports().query(report, query);
        return result.rows().stream()
                .map(JSON::<JsonNode>valueToTree)
                .map(row -> Stream.of(fields.split(" "))
                        .map(field -> row.at("/" + field).asText())
                        .collect(Collectors.joining(" ")))
                .sorted()
                .toList();
    }

    public List<String> rows(String report, String domain, String fields) {
        return rows(report, domain, fields, Map.of());
    }

    /** It waits, as joins are logged after the spans that they repeat, and are not among the pending trees. */
    public void assertRows(String report, String domain, String fields, String... expected) {
        intake.tick();
        Await.until(
                () -> rows(report, domain, fields), Stream.of(expected).sorted().toList()::equals);
    }

    @Override
    public void close() throws IOException {
        intake.stop();
        try (ConsumerFactory closedLast = factory;
                RealtimeConsumer closedSecond = engine) {
            log.close();
        } catch (InterruptedException | TimeoutException e) {
            throw new IOException(e);
        }
    }
}
