package io.catamount.store.internal.redis;

import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.StoreItem;
import io.catamount.store.internal.StoreUrl;
import io.catamount.store.internal.health.WriteProbe;
import io.catamount.store.internal.redis.RedisConnection.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The store mode {@code redis}. Each call is one run of {@code store/redis.lua}, which also describes the keys. */
public final class RedisStore implements PortableStore {
    /** Ends the URL of a Redis whose owner answers for its persistence. */
    public static final String UNCHECKED = "?persistence=unchecked";

    private static final int FORMAT = 1;

    private final StoreUrl url;
    private final RedisConnection redis;
    private final RedisConfigCheck configCheck;
    private final WriteProbe writeProbe;
    private final List<String> warnings;
    /** Why writes are refused. Only a probe sets it, so a store that is only being copied out is never refused. */
    private volatile @Nullable String unsafe;

    public RedisStore(StoreUrl url) throws IOException {
        this.url = url;
        writeProbe = new WriteProbe(url.toString());
        redis = new RedisConnection(new StoreUrl(url.text().replace(UNCHECKED, "")));
        configCheck = new RedisConfigCheck(!url.text().endsWith(UNCHECKED));
        try {
            long format = redis.run("open", FORMAT).number();
            if (format > FORMAT) {
                throw new NewerFormatException("the store " + url, format, FORMAT);
            }
            warnings = redis.call(configCheck::warnings);
        } catch (IOException | RuntimeException e) {
            redis.close();
            throw e;
        }
    }

    @Override
    public Lease claim(String name) {
        return lease(write("claim", name));
    }

    @Override
    public List<Lease> leases(String prefix) {
        List<Lease> leases = new ArrayList<>();
        redis.run("leases", prefix).forEachRecord(reply -> leases.add(lease(reply)));
        return leases;
    }

    private static Lease lease(Reply reply) {
        return new Lease(reply.text(), reply.number(), reply.number(), reply.bytes());
    }

    @Override
    public void commit(List<Lease> next, List<ReportPart> parts, Map<String, Long> domains) {
        List<StoreItem> items = new ArrayList<>();
        next.forEach(lease -> items.add(new StoreItem.OfLease(lease)));
        parts.forEach(part -> items.add(new StoreItem.OfPart(part, false)));
        domains.forEach((name, hour) -> items.add(new StoreItem.OfDomain(name, hour)));
        isDone(write("commit", encode(items)), next);
    }

    /** Throws if one of the leases was refused. */
    private static boolean isDone(Reply outcome, List<Lease> next) {
        return switch (outcome.text()) {
            case "takenOver" -> throw FencedException.takenOver(next.get((int) outcome.number()));
            case "wentBack" -> throw FencedException.wentBack(next.get((int) outcome.number()));
            case "done" -> true;
            default -> false;
        };
    }

    @Override
    public void read(SliceKey first, long toMillis, Consumer<ReportPart> visitor) {
        redis.run("read", first.series(), first.startMillis(), toMillis)
                .forEachRecord(reply ->
                        visitor.accept(new ReportPart(reply.number(), first.at(reply.number()), reply.bytes())));
    }

    @Override
    public void index(SliceKey first, long toMillis, BiConsumer<Long, Long> visitor) {
        redis.run("index", first.series(), first.startMillis(), toMillis).forEachRecord(reply -> {
            long id = reply.number();
            visitor.accept(reply.number(), id);
        });
    }

    @Override
    public Map<SliceKey, Integer> unmerged(String analyzer) {
        Map<SliceKey, Integer> slices = new HashMap<>();
        redis.run("hash", "unmerged:" + analyzer).forEachRecord(reply -> {
            String[] startAndSeries = reply.text().split(" ", 2);
            slices.put(SliceKey.of(startAndSeries[1], Long.parseLong(startAndSeries[0])), (int) reply.number());
        });
        return slices;
    }

    @Override
    public boolean replace(List<Long> partIds, ReportPart merged) {
        return write("replace", encode(partIds, List.of(new StoreItem.OfPart(merged, true))))
                        .number()
                == 1;
    }

    @Override
    public boolean remove(Lease next, List<Long> partIds, Map<String, Long> domains) {
        List<StoreItem> items = new ArrayList<>(List.of(new StoreItem.OfLease(next)));
        domains.forEach((name, hour) -> items.add(new StoreItem.OfDomain(name, hour)));
        return isDone(write("remove", encode(partIds, items)), List.of(next));
    }

    private static Object[] encode(List<Long> partIds, List<StoreItem> items) {
        List<Object> values = new ArrayList<>(List.of(partIds.size()));
        values.addAll(partIds);
        Collections.addAll(values, encode(items));
        return values.toArray();
    }

    @Override
    public void expire(Resolution resolution, long beforeMillis) {
        long removed;
        do {
            removed = redis.run("expire", resolution, beforeMillis).number();
        } while (removed > 0);
    }

    @Override
    public OptionalLong oldest(Resolution resolution) {
        Reply found = redis.run("oldest", resolution);
        return found.hasNext() ? OptionalLong.of(found.number()) : OptionalLong.empty();
    }

    @Override
    public Map<String, Long> domains() {
        Map<String, Long> domains = new HashMap<>();
        redis.run("hash", "domains").forEachRecord(reply -> domains.put(reply.text(), reply.number()));
        return domains;
    }

    @Override
    public void put(String collection, String key, String value) {
        load(List.of(new StoreItem.OfDocument(collection, key, value)));
    }

    @Override
    public void delete(String collection, String key) {
        write("delete", collection, key);
    }

    @Override
    public boolean writeIf(Document expected, Document next) {
        Reply written = write(
                "writeIf",
                expected.collection(),
                expected.key(),
                marked(expected.value()),
                next.collection(),
                next.key(),
                marked(next.value()));
        return written.number() == 1;
    }

    /** The script tells an absent document from an empty one by this first character. */
    private static String marked(@Nullable String value) {
        return value == null ? "-" : "+" + value;
    }

    @Override
    public Optional<String> get(String collection, String key) {
        List<String> found = new ArrayList<>();
        redis.run("field", "documents:" + collection, key).forEachRecord(reply -> found.add(reply.text()));
        return found.stream().findFirst();
    }

    @Override
    public Map<String, String> list(String collection) {
        Map<String, String> documents = new TreeMap<>();
        redis.run("hash", "documents:" + collection).forEachRecord(reply -> documents.put(reply.text(), reply.text()));
        return documents;
    }

    /** Redis has no snapshots. So the parts that it has at the start are held, and all else is read in that same step. */
    @Override
    public void export(Consumer<StoreItem> visitor) {
        String hold = UUID.randomUUID().toString();
        Reply start = redis.run("hold", hold);
        try {
            long newest = start.number();
            start.forEachRecord(reply -> visitor.accept(decode(reply)));
            for (long done = 0; done < newest; ) {
                Reply page = redis.run("page", hold, done, newest);
                done = page.number();
                page.forEachRecord(reply -> visitor.accept(decode(reply)));
            }
        } finally {
            redis.run("release", hold);
        }
    }

    private static StoreItem decode(Reply reply) {
        return switch (reply.text()) {
            case "lease" -> new StoreItem.OfLease(lease(reply));
            case "domain" -> new StoreItem.OfDomain(reply.text(), reply.number());
            case "document" -> new StoreItem.OfDocument(reply.text(), reply.text(), reply.text());
            default ->
                new StoreItem.OfPart(
                        new ReportPart(reply.number(), SliceKey.of(reply.text(), reply.number()), reply.bytes()),
                        reply.number() == 1);
        };
    }

    /** The inverse of {@link #decode}. */
    private static Object[] encode(List<StoreItem> items) {
        List<Object> fields = new ArrayList<>();
        for (StoreItem item : items) {
            if (item instanceof StoreItem.OfLease held) {
                Lease lease = held.lease();
                Collections.addAll(fields, "lease", lease.name(), lease.fence(), lease.sequence(), lease.state());
            } else if (item instanceof StoreItem.OfDomain domain) {
                Collections.addAll(fields, "domain", domain.name(), domain.lastHourMillis());
            } else if (item instanceof StoreItem.OfDocument document) {
                Collections.addAll(fields, "document", document.collection(), document.key(), document.value());
            } else if (item instanceof StoreItem.OfPart held) {
                ReportPart part = held.part();
                Collections.addAll(
                        fields,
                        "part",
                        part.id(),
                        part.key().series(),
                        part.key().startMillis(),
                        part.bytes(),
                        held.merged() ? 1 : 0);
            }
        }
        return fields.toArray();
    }

    @Override
    public void load(List<StoreItem> items) {
        write("load", encode(items));
    }

    @Override
    public void erase() {
        Stream.of(Resolution.values()).forEach(resolution -> expire(resolution, Long.MAX_VALUE));
        redis.run("erase");
    }

    @Override
    public long diskBytes() {
        return 0;
    }

    @Override
    public void probe() {
        writeProbe.run(this, () -> {
            // First, so that a wrong password is not taken for a ban on INFO.
            redis.run("open", FORMAT);
            unsafe = redis.call(configCheck::fault)
                    .map(fault -> "the store " + url + " would lose reports and users: " + fault)
                    .orElse(null);
        });
    }

    @Override
    public Optional<String> problem() {
        return redis.problem().or(writeProbe::problem);
    }

    @Override
    public List<String> warnings() {
        return warnings;
    }

    @Override
    public void close() {
        redis.close();
    }

    /** The log drops what a checkpoint covers, so a Redis that may lose a write must not confirm it. */
    private Reply write(String operation, Object... values) {
        String refusal = unsafe;
        if (refusal != null) {
            throw new StoreException(refusal, null);
        }
        return redis.run(operation, values);
    }
}
