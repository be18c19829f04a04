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
    public static final List<String> DOMAINS = Shape.STANDARD.domainNames();

    /** How widely the traffic is spread. A domain has 125 names for each of {@code namings}. */
    public record Shape(int domains, int hostsEach, int namings, int connections) {
        public static final Shape STANDARD = new Shape(20, 5, 1, 4);

        public List<String> domainNames() {
            return IntStream.range(0, domains)
                    .mapToObj(ShopTraffic::domainNumbered)
                    .toList();
        }

        int hosts() {
            return domains * hostsEach;
        }
    }

    private static final List<String> THINGS = List.of(
            "order", "basket", "coupon", "invoice", "parcel", "review", "product", "account", "refund", "wishlist");
    private static final List<String> VERBS = List.of("get", "list", "search", "count", "check");

    private static final byte[][] THREADS =
            pool(64, i -> strings("main", Integer.toString(40 + i), "http-nio-8080-exec-" + (i + 1)));
    private static final byte[][] METHODS = pool(2, i -> strings("URL.Method", i == 0 ? "GET" : "POST", "0", ""));
    private static final byte[][] PEERS = pool(16, i -> strings("Call.peer", "10.8.3." + (20 + i) + ":9090", "0", ""));
    private static final byte[][] PEER_APPS = pool(20, i -> strings("Call.app", domainNumbered(i), "0", ""));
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

    final Shape shape;
    private final byte[][] urls;
    private final byte[][] services;
    private final byte[][] queries;
    private final byte[][] statements;
    private final byte[][] calls;
    private final byte[][] caches;
    private final byte[][] origins;
    private final byte[][] idPrefixes;
    private final long[] nextIndexes;
    private final SplittableRandom random;
    private final List<Long> firstDomainUrlMicros = new ArrayList<>();

    public ShopTraffic(long seed) {
        this(seed, Shape.STANDARD);
    }

    public ShopTraffic(long seed, Shape shape) {
        this.shape = shape;
        random = new SplittableRandom(seed);
        int times = shape.namings;
        urls = pool(50 * times, i -> strings("URL", "/api/v2/" + thing(i) + "/" + verb(i)));
        services = pool(20 * times, i -> strings("Service", thing(i) + "Service." + verb(i)));
        queries = pool(30 * times, i -> strings("SQL", thing(i) + "Mapper." + verb(i)));
        statements = pool(
                30 * times,
                i -> text("SELECT id, owner_id, state, amount, updated_at FROM " + thing(i) + "_" + verb(i)
                        + " WHERE owner_id = "));
        calls = pool(20 * times, i -> strings("Call", thing(i) + "Gateway." + verb(i)));
        caches = pool(5 * times, i -> strings("Cache.memcached", thing(i) + ":" + verb(i)));
        origins = pool(
                shape.hosts(),
                i -> strings(domain(i), domain(i) + "-node-" + i, "10.8." + (i + 1) / 256 + "." + (i + 1) % 256));
        idPrefixes = pool(shape.hosts(), i -> text("%s-0a08%04x-".formatted(domain(i), i + 1)));
        nextIndexes = new long[shape.hosts()];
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

        out.tag('t').varint(nowMillis).put(popular(urls));
        out.tag('E').varint(nowMillis).put(CLIENT).beginString().put(ADDRESS);
        out.decimal(random.nextInt(256)).tag('.').decimal(random.nextInt(256)).endString();
        out.tag('E').varint(nowMillis).put(popular(METHODS));
        long micros = writeCache(nowMillis, customer, out);
        micros += writeService(nowMillis + micros / 1_000, customer, failed, out);
        micros += writeCall(nowMillis + micros / 1_000, out) + logNormalMicros(800);
        out.tag('T').put(status).beginString().put(CUSTOMER).decimal(customer);
        out.put(REQUEST).hex(random.nextLong()).endString().varint(micros).endFrame();
        if (host % shape.domains == 0) {
            firstDomainUrlMicros.add(micros);
        }
    }

    private long writeService(long startMillis, long customer, boolean failed, FrameBuffer out) {
        out.tag('t').varint(startMillis).put(popular(services));
        long micros = writeCache(startMillis, random.nextInt(1_000_000), out);
        micros += writeQuery(startMillis + micros / 1_000, customer, failed, out) + logNormalMicros(400);
        out.tag('T').put(failed ? FAILURE : SUCCESS).put(NO_DATA).varint(micros);
        return micros;
    }

    private long writeCache(long startMillis, long key, FrameBuffer out) {
        long micros = logNormalMicros(300);
        out.tag('t').varint(startMillis).put(popular(caches));
        out.tag('T').put(SUCCESS).beginString().decimal(key).endString().varint(micros);
        return micros;
    }

    private long writeQuery(long startMillis, long customer, boolean failed, FrameBuffer out) {
        int query = popularIndex(queries.length);
        long micros = logNormalMicros(3_000);
        out.tag('t').varint(startMillis).put(queries[query]);
        out.tag('E').varint(startMillis).put(SELECT);
        out.tag('E').varint(startMillis).put(any(DATABASES));
        if (failed) {
            out.tag('E').varint(startMillis + micros / 1_000).put(EXCEPTION);
        }
        out.tag('T').put(failed ? FAILURE : SUCCESS);
        out.beginString().put(statements[query]).decimal(customer).endString().varint(micros);
        return micros;
    }

    private long writeCall(long startMillis, FrameBuffer out) {
        int call = popularIndex(calls.length);
        long micros = logNormalMicros(8_000);
        out.tag('t').varint(startMillis).put(calls[call]);
        out.tag('E').varint(startMillis).put(any(PEERS));
        out.tag('E').varint(startMillis).put(PEER_APPS[call % PEER_APPS.length]);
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

    private String domain(int host) {
        return domainNumbered(host % shape.domains);
    }

    private static String domainNumbered(int number) {
        return "shop-%02d".formatted(number);
    }

    private static String thing(int index) {
        return THINGS.get(index % THINGS.size());
    }

    private static String verb(int index) {
        int round = index / THINGS.size() / VERBS.size();
        return VERBS.get(index / THINGS.size() % VERBS.size()) + (round == 0 ? "" : "V" + round);
    }

    private static String stackTrace() {
        return IntStream.range(0, 24)
                .mapToObj(i -> "\tat com.example.shop.%s.Handler.%s(Handler.java:%d)\n"
                        .formatted(thing(i), verb(i), 31 + 17 * i))
                .collect(Collectors.joining("", "java.sql.SQLTimeoutException: the statement took too long\n", ""));
    }
}
