package io.catamount.store.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.backup.StoreCopy;
import io.catamount.store.internal.backup.StoreTotals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every store mode must do, besides being a store. A mode's test extends this and says how to open it. */
public abstract class PortableStoreContract extends StoreContract<PortableStore> {
    @Test
    void everythingSurvivesReopening() throws IOException {
        byte[] bytes = new byte[2 << 20];
        new Random(1).nextBytes(bytes);
        commit(new byte[] {9}, Map.of(), new ReportPart(Long.MAX_VALUE, hour(0), bytes));
        store.put("users", "ann", "a");
        store.close();
        store = open();

        List<ReportPart> parts = new ArrayList<>();
        store.read(hour(0), H, parts::add);
        assertThat(parts).extracting(ReportPart::id, ReportPart::key).containsExactly(tuple(Long.MAX_VALUE, hour(0)));
        assertThat(parts.get(0).bytes()).isEqualTo(bytes);
        assertThat(store.list("users")).containsOnlyKeys("ann");
        Lease next = store.claim("transaction");
        assertThat(next.fence()).isGreaterThan(lease.fence());
        assertThat(next.sequence()).isEqualTo(1);
    }

    @Test
    void aDocumentIsReadByItsKey() {
        store.put("users", "李", "a");
        store.put("users", "empty", "");
        store.put("teams", "ann", "b");

        assertThat(store.get("users", "李")).contains("a");
        assertThat(store.get("users", "empty")).contains("");
        assertThat(store.get("users", "ann")).isEmpty();
    }

    @Test
    void aClosedStoreFailsWithItsOwnException() {
        store.close();
        assertThatThrownBy(store::domains).isInstanceOf(StoreException.class);
        assertThatThrownBy(() -> store.put("a", "b", "c")).isInstanceOf(StoreException.class);
    }

    @Test
    void anExportIsOfOneMomentAndLoadsAsTheSameStore() throws IOException {
        commit(
                new byte[] {7},
                Map.of("商店", H),
                IntStream.range(0, 250).mapToObj(i -> part(i, hour(i % 3))).toArray(ReportPart[]::new));
        store.replace(List.of(0L, 3L), part(300, hour(0)));
        store.put("users\0", "李", "a");
        StoreTotals before = StoreCopy.itemsOf(store).forEach((item, soFar) -> {});
        Map<SliceKey, Integer> unmerged = store.unmerged("transaction");

        List<StoreItem> items = new ArrayList<>();
        store.export(item -> {
            if (items.isEmpty()) {
                commit(part(400, hour(0)));
                store.put("users\0", "李", "b");
                // A store may put this off until the export is done.
                var unused = catchThrowable(() -> store.replace(List.of(246L, 249L), part(401, hour(0))));
            }
            items.add(item);
        });
        store.erase();
        assertThat(StoreCopy.itemsOf(store).forEach((item, soFar) -> {})).isEqualTo(StoreTotals.NONE);
        store.load(items);

        assertThat(before.parts()).isEqualTo(249);
        assertThat(StoreCopy.itemsOf(store).forEach((item, soFar) -> {})).isEqualTo(before);
        assertThat(store.unmerged("transaction")).isEqualTo(unmerged);
        assertThat(ids(hour(1), 2 * H)).hasSize(83);
    }
}
