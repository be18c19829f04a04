package io.catamount.analyzers.engine;

import static java.lang.reflect.Proxy.newProxyInstance;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.internal.event.EventAnalyzer;
import io.catamount.analyzers.internal.state.StateAnalyzer;
import io.catamount.analyzers.internal.transaction.TransactionAnalyzer;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.internal.engine.ConsumerFactory;
import io.catamount.consumer.internal.engine.EngineSettings;
import io.catamount.consumer.internal.engine.MessageAnalyzerManager;
import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.log.LogCursor;
import io.catamount.consumer.internal.log.LogEntry;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.log.file.FileMessageLog;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionClock;
import io.catamount.consumer.internal.retention.RetentionEnforcer;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.sql.SqlStore;
import io.catamount.testkit.Await;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The engine on a real log and a real store, with no timers: the test ticks, checkpoints and sweeps. */
public final class Rig implements AutoCloseable {
    public static final long TEN_O_CLOCK = Instant.parse("2026-03-02T10:00:00Z").toEpochMilli();
    public static final long MINUTE = 60_000;
    public static final long HOUR = 60 * MINUTE;

    /** What a commit does. */
    public enum Commits {
        WORK,
        FAIL,
        WORK_BUT_SEEM_TO_FAIL
    }

    public final ManualClock clock = new ManualClock(TEN_O_CLOCK + 30 * MINUTE);
    public volatile Commits commits = Commits.WORK;

    /** The cursors hand out nothing until this is done. */
    volatile CompletableFuture<Void> reading = CompletableFuture.completedFuture(null);

    /** Runs before each commit. */
    public volatile Runnable beforeCommit = () -> {};

    /** The first slice of each range whose parts the engine has read. */
    final List<SliceKey> reads = new CopyOnWriteArrayList<>();

    public ReportLimits limits = ReportLimits.defaults();
    public RetentionPolicy retention = new RetentionPolicy(
            Duration.ofDays(1), Duration.ofDays(2), Duration.ofDays(5), 1L << 30, Duration.ofSeconds(1));
    public List<AnalyzerDefinition<?>> analyzers =
            List.of(new TransactionAnalyzer(), new EventAnalyzer(), new StateAnalyzer());
    public Supplier<DiskSpace> disk = () -> DiskSpace.UNLIMITED;
    public FileMessageLog log;
    public Store store;
    public RealtimeConsumer consumer;
    public RetentionEnforcer keeper;

    private final Path directory;
    private ConsumerFactory factory;
    private long trees;

    public Rig(Path directory) {
        this.directory = directory;
    }

    public Rig start() throws IOException {
        store = SqlStore.inFile(directory.resolve("reports.db"));
        EngineSettings settings = new EngineSettings(
                0,
                new MessageAnalyzerManager(analyzers),
                2,
                limits,
                received -> NameRules.DEFAULT,
                Duration.ofSeconds(30),
                retention,
                MemoryPlan.ofThisJvm());
        log = FileMessageLog.open(directory.resolve("log"), retention.segmentBytes(), settings.memory(), clock);
        RetentionWatermarks watermarks = new RetentionWatermarks(store, clock);
        factory = new ConsumerFactory(settings, watched(store), watermarks, clock);
        consumer = factory.newConsumer(gated(MessageLog.class, log));
        keeper = new RetentionEnforcer(
                log,
                store,
                watermarks,
                consumer,
                retention,
                () -> disk.get(),
                new RetentionClock(store, 0, clock),
                clock);
        consumer.start();
        return this;
    }

    private <T> T gated(Class<T> type, T real) {
        return type.cast(newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
            try {
                Object result = method.invoke(real, args);
                if (result instanceof LogEntry) {
                    reading.join();
                }
                return result instanceof LogCursor cursor ? gated(LogCursor.class, cursor) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }

    private Store watched(Store real) {
        return (Store) newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Store.class}, (self, method, args) -> {
                    if (method.getName().equals("read")) {
                        reads.add((SliceKey) args[0]);
                    }
                    if (method.getName().equals("commit")) {
                        beforeCommit.run();
                    }
                    Commits now = method.getName().equals("commit") ? commits : Commits.WORK;
                    try {
                        Object result = now == Commits.FAIL ? null : method.invoke(real, args);
                        if (now != Commits.WORK) {
                            throw new StoreException("the store is down", null);
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    public MessageTree tree(String domain, String host, Span.Builder root) {
        return MessageTree.builder(new Origin(domain, "", host), root.build())
                .id(domain + "-" + trees++)
                .build();
    }

    public static Span.Builder call(String type, String name, long millis) {
        return Span.builder(SpanKind.TRANSACTION, type, name, millis).durationMicros(1_000);
    }

    /** So many calls of one URL in the domain "shop", now. */
    public List<MessageTree> urls(String name, int count) {
        return Stream.generate(() -> tree("shop", "h", call("URL", name, clock.millis())))
                .limit(count)
                .toList();
    }

    /** Returns once the trees are in the log. */
    public void append(List<MessageTree> batch) {
        BlockBuilder builder = new BlockBuilder();
        batch.forEach(builder::add);
        consumer.consume(builder.seal()).join();
    }

    /** Returns once the trees are counted. */
    public void send(List<MessageTree> batch) {
        append(batch);
        settle();
    }

    public void settle() {
        Await.until(consumer::state, state -> state.recovered() && state.trees().pending() == 0);
    }

    public void checkpoint() {
        consumer.checkpoint().join();
    }

    public ReportResult transactions(String domain, long from, long to, Map<String, String> filters) {
        return consumer.reports().query("transaction", new ReportQuery(domain, from, to, filters));
    }

    /** The URL rows of "shop" in the hour from ten o'clock. */
    public ReportResult urlRows() {
        return transactions("shop", TEN_O_CLOCK, TEN_O_CLOCK + HOUR, Map.of("type", "URL"));
    }

    public static long count(ReportResult result) {
        return (Long) result.total().get("count");
    }

    public static List<Caveat.Reason> reasons(ReportResult result) {
        return result.caveats().stream().map(Caveat::reason).toList();
    }

    public void restart() throws Exception {
        close();
        start().settle();
    }

    /** Stops with nothing more saved than the log and the last checkpoint, as a crash would. */
    public void crash() throws Exception {
        commits = Commits.FAIL;
        try {
            close();
        } catch (IOException unsaved) {
            assertThat(unsaved).hasMessageContaining("the store is down");
        }
        commits = Commits.WORK;
    }

    @Override
    public void close() throws Exception {
        try (Store closedLast = store;
                ConsumerFactory closedThird = factory;
                RealtimeConsumer closedSecond = consumer) {
            log.close();
        }
    }
}
