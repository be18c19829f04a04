package io.catamount.server.internal.catimport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.analyzers.BuiltInAnalyzers;
import io.catamount.analyzers.slow.SlowThresholds;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.internal.engine.ConsumerFactory;
import io.catamount.consumer.internal.engine.EngineSettings;
import io.catamount.consumer.internal.engine.HistoryImporter;
import io.catamount.consumer.internal.engine.MessageAnalyzerManager;
import io.catamount.consumer.internal.history.ImportedCalls;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.store.MemoryStore;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.TestServer;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** An import that stops at any point, or that another overtakes, leaves its hour whole or absent. */
class InterruptedImportTest {
    private static final long HOUR = TestServer.TEN;
    private static final ImportedHour EVENTS = new ImportedHour(
            "event",
            "shop",
            HOUR,
            List.of(new ImportedHour.Row(
                    Map.of("type", "a", "name", "b", "host", "c"),
                    new ImportedCalls(5, 0, 0, 0, 0, 0, List.of(), List.of(), Map.of(), HOUR, HOUR))),
            List.of());

    private final Store store = new MemoryStore();
    private int node;

    private HistoryImporter importerOn(Store seen) {
        ManualClock clock = new ManualClock(TestServer.NOW);
        EngineSettings settings = new EngineSettings(
                node++,
                new MessageAnalyzerManager(BuiltInAnalyzers.all(millis -> SlowThresholds.DEFAULT)),
                1,
                ReportLimits.defaults(),
                millis -> NameRules.DEFAULT,
                Duration.ofSeconds(10),
                RetentionPolicy.standard(1 << 30),
                MemoryPlan.ofThisJvm());
        // Its pool starts no thread until there is something to count.
        return new ConsumerFactory(settings, seen, new RetentionWatermarks(store, clock), clock).newHistoryImporter();
    }

    private static Optional<Long> stored(HistoryImporter importer) {
        return Optional.ofNullable(
                importer.importedHours("event", "shop", HOUR, HOUR + 1).get(HOUR));
    }

    private void assertStoredOnce() {
        List<ReportPart> parts = new ArrayList<>();
        store.read(new SliceKey("event", "shop", Resolution.HOUR, "type,name,host", HOUR), HOUR + 1, parts::add);
        assertThat(parts).hasSize(1);
        assertThat(stored(importerOn(store))).contains(5L);
    }

    @Test
    void itIsRepeatedAfterStoppingAtEachCallOfTheStore() {
        int[] callsLeft = {Integer.MAX_VALUE};
        Store dying = (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (self, method, arguments) -> {
                    Object result = method.invoke(store, arguments);
                    if (--callsLeft[0] == 0) {
                        throw new StoreException("the connection broke", null);
                    }
                    return result;
                });
        HistoryImporter importer = importerOn(dying);
        int calls = 0;
        while (stored(importerOn(store)).isEmpty()) {
            assertThat(store.domains()).isEmpty();
            callsLeft[0] = ++calls;
            assertThatThrownBy(() -> importer.add(EVENTS, () -> stored(importer)))
                    .isInstanceOf(StoreException.class);
        }
        assertThat(calls).isGreaterThan(2);
        assertThat(importer.add(EVENTS, () -> stored(importer))).contains(5L);
        assertStoredOnce();
    }

    @Test
    void oneThatIsOvertakenAfterItsCheckGivesWay() {
        HistoryImporter slow = importerOn(store);
        HistoryImporter quick = importerOn(store);
        assertThat(slow.add(EVENTS, () -> {
                    Optional<Long> found = stored(slow);
                    if (found.isEmpty()) {
                        assertThat(quick.add(EVENTS, () -> stored(quick))).isEmpty();
                    }
                    return found;
                }))
                .contains(5L);
        assertStoredOnce();
    }
}
