package io.catamount.store.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.FencedException;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.Resolution;
import io.catamount.consumer.store.SliceKey;
import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.StoreCircuitBreaker;
import io.catamount.store.internal.StoreItem;
import io.catamount.store.internal.WriteProbe;
import io.catamount.store.internal.location.StoreLocation;
import io.catamount.store.internal.sql.SqlSchema;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** The store mode {@code redis}. Each call is one run of {@code store/redis.lua}, which also describes the keys. */
public final class RedisStore implements PortableStore {
    private static final int FORMAT = 1;
    private static final int MAX_CONNECTIONS = 12;
    private static final int CONNECT_MILLIS = 3_000;
    private static final int ANSWER_MILLIS = 15_000;
    private static final int DEFAULT_PORT = 6379;

    private final byte[] script = SqlSchema.resource("redis.lua").getBytes(UTF_8);
    private final String label;
    private final RedisClient redis;
    private final StoreCircuitBreaker reachability;
    private final RedisSetup setup;
    private final WriteProbe writes;
    private final List<String> warnings;

    /** Set by a probe, so a store that is only being copied out is never refused. */
    private volatile @Nullable String unsafe;

    public RedisStore(StoreLocation location) throws IOException {
        label = location.toString();
        reachability = new StoreCircuitBreaker(label);
        writes = new WriteProbe(label);
        try {
            redis = connect(new URI(location.url().replace(RedisSetup.UNCHECKED, "")));
        } catch (URISyntaxException | IllegalArgumentException | JedisException e) {
            // Their messages quote the URL, with its password.
            throw new IOException(
                    "the store-url " + label + " is not a valid URL; write a password's special characters as %XX");
        }
        setup = new RedisSetup(redis, !location.url().endsWith(RedisSetup.UNCHECKED));
        try {
            long format = run("open", FORMAT).number();
            if (format > FORMAT) {
                throw new NewerFormatException("the store " + label, format, FORMAT);
            }
            warnings = call(setup::warnings);
        } catch (IOException | RuntimeException e) {
            redis.close();
            throw e;
        }
    }

    private static RedisClient connect(URI given) throws URISyntaxException {
        URI uri = given.getPort() >= 0
                ? given
                : new URI(
                        given.getScheme() + "://" + given.getRawAuthority() + ":" + DEFAULT_PORT + given.getRawPath());
        ConnectionPoolConfig pool = new ConnectionPoolConfig();
        pool.setMaxTotal(MAX_CONNECTIONS);
        pool.setMaxIdle(MAX_CONNECTIONS);
        pool.setMaxWait(Duration.ofMillis(ANSWER_MILLIS));
        pool.setJmxEnabled(false);
        return RedisClient.builder()
                .hostAndPort(uri.getHost(), uri.getPort())
                .clientConfig(DefaultJedisClientConfig.builder(uri)
                        .connectionTimeoutMillis(CONNECT_MILLIS)
                        .socketTimeoutMillis(ANSWER_MILLIS)
                        .build())
                .poolConfig(pool)
                .build();
    }

    @Override
    public Lease claim(String name) {
        return lease(write("claim", name));
    }

    @Override
    public List<Lease> leases(String prefix) {
        List<Lease> leases = new ArrayList<>();
        run("leases", prefix).forEachRecord(fields -> leases.add(lease(fields)));
        return leases;
    }

    private static Lease lease(Fields fields) {
        return new Lease(fields.text(), fields.number(), fields.number(), fields.bytes());
    }

    @Override
    public void commit(List<Lease> next, List<ReportPart> parts, Map<String, Long> domains) {
        List<StoreItem> items = new ArrayList<>();
        next.forEach(lease -> items.add(new StoreItem.OfLease(lease)));
        parts.forEach(part -> items.add(new StoreItem.OfPart(part, false)));
        domains.forEach((name, hour) -> items.add(new StoreItem.OfDomain(name, hour)));
        Fields outcome = write("commit", spell(items));
        switch (outcome.text()) {
            case "takenOver" -> throw FencedException.takenOver(next.get((int) outcome.number()));
            case "wentBack" -> throw FencedException.wentBack(next.get((int) outcome.number()));
            default -> {}
        }
    }

    @Override
    public void read(SliceKey first, long toMillis, Consumer<ReportPart> visitor) {
        run("read", first.series(), first.startMillis(), toMillis)
                .forEachRecord(fields ->
                        visitor.accept(new ReportPart(fields.number(), first.at(fields.number()), fields.bytes())));
    }

    @Override
    public void index(SliceKey first, long toMillis, BiConsumer<Long, Long> visitor) {
        run("index", first.series(), first.startMillis(), toMillis).forEachRecord(fields -> {
            long id = fields.number();
            visitor.accept(fields.number(), id);
        });
    }

    @Override
    public Map<SliceKey, Integer> unmerged(String analyzer) {
        Map<SliceKey, Integer> slices = new HashMap<>();
        run("hash", "unmerged:" + analyzer).forEachRecord(fields -> {
            String[] startAndSeries = fields.text().split(" ", 2);
            slices.put(SliceKey.of(startAndSeries[1], Long.parseLong(startAndSeries[0])), (int) fields.number());
        });
        return slices;
    }

    @Override
    public boolean replace(List<Long> partIds, ReportPart merged) {
        return write(
                                "replace",
                                Stream.of(
                                                List.of(partIds.size()),
                                                partIds,
                                                List.of(spell(List.of(new StoreItem.OfPart(merged, true)))))
                                        .flatMap(List::stream)
                                        .toArray())
                        .number()
                == 1;
    }

    @Override
    public void expire(Resolution resolution, long beforeMillis) {
        long removed;
        do {
            removed = run("expire", resolution, beforeMillis).number();
        } while (removed > 0);
    }

    @Override
    public OptionalLong oldest(Resolution resolution) {
        Fields found = run("oldest", resolution);
        return found.remain() ? OptionalLong.of(found.number()) : OptionalLong.empty();
    }

    @Override
    public Map<String, Long> domains() {
        Map<String, Long> domains = new HashMap<>();
        run("hash", "domains").forEachRecord(fields -> domains.put(fields.text(), fields.number()));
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
        return write(
                                "writeIf",
                                expected.collection(),
                                expected.key(),
                                marked(expected.value()),
                                next.collection(),
                                next.key(),
                                marked(next.value()))
                        .number()
                == 1;
    }

    private static String marked(@Nullable String value) {
        return value == null ? "-" : "+" + value;
    }

    @Override
    public Map<String, String> list(String collection) {
        Map<String, String> documents = new TreeMap<>();
        run("hash", "documents:" + collection).forEachRecord(fields -> documents.put(fields.text(), fields.text()));
        return documents;
    }

    /** Redis has no snapshots. So the parts that it has at the start are held, and all else is read in that same step. */
    @Override
    public void export(Consumer<StoreItem> visitor) {
        String hold = UUID.randomUUID().toString();
        Fields start = run("hold", hold);
        try {
            long newest = start.number();
            start.forEachRecord(fields -> visitor.accept(item(fields)));
            for (long done = 0; done < newest; ) {
                Fields page = run("page", hold, done, newest);
                done = page.number();
                page.forEachRecord(fields -> visitor.accept(item(fields)));
            }
        } finally {
            run("release", hold);
        }
    }

    private static StoreItem item(Fields fields) {
        return switch (fields.text()) {
            case "lease" -> new StoreItem.OfLease(lease(fields));
            case "domain" -> new StoreItem.OfDomain(fields.text(), fields.number());
            case "document" -> new StoreItem.OfDocument(fields.text(), fields.text(), fields.text());
            default ->
                new StoreItem.OfPart(
                        new ReportPart(fields.number(), SliceKey.of(fields.text(), fields.number()), fields.bytes()),
                        fields.number() == 1);
        };
    }

    /** The other way from {@link #item}. */
    private static Object[] spell(List<StoreItem> items) {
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
        write("load", spell(items));
    }

    @Override
    public void erase() {
        Stream.of(Resolution.values()).forEach(resolution -> expire(resolution, Long.MAX_VALUE));
        run("erase");
    }

    @Override
    public long diskBytes() {
        return 0;
    }

    @Override
    public void probe() {
        writes.run(this, () -> {
            // First, so that a wrong password is not taken for a ban on INFO.
            run("open", FORMAT);
            unsafe = call(setup::fault)
                    .map(fault -> "the store " + label + " would lose reports and users: " + fault)
                    .orElse(null);
        });
    }

    @Override
    public Optional<String> problem() {
        return reachability.problem().or(writes::problem);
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
    private Fields write(String operation, Object... values) {
        String refusal = unsafe;
        if (refusal != null) {
            throw new StoreException(refusal, null);
        }
        return run(operation, values);
    }

    private Fields run(String operation, Object... values) {
        List<byte[]> arguments = Stream.concat(Stream.of(operation), Stream.of(values))
                .map(value ->
                        value instanceof byte[] bytes ? bytes : value.toString().getBytes(UTF_8))
                .toList();
        return new Fields(
                call(() -> (List<?>) redis.eval(script, List.of(), arguments)).iterator());
    }

    private <T> T call(Supplier<T> command) {
        reachability.admit();
        try {
            T answer = command.get();
            reachability.answered();
            return answer;
        } catch (JedisException e) {
            String message = String.valueOf(e.getMessage());
            if (e instanceof JedisDataException && !message.startsWith("LOADING")) {
                reachability.answered();
                if (message.contains("READONLY")) {
                    // The address may lead to the new primary by now.
                    dropConnections();
                }
                throw new StoreException("the store " + label + " failed: " + message, e);
            }
            // The other connections are as dead, and each would cost a call.
            dropConnections();
            throw reachability.lost(e);
        } finally {
            reachability.leave();
        }
    }

    private void dropConnections() {
        if (!redis.getPool().isClosed()) {
            redis.getPool().clear();
        }
    }

    /** The script's answer, which is always one flat list. */
    private record Fields(Iterator<?> rest) {
        boolean remain() {
            return rest.hasNext();
        }

        byte[] bytes() {
            return (byte[]) rest.next();
        }

        String text() {
            return new String(bytes(), UTF_8);
        }

        long number() {
            Object field = rest.next();
            return field instanceof Long number ? number : Long.parseLong(new String((byte[]) field, UTF_8));
        }

        /** The reader takes as many fields as one record has. */
        void forEachRecord(Consumer<Fields> reader) {
            while (remain()) {
                reader.accept(this);
            }
        }
    }
}
