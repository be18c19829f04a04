package io.catamount.store.internal;

import static io.catamount.consumer.store.Resolution.HOUR;
import static io.catamount.consumer.store.Resolution.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.Replacement;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every store must do. */
public abstract class StoreContract<S extends Store> {
    static final long H = HOUR.millis();

    protected S store;
    Lease lease;

    /** Opens a store that is empty when a test begins. A later call in the same test opens the same data. */
    protected abstract S open() throws IOException;

    @BeforeEach
    void openStore() throws IOException {
        store = open();
        lease = store.claim("transaction");
    }

    @AfterEach
    void closeStore() {
        if (store != null) {
            store.close();
        }
    }

    @Test
    void startsEmpty() {
        assertThat(lease.sequence()).isZero();
        assertThat(lease.state()).isEmpty();
        assertThat(store.domains()).isEmpty();
        assertThat(store.oldest(HOUR)).isEmpty();
        assertThat(store.unmerged("transaction")).isEmpty();
        assertThat(store.list("users")).isEmpty();
    }

    @Test
    void aNewLeaseResumesFromTheLastCommitAndFencesTheOld() {
        Lease other = store.claim("event");
        commit(new byte[] {0, -1}, Map.of());
        Lease next = store.claim("transaction");

        assertThat(next.fence()).isGreaterThan(lease.fence());
        assertThat(next.sequence()).isEqualTo(1);
        assertThat(next.state()).containsExactly(0, -1);
        assertThatThrownBy(() -> commit(part(1, hour(0)))).isInstanceOf(FencedException.class);
        assertThat(ids(hour(0), H)).isEmpty();
        assertThatCode(() -> store.commit(List.of(other.next(new byte[0])), List.of(), Map.of()))
                .doesNotThrowAnyException();
    }

    @Test
    void aRepeatedOrOlderCommitChangesNothing() {
        Lease first = lease;
        commit();
        Lease second = lease;
        commit(new byte[] {2}, Map.of(), part(1, hour(0)));
        store.commit(List.of(second.next(new byte[] {3})), List.of(part(1, hour(0))), Map.of());
        store.commit(List.of(first.next(new byte[] {4})), List.of(part(2, hour(0))), Map.of());

        assertThat(ids(hour(0), H)).containsExactly(1L);
        assertThat(store.claim("transaction").state()).containsExactly(2);
    }

    @Test
    void readsAHalfOpenRangeInOrderOfTime() {
        commit(part(1, hour(3)), part(2, hour(2)), part(3, hour(1)), part(4, hour(0)));
        assertThat(ids(hour(1), 3 * H)).containsExactly(3L, 2L);
    }

    @Test
    void keepsApartKeysThatDifferInAnyWay() {
        List<SliceKey> keys = new ArrayList<>(List.of(
                hour(0),
                new SliceKey("event", "shop", HOUR, "type", 0),
                new SliceKey("transaction", "shop", MINUTE, "type", 0),
                new SliceKey("transaction", "shop", HOUR, "type,name", 0)));
        for (String domain :
                List.of("SHOP", "shop ", "sho%", "shop:HOUR", "shop\0x", "o'; --", "商店🛒", "x".repeat(1_024))) {
            keys.add(new SliceKey("transaction", domain, HOUR, "type", 0));
        }
        commit(IntStream.range(0, keys.size())
                .mapToObj(i -> part(i, keys.get(i)))
                .toArray(ReportPart[]::new));

        for (int i = 0; i < keys.size(); i++) {
            assertThat(ids(keys.get(i), H)).as("%s", keys.get(i)).containsExactly((long) i);
        }
        Map<String, Long> domains = keys.stream().collect(Collectors.toMap(SliceKey::domain, key -> 0L, Math::max));
        commit(new byte[0], domains);
        assertThat(store.domains()).isEqualTo(domains);
    }

    @Test
    void replacesPartsWithTheirMergeOnlyIfAllAreThere() {
        commit(part(1, hour(0)), part(2, hour(0)), part(3, hour(0)), part(4, hour(1)));
        assertThat(store.unmerged("transaction")).isEqualTo(Map.of(hour(0), 3, hour(1), 1));
        assertThat(store.unmerged("event")).isEmpty();

        assertThat(store.replace(List.of(1L, 2L), part(5, hour(0)))).isTrue();
        assertThat(store.replace(List.of(3L, 2L), part(6, hour(0)))).isFalse();

        assertThat(ids(hour(0), H)).containsExactlyInAnyOrder(3L, 5L);
        assertThat(store.unmerged("transaction")).isEqualTo(Map.of(hour(0), 1, hour(1), 1));
    }

    @Test
    void removesPartsOnlyIfAllAreThereAndTheLeaseHolds() {
        SliceKey other = new SliceKey("event", "bank", HOUR, "type", 0);
        Map<String, Long> domains = Map.of("shop", H, "bank", 0L);
        commit(new byte[0], domains, part(1, hour(0)), part(2, hour(1)), part(3, other));
        Lease fenced = store.claim("undo").next(new byte[] {1});
        Lease next = store.claim("undo").next(new byte[] {2});

        assertThatThrownBy(() -> store.remove(fenced, List.of(1L), domains)).isInstanceOf(FencedException.class);
        assertThat(store.remove(next, List.of(1L, 9L), domains)).isFalse();
        assertThat(ids(hour(0), 2 * H)).containsExactly(1L, 2L);
        assertThat(store.domains()).isEqualTo(domains);

        assertThat(store.remove(next, List.of(1L, 3L), Map.of("shop", 0L, "bank", 0L)))
                .isTrue();
        assertThat(ids(hour(0), 2 * H)).containsExactly(2L);
        assertThat(store.oldest(HOUR)).hasValue(H);
        assertThat(store.unmerged("event")).isEmpty();
        assertThat(store.domains()).isEqualTo(Map.of("shop", H));
        assertThat(store.leases("undo").get(0).sequence()).isOne();
    }

    @Test
    void aMinuteWithManyPartsIsUnmergedHoweverTheyCame() {
        SliceKey minute = new SliceKey("transaction", "shop", MINUTE, "type", 0);
        SliceKey next = minute.at(60_000);
        for (long id = 1; id <= 5; id++) {
            commit(part(id, minute));
        }
        commit(LongStream.rangeClosed(11, 15).mapToObj(id -> part(id, next)).toArray(ReportPart[]::new));

        assertThat(store.unmerged("transaction")).containsOnlyKeys(minute, next);
        assertThat(ids(minute, H)).hasSize(10);
    }

    @Test
    void aReplacementWhosePartsAreGoneSpoilsNoOtherOfItsBatch() {
        commit(part(1, hour(0)), part(2, hour(1)));

        store.replaceAll(List.of(
                new Replacement(List.of(1L, 9L), part(3, hour(0))), new Replacement(List.of(2L), part(4, hour(1)))));

        assertThat(ids(hour(0), 2 * H)).containsExactly(1L, 4L);
    }

    @Test
    void aReaderNeverSeesHalfACommitOrReplacement() throws Exception {
        commit(part(0, hour(0)), part(1, hour(0)));
        // Every whole step leaves an even number of parts.
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (long id = 10; id < 500; id += 10) {
                commit(part(id, hour(0)), part(id + 1, hour(0)), part(id + 2, hour(0)), part(id + 3, hour(0)));
                store.replace(List.of(id, id + 1, id + 2), part(id + 4, hour(0)));
            }
        });
        do {
            assertThat(ids(hour(0), H).size()).isEven();
        } while (!writer.isDone());
        writer.get();
        assertThat(ids(hour(0), H)).hasSize(100);
    }

    @Test
    void expiresOneResolutionAndTheDomainsLeftWithNothing() {
        SliceKey minute = new SliceKey("transaction", "shop", MINUTE, "type", 0);
        commit(part(1, hour(2)), part(2, hour(1)), part(3, minute));
        commit(part(4, hour(0)), part(5, new SliceKey("transaction", "gone", HOUR, "type", 0)));
        commit(new byte[0], Map.of("shop", 2 * H));
        commit(new byte[0], Map.of("shop", H, "gone", 0L));
        assertThat(store.domains()).isEqualTo(Map.of("shop", 2 * H, "gone", 0L));

        store.expire(HOUR, H);

        assertThat(ids(hour(0), 3 * H)).containsExactly(2L, 1L);
        assertThat(store.oldest(HOUR)).hasValue(H);
        assertThat(store.oldest(MINUTE)).hasValue(0);
        assertThat(store.domains()).containsOnlyKeys("shop");
    }

    @Test
    void indexesTheSamePartsThatItReads() {
        commit(part(1, hour(3)), part(2, hour(1)), part(3, hour(1)), part(4, hour(0)));
        store.replace(List.of(), part(5, hour(2)));

        Map<Long, Long> startById = new HashMap<>();
        store.index(hour(1), 3 * H, (start, id) -> startById.put(id, start));
        assertThat(startById).isEqualTo(Map.of(2L, H, 3L, H, 5L, 2 * H));
    }

    @Test
    void keepsDocumentsByCollection() {
        store.put("users", "李", "old");
        store.put("users", "李", "new 🛒");
        store.put("users", "bob", "b");
        store.put("rules", "bob", "");
        store.delete("users", "bob");
        store.delete("users", "nobody");

        assertThat(store.list("users")).isEqualTo(Map.of("李", "new 🛒"));
        assertThat(store.list("rules")).isEqualTo(Map.of("bob", ""));
    }

    @Test
    void aCommitThatFailsHalfwayLeavesNothing() {
        assertThatThrownBy(() -> commit(part(1, hour(0)), part(1, hour(0)))).isInstanceOf(StoreException.class);
        assertThat(ids(hour(0), Long.MAX_VALUE)).isEmpty();
        assertThat(store.claim("transaction").sequence()).isZero();
    }

    @Test
    void oneLostLeaseOfSeveralStopsTheWholeCommit() {
        List<Lease> held = Stream.of("event@0", "event@1")
                .map(store::claim)
                .map(one -> one.next(new byte[] {1}))
                .toList();
        store.commit(held, List.of(part(1, hour(0))), Map.of());
        store.claim("event@1");

        assertThatThrownBy(() -> store.commit(
                        held.stream().map(one -> one.next(new byte[] {2})).toList(),
                        List.of(part(2, hour(0))),
                        Map.of("shop", 0L)))
                .isInstanceOf(FencedException.class);
        assertThat(ids(hour(0), H)).containsExactly(1L);
        assertThat(store.domains()).isEmpty();
        assertThat(store.leases("event@"))
                .extracting(Lease::name, Lease::fence, Lease::sequence)
                .containsExactlyInAnyOrder(tuple("event@0", 1L, 1L), tuple("event@1", 2L, 1L));
    }

    @Test
    void aStoreThatHasLostACommitTakesNoLaterOne() {
        assertThatThrownBy(() -> store.commit(List.of(lease.next(new byte[0]).next(new byte[0])), List.of(), Map.of()))
                .isInstanceOf(FencedException.class)
                .hasMessageContaining("has lost commits");
    }

    @Test
    void writesADocumentOnlyIfAnotherIsAsExpected() {
        Document absent = new Document("cluster", "leader", null);
        Document empty = new Document("cluster", "leader", "");
        assertThat(store.writeIf(empty, new Document("alerts", "a", "1"))).isFalse();
        assertThat(store.writeIf(absent, empty)).isTrue();
        assertThat(store.writeIf(absent, new Document("alerts", "b", "2"))).isFalse();
        assertThat(store.writeIf(empty, new Document("alerts", "c", "3"))).isTrue();
        assertThat(store.writeIf(empty, absent)).isTrue();

        assertThat(store.list("alerts")).isEqualTo(Map.of("c", "3"));
        assertThat(store.list("cluster")).isEmpty();
    }

    protected final void commit(ReportPart... parts) {
        commit(new byte[0], Map.of(), parts);
    }

    final void commit(byte[] state, Map<String, Long> domains, ReportPart... parts) {
        store.commit(List.of(lease.next(state)), List.of(parts), domains);
        lease = lease.next(state);
    }

    protected final List<Long> ids(SliceKey first, long toMillis) {
        List<Long> ids = new ArrayList<>();
        store.read(first, toMillis, part -> ids.add(part.id()));
        return ids;
    }

    protected static SliceKey hour(int number) {
        return new SliceKey("transaction", "shop", HOUR, "type", number * H);
    }

    protected static ReportPart part(long id, SliceKey key) {
        return new ReportPart(id, key, new byte[] {1});
    }
}
