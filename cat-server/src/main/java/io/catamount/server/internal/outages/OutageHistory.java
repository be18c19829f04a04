package io.catamount.server.internal.outages;

import static java.util.Objects.requireNonNull;

import io.catamount.analyzers.internal.caveats.CaveatSource;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.store.Store;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The times at which the server was not taking all that clients had for it. CAT's protocol has no acknowledgement, so
 * what was lost then left no trace, and the reports of those minutes must say that they may be short. Safe for any thread.
 */
public final class OutageHistory implements CaveatSource {
    public static final String COLLECTION = "outages";

    /** The outages of only some domains are kept apart, as a server of 0.1.0 fails on a kind that it does not know. */
    private static final String OF_SOME_DOMAINS = "domain-outages";

    /** All that {@link #reload} reads. */
    public static final List<String> COLLECTIONS = List.of(COLLECTION, OF_SOME_DOMAINS, OtlpDomains.COLLECTION);

    /** With their defaults, OpenTelemetry's exporters may make their last attempt less than six seconds after the first. */
    public static final long EXPORTER_PATIENCE_MILLIS = 5_000;

    /** Clients hold small messages for up to half a minute, so a lost tree can be dated before the outage. */
    public static final long MARGIN_MILLIS = 60_000;

    /** These also count what a domain's peers sent. */
    private static final Set<String> REPORTS_OF_PEERS = Set.of("cross", "dependency");

    private static final String OF_CAT_CLIENTS = "Trees that clients sent then";
    private static final String OF_ANY_CLIENT = "Trees received then";

    /** What happened, in the API's word for it and as the start of a sentence, and which trees it can have cost. */
    public enum Kind {
        UNCLEAN_STOP("uncleanStop", "The server stopped uncleanly", Caveat.Reason.UNCLEAN_STOP, OF_CAT_CLIENTS),
        STOPPED("stopped", "The server was stopped"),
        DISK("disk", "The server could not write to its disk"),
        CLOCK("clock", "The server's clock was far behind", Caveat.Reason.NOT_RECEIVING, OF_ANY_CLIENT),
        KAFKA("kafka", "A server could not write to Kafka"),
        KAFKA_GAP("kafkaGap", "Kafka no longer had all that it was given", Caveat.Reason.NOT_RECEIVING, OF_ANY_CLIENT),
        LOST_LOG(
                "lostLog",
                "The server stopped uncleanly, and came back on another data directory,",
                Caveat.Reason.UNCLEAN_STOP,
                OF_ANY_CLIENT),
        CONNECTION_LIMIT("connectionLimit", "The server turned clients away at max-connections"),
        OTLP(
                "otlp",
                "The server kept OpenTelemetry's exporters waiting for longer than they may retry",
                Caveat.Reason.NOT_RECEIVING,
                "Spans, points and lines that they sent then"),
        CLIENT_GONE(
                "clientGone",
                "A client did not come back after the server was stopped",
                Caveat.Reason.NOT_RECEIVING,
                "Calls that it had not sent");

        public final String label;
        private final String phrase;
        private final Caveat.Reason reason;
        private final String lost;

        Kind(String label, String phrase) {
            this(label, phrase, Caveat.Reason.NOT_RECEIVING, OF_CAT_CLIENTS);
        }

        Kind(String label, String phrase, Caveat.Reason reason, String lost) {
            this.label = label;
            this.phrase = phrase;
            this.reason = reason;
            this.lost = lost;
        }

        private boolean isOfAllDomains() {
            return this != OTLP && this != CLIENT_GONE;
        }
    }

    /** Both ends are included. The domain is empty unless the outage is of one alone. */
    public record Outage(Kind kind, long fromMillis, long toMillis, String domain) {
        public Outage(Kind kind, long fromMillis, long toMillis) {
            this(kind, fromMillis, toMillis, "");
        }

        private static Outage parse(String key, String end) {
            String[] parts = key.split(" ", 3);
            return new Outage(
                    Kind.valueOf(parts[0]),
                    Long.parseLong(parts[1]),
                    Long.parseLong(end),
                    parts.length > 2 ? parts[2] : "");
        }

        private String collection() {
            return kind.isOfAllDomains() ? COLLECTION : OF_SOME_DOMAINS;
        }

        private String key() {
            return kind + " " + fromMillis + (domain.isEmpty() ? "" : " " + domain);
        }
    }

    private final Store store;
    private final long oldestMillis;
    private final Map<String, Outage> outages = new ConcurrentHashMap<>();
    private final Set<String> unsaved = ConcurrentHashMap.newKeySet();
    private final OtlpDomains otlpDomains;

    /** Not this object's own lock, as I/O threads add outages and must never wait for the store. */
    private final Object saving = new Object();

    /** Loads those that are stored, and forgets those that ended before {@code oldestMillis}. */
    public OutageHistory(Store store, long oldestMillis) {
        this.store = store;
        this.oldestMillis = oldestMillis;
        otlpDomains = new OtlpDomains(store);
        reload();
    }

    /** Takes in what other servers of a cluster have recorded. */
    public void reload() {
        synchronized (saving) {
            Map<String, Outage> saved = new HashMap<>();
            for (String collection : List.of(COLLECTION, OF_SOME_DOMAINS)) {
                store.list(collection).forEach((key, end) -> {
                    if (Long.parseLong(end) < oldestMillis) {
                        store.delete(collection, key);
                    } else {
                        saved.put(key, Outage.parse(key, end));
                    }
                });
            }
            takeIn(saved);
            otlpDomains.reload(oldestMillis);
        }
    }

    private synchronized void takeIn(Map<String, Outage> saved) {
        outages.keySet().removeIf(key -> !saved.containsKey(key) && !unsaved.contains(key));
        saved.forEach((key, stored) ->
                outages.merge(key, stored, (known, other) -> known.toMillis > other.toMillis ? known : other));
    }

    /** Records an outage, or lengthens one of its kind that it follows closely. {@link #save} stores it. */
    public void add(Kind kind, long fromMillis, long toMillis) {
        add(kind, fromMillis, toMillis, "");
    }

    public synchronized void add(Kind kind, long fromMillis, long toMillis, String domain) {
        // Clocks step back, and differ between servers.
        long end = Math.max(fromMillis, toMillis);
        Outage outage = outages.values().stream()
                .filter(known -> known.kind == kind
                        && known.domain.equals(domain)
                        && known.fromMillis <= fromMillis
                        && fromMillis - known.toMillis <= MARGIN_MILLIS)
                .findFirst()
                .map(known -> new Outage(kind, known.fromMillis, Math.max(known.toMillis, end), domain))
                .orElse(new Outage(kind, fromMillis, end, domain));
        outages.put(outage.key(), outage);
        unsaved.add(outage.key());
    }

    /** Notes that a domain sends OTLP. {@link #save} stores that. */
    public void sendsOtlp(String domain, long nowMillis) {
        otlpDomains.add(domain, nowMillis);
    }

    /** If it throws, as it may while the disk is full, the next call tries again. */
    public void save() {
        synchronized (saving) {
            for (String key : List.copyOf(unsaved)) {
                Outage outage = requireNonNull(outages.get(key));
                store.put(outage.collection(), key, Long.toString(outage.toMillis));
                markSaved(outage);
            }
            otlpDomains.save();
        }
    }

    private synchronized void markSaved(Outage outage) {
        if (outage.equals(outages.get(outage.key()))) {
            unsaved.remove(outage.key());
        }
    }

    /** Cuts short those that a clock far ahead has made to last beyond the present. */
    synchronized void endBy(long nowMillis) {
        for (Outage outage : List.copyOf(outages.values())) {
            if (outage.fromMillis <= nowMillis && outage.toMillis > nowMillis + MARGIN_MILLIS) {
                outages.put(outage.key(), new Outage(outage.kind, outage.fromMillis, nowMillis, outage.domain));
                unsaved.add(outage.key());
            }
        }
    }

    /** Removes the stops that began at about one time and lasted at least until the other. */
    void removeStopsSince(long fromMillis, long toMillis) {
        Set<Kind> stops = Set.of(Kind.STOPPED, Kind.UNCLEAN_STOP, Kind.LOST_LOG, Kind.OTLP, Kind.CLIENT_GONE);
        synchronized (saving) {
            for (Outage outage : outages.values()) {
                if (stops.contains(outage.kind)
                        && Math.abs(outage.fromMillis - fromMillis) < 5 * MARGIN_MILLIS
                        && outage.toMillis >= toMillis) {
                    store.delete(outage.collection(), outage.key());
                    forget(outage);
                }
            }
        }
    }

    private synchronized void forget(Outage outage) {
        outages.remove(outage.key());
        unsaved.remove(outage.key());
    }

    /** Oldest first. An outage of OTLP is none if nobody was sending it. */
    public List<Outage> all() {
        return outages.values().stream()
                .filter(outage -> outage.kind != Kind.OTLP || otlpDomains.anySentAround(outage))
                .sorted(Comparator.comparingLong(Outage::fromMillis))
                .toList();
    }

    @Override
    public List<Caveat> caveats(String analyzer, String domain, long fromMillis, long toMillis) {
        List<Outage> inRange = outages.values().stream()
                .filter(outage -> touches(outage, fromMillis, toMillis))
                .sorted(Comparator.comparingLong(Outage::fromMillis))
                .toList();
        // An outage of all domains says all that one of some would.
        boolean anyOfAll = inRange.stream().anyMatch(outage -> outage.kind.isOfAllDomains());
        return inRange.stream()
                .filter(outage -> anyOfAll ? outage.kind.isOfAllDomains() : concerns(outage, analyzer, domain))
                .collect(Collectors.groupingBy(Outage::kind, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(OutageHistory::explain)
                .toList();
    }

    private boolean concerns(Outage outage, String analyzer, String domain) {
        boolean ofMany = domain.equals(ReportQuery.ALL_DOMAINS)
                || domain.equals(ReportLimits.OVERFLOW)
                || REPORTS_OF_PEERS.contains(analyzer);
        if (outage.kind == Kind.OTLP) {
            return ofMany ? otlpDomains.anySentAround(outage) : otlpDomains.sentAround(outage, domain);
        }
        return ofMany || outage.domain.equals(domain);
    }

    private static boolean touches(Outage outage, long fromMillis, long toMillis) {
        return outage.fromMillis - MARGIN_MILLIS < toMillis && outage.toMillis >= fromMillis;
    }

    private static Caveat explain(List<Outage> ofOneKind) {
        Outage first = ofOneKind.get(0);
        return new Caveat(
                first.kind.reason,
                first.kind.phrase + " between " + Instant.ofEpochMilli(first.fromMillis) + " and "
                        + Instant.ofEpochMilli(ofOneKind.get(ofOneKind.size() - 1).toMillis)
                        + ". " + first.kind.lost
                        + " may be missing.");
    }
}
