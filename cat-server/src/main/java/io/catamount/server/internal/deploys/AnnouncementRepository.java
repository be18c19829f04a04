package io.catamount.server.internal.deploys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;

/** The latest announcements. Each server of a cluster reads them from the store. Safe for any thread. */
final class AnnouncementRepository {
    private static final int FORMAT = 1;
    private static final int MAX_KEPT = 5_000;

    private final DocumentCollection<Announcement> stored;

    AnnouncementRepository(Store store) throws NewerFormatException {
        DocumentCollection.claimFormat(store, "deploys-format", FORMAT);
        stored = new DocumentCollection<>(store, "deploys", Announcement.class);
    }

    /** The latest first. */
    List<Announcement> all() {
        return stored.all().stream()
                .sorted(Comparator.comparingLong(announcement -> -announcement.time()))
                .toList();
    }

    void add(Announcement announcement) {
        stored.put(keyOf(announcement), announcement);
        all().stream().skip(MAX_KEPT).forEach(old -> stored.delete(keyOf(old)));
    }

    /** A pipeline that repeats a request within the minute replaces its announcement. */
    private static String keyOf(Announcement announcement) {
        String what = String.join("\n", announcement.domain(), announcement.version(), announcement.description());
        return Resolution.MINUTE.floor(announcement.time()) + "-" + UUID.nameUUIDFromBytes(what.getBytes(UTF_8));
    }
}
