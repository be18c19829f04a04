package io.catamount.testkit.load;

import static io.catamount.testkit.load.FrameBuffer.strings;
import static io.catamount.testkit.load.FrameBuffer.text;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The requests of an imagined web shop: 20 domains of 5 hosts, 125 transaction names, about 700 bytes a tree.
 *
 * <pre>
 * URL, with two events
 *   Cache
 *   Service
 *     Cache
 *     SQL, with two events
 *   Call, with two events
 * </pre>
 *
 * <p>One tree in a hundred fails in its SQL, and logs a stack trace there. Ids, parameters and durations are new in
 * every tree, and no id repeats while this object lives. One thread at a time may use it.
 */
public final class ShopTraffic {
    public static final int TRANSACTIONS_PER_TREE = 6;
    public static final int EVENTS_PER_SUCCESSFUL_TREE = 6;
    public static final List<String> DOMAINS =
            IntStream.range(0, 20).mapToObj("shop-%02d"::formatted).toList();

    static final int HOSTS = 5 * DOMAINS.size();

    private static final List<String> THINGS = List.of(
            "order", "basket", "coupon", "invoice", "parcel", "review", "product", "account", "refund", "wishlist");
    private static final List<String> VERBS = List.of("get", "list", "search", "count", "check");

    private static final byte[][] URLS = pool(50, i -> strings("URL", "/api/v2/" + thing(i) + "/" + verb(i)));
    private static final byte[][] SERVICES = pool(20, i -> strings("Service", thing(i) + "Service." + verb(i)));
    private static final byte[][] QUERIES = pool(30, i -> strings("SQL", thing(i) + "Mapper." + verb(i)));
    private static final byte[][] STATEMENTS = pool(
            30,
            i -> text("SELECT id, owner_id, state, amount, updated_at FROM " + thing(i) + "_" + verb(i)
                    + " WHERE owner_id = "));
    private static final byte[][] CALLS = pool(20, i -> strings("Call", thing(i) + "Gateway." + verb(i)));
    private static final byte[][] CACHES = pool(5, i -> strings("Cache.memcached", thing(i) + ":get"));
    private static final byte[][] THREADS =
            pool(64, i -> strings("main", Integer.toString(40 + i), "http-nio-8080-exec-" + (i + 1)));
    private static final byte[][] METHODS = pool(2, i -> strings("URL.Method", i == 0 ? "GET" : "POST", "0", ""));
    private static final byte[][] PEERS = pool(16, i -> strings("Call.peer", "10.8.3." + (20 + i) + ":9090", "0", ""));
    private static final byte[][] PEER_APPS = pool(20, i -> strings("Call.app", DOMAINS.get(i), "0", ""));
    private static final byte[][] DATABASES =
            pool(4, i -> strings("SQL.Database", "jdbc:postgresql://db-" + i + ".internal/shop", "0", ""));
    private static final byte[] CLIENT = strings("URL.Client", "browser", "0");
    private static final byte[] SELECT = strings("SQL.Method", "SELECT", "0", "");
    private static final byte[] EXCEPTION = strings("Error", "java.sql.SQLTimeoutException", "ERROR", stackTrace());
    private static final byte[] NO_PARENT_ROOT_OR_SESSION = strings("", "", "");
    private static final byte[] SUCCESS = strings("0");
    private static final byte[] FAILURE = strings("SQLTimeoutException");
    private static final byte[] NO_DATA = strings("");
    private static final byte[] CUSTOMER = text("customer=");
    private static final byte[] REQUEST = text("&request=");
    private static final byte[] ADDRESS = text("ip=172.20.");

    private final byte[][] origins =
            pool(HOSTS, i -> strings(domain(i), domain(i) + "-node-" + i, "10.8.0." + (i + 1)));
    private final byte[][] idPrefixes = pool(HOSTS, i -> text("%s-0a0800%02x-".formatted(domain(i), i + 1)));
    private final long[] nextIndexes = new long[HOSTS];
    private final SplittableRandom random;
    private final List<Long> firstDomainUrlMicros = new ArrayList<>();

    public ShopTraffic(long seed) {
        random = new SplittableRandom(seed);
    }

    /** The durations of all the first domain's URL calls so far, sorted. */
    public long[] firstDomainUrlMicros() {
        return firstDomainUrlMicros.stream().mapToLong(Long::longValue).sorted().toArray();
    }

    void writeTree(int host, long nowMillis, FrameBuffer out) {
        boolean failed = random.nextInt(100) == 0;
        byte[] status = failed ? FAILURE : SUCCESS;
        long customer = random.nextInt(5_000_000);
        out.beginFrame().put(origins[host]).put(any(THREADS));
        out.beginString().put(idPrefixes[host]).decimal(nowMillis / 3_600_000).tag('-');
        out.decimal(nextIndexes[host]++).endString().put(NO_PARENT_ROOT_OR_SESSION);

        out.tag('t').varint(nowMillis).put(popular(URLS));
        out.tag('E').varint(nowMillis).put(CLIENT).beginString().put(ADDRESS);
        out.decimal(random.nextInt(256)).tag('.').decimal(random.nextInt(256)).endString();
        out.tag('E').varint(nowMillis).put(popular(METHODS));
        long micros = writeCache(nowMillis, customer, out);
        micros += writeService(nowMillis + micros / 1_000, customer, failed, out);
        micros += writeCall(nowMillis + micros / 1_000, out) + logNormalMicros(800);
        out.tag('T').put(status).beginString().put(CUSTOMER).decimal(customer);
        out.put(REQUEST).hex(random.nextLong()).endString().varint(micros).endFrame();
        if (host % DOMAINS.size() == 0) {
            firstDomainUrlMicros.add(micros);
        }
    }

    private long writeService(long startMillis, long customer, boolean failed, FrameBuffer out) {
        out.tag('t').varint(startMillis).put(popular(SERVICES));
        long micros = writeCache(startMillis, random.nextInt(1_000_000), out);
        micros += writeQuery(startMillis + micros / 1_000, customer, failed, out) + logNormalMicros(400);
        out.tag('T').put(failed ? FAILURE : SUCCESS).put(NO_DATA).varint(micros);
        return micros;
    }

    private long writeCache(long startMillis, long key, FrameBuffer out) {
        long micros = logNormalMicros(300);
        out.tag('t').varint(startMillis).put(popular(CACHES));
        out.tag('T').put(SUCCESS).beginString().decimal(key).endString().varint(micros);
        return micros;
    }

    private long writeQuery(long startMillis, long customer, boolean failed, FrameBuffer out) {
        int query = popularIndex(QUERIES.length);
        long micros = logNormalMicros(3_000);
        out.tag('t').varint(startMillis).put(QUERIES[query]);
        out.tag('E').varint(startMillis).put(SELECT);
        out.tag('E').varint(startMillis).put(any(DATABASES));
        if (failed) {
            out.tag('E').varint(startMillis + micros / 1_000).put(EXCEPTION);
        }
        out.tag('T').put(failed ? FAILURE : SUCCESS);
        out.beginString().put(STATEMENTS[query]).decimal(customer).endString().varint(micros);
        return micros;
    }

    private long writeCall(long startMillis, FrameBuffer out) {
        int call = popularIndex(CALLS.length);
        long micros = logNormalMicros(8_000);
        out.tag('t').varint(startMillis).put(CALLS[call]);
        out.tag('E').varint(startMillis).put(any(PEERS));
        out.tag('E').varint(startMillis).put(PEER_APPS[call]);
        out.tag('T').put(SUCCESS).put(NO_DATA).varint(micros);
        return micros;
    }

    private long logNormalMicros(int median) {
        return 1 + (long) (median * Math.exp(0.8 * random.nextGaussian()));
    }

    private byte[] any(byte[][] pool) {
        return pool[random.nextInt(pool.length)];
    }

    private byte[] popular(byte[][] pool) {
        return pool[popularIndex(pool.length)];
    }

    /** Favours the first, as real traffic favours a few pages. */
    private int popularIndex(int size) {
        double uniform = random.nextDouble();
        return (int) (uniform * uniform * size);
    }

    private static byte[][] pool(int size, IntFunction<byte[]> member) {
        return IntStream.range(0, size).mapToObj(member).toArray(byte[][]::new);
    }

    private static String domain(int host) {
        return DOMAINS.get(host % DOMAINS.size());
    }

    private static String thing(int index) {
        return THINGS.get(index % THINGS.size());
    }

    private static String verb(int index) {
        return VERBS.get(index / THINGS.size());
    }

    private static String stackTrace() {
        return IntStream.range(0, 24)
                .mapToObj(i -> "\tat com.example.shop.%s.Handler.%s(Handler.java:%d)\n"
                        .formatted(thing(i), verb(i), 31 + 17 * i))
                .collect(Collectors.joining("", "java.sql.SQLTimeoutException: the statement took too long\n", ""));
    }
}
