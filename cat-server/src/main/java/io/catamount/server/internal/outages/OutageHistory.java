package io.catamount.server.internal.outages;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.catamount.analyzers.internal.caveats.CaveatSource;
import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportLimits;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.store.Store;
import io.catamount.store.internal.document.StaleDocumentException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The times at which the server was not taking all that clients had for it. CAT's protocol has no acknowledgement, so
 * what was lost then left no trace, and the reports of those minutes must say that they may be short. Safe for any thread.
 */
public final class OutageHistory implements CaveatSource {
    static final String COLLECTION = "outages";

    /** The outages of only some domains are kept apart, as a server of 0.1.0 fails on a kind that it does not know. */
    private static final String DOMAIN_COLLECTION = "domain-outages";

    /** All that {@link #reload} reads. */
    public static final List<String> COLLECTIONS = List.of(COLLECTION, DOMAIN_COLLECTION, OtlpDomains.COLLECTION);

    /** With their defaults, OpenTelemetry's exporters may make their last attempt less than six seconds after the first. */
    public static final long EXPORTER_PATIENCE_MILLIS = 5_000;

    /** Clients hold small messages for up to half a minute, so a lost tree can be dated before the outage. */
    public static final long MARGIN_MILLIS = 60_000;

    private static final int SAVE_ATTEMPTS = 5;

    /** These also count what a domain's peers sent. */
    private static final Set<String> REPORTS_OF_PEERS = Set.of("cross", "dependency");

    private static final String OF_CAT_CLIENTS = "Trees that clients sent then";
    private static final String OF_ANY_CLIENT = "Trees received then";

    /** What happened, as the start of a caveat's sentence, and what may be missing because of it. The names are stored. */
    @Doc(name = "OutageKind")
    public enum Kind {
        UNCLEAN_STOP("The server stopped uncleanly", Caveat.Reason.UNCLEAN_STOP, OF_CAT_CLIENTS),
        STOPPED("The server was stopped"),
        DISK("The server could not write to its disk"),
        CLOCK("The server's clock was far behind", Caveat.Reason.NOT_RECEIVING, OF_ANY_CLIENT),
        KAFKA("A server could not write to Kafka"),
        KAFKA_GAP("Kafka no longer had all that it was given", Caveat.Reason.NOT_RECEIVING, OF_ANY_CLIENT),
        LOST_LOG(
                "The server stopped uncleanly, and came back on another data directory,",
                Caveat.Reason.UNCLEAN_STOP,
                OF_ANY_CLIENT),
        CONNECTION_LIMIT("The server rejected clients at max-connections"),
        OTLP(
                "The server kept OpenTelemetry's exporters waiting for longer than they may retry",
                Caveat.Reason.NOT_RECEIVING,
                "Spans, points and lines that they sent then"),
        CLIENT_GONE(
                "A client did not come back after the server was stopped",
                Caveat.Reason.NOT_RECEIVING,
                "Calls that it had not sent");

        private final String phrase;
        private final Caveat.Reason reason;
        private final String lost;

        Kind(String phrase) {
            this(phrase, Caveat.Reason.NOT_RECEIVING, OF_CAT_CLIENTS);
        }

        Kind(String phrase, Caveat.Reason reason, String lost) {
            this.phrase = phrase;
            this.reason = reason;
            this.lost = lost;
        }

        private boolean isOfAllDomains() {
            return this != OTLP && this != CLIENT_GONE;
        }
    }

    /** Both ends are included. The domain is empty unless the outage is of one alone. */
    public record Outage(
            Kind kind,
            @Doc(Doc.TIME) @JsonProperty("from") long fromMillis,
            @Doc(Doc.TIME) @JsonProperty("to") long toMillis,
            @JsonIgnore String domain) {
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
            return kind.isOfAllDomains() ? COLLECTION : DOMAIN_COLLECTION;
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

    /** Loads what other servers of a cluster have recorded. */
    public void reload() {
        synchronized (saving) {
            Map<String, Outage> saved = new HashMap<>();
            for (String collection : List.of(COLLECTION, DOMAIN_COLLECTION)) {
                store.list(collection).forEach((key, end) -> {
                    if (Long.parseLong(end) < oldestMillis) {
                        store.delete(collection, key);
                    } else {
                        saved.put(key, Outage.parse(key, end));
                    }
                });
            }
            mergeSaved(saved);
            otlpDomains.reload(oldestMillis);
        }
    }

    private synchronized void mergeSaved(Map<String, Outage> saved) {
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
            for (int attempt = 1; ; attempt++) {
                try {
                    saveUnsaved();
                    return;
                } catch (StaleDocumentException e) {
                    // Servers of a cluster often note the same domain or outage at the same moment. A reload merges the
                    // two.
                    if (attempt == SAVE_ATTEMPTS) {
                        throw e;
                    }
                    reload();
                }
            }
        }
    }

    private void saveUnsaved() {
        for (String key : List.copyOf(unsaved)) {
            Outage outage = requireNonNull(outages.get(key));
            store.put(outage.collection(), key, Long.toString(outage.toMillis));
            markSaved(outage);
        }
        otlpDomains.save();
    }

    private synchronized void markSaved(Outage outage) {
        if (outage.equals(outages.get(outage.key()))) {
            unsaved.remove(outage.key());
        }
    }

    /** Ends at the present those that a clock far ahead made last into the future. */
    synchronized void endBy(long nowMillis) {
        for (Outage outage : List.copyOf(outages.values())) {
            if (outage.fromMillis <= nowMillis && outage.toMillis > nowMillis + MARGIN_MILLIS) {
                outages.put(outage.key(), new Outage(outage.kind, outage.fromMillis, nowMillis, outage.domain));
                unsaved.add(outage.key());
            }
        }
    }

    /** Removes outages from the store too. */
    void removeIf(Predicate<Outage> mistaken) {
        synchronized (saving) {
            for (Outage outage : outages.values()) {
                if (mistaken.test(outage)) {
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

    /** Oldest first. An outage of OTLP is left out if no domain was sending OTLP then. */
    public List<Outage> all() {
        return outages.values().stream()
                .filter(outage -> outage.kind != Kind.OTLP || otlpDomains.anySentAround(outage))
                .sorted(Comparator.comparingLong(Outage::fromMillis))
                .toList();
    }

    @Override
    public List<Caveat> caveats(String analyzer, String domain, long fromMillis, long toMillis) {
        List<Outage> inRange = outages.values().stream()
                .filter(outage -> overlaps(outage, fromMillis, toMillis))
                .sorted(Comparator.comparingLong(Outage::fromMillis))
                .toList();
        // An outage of all domains makes the caveats of narrower ones redundant.
        boolean anyOfAll = inRange.stream().anyMatch(outage -> outage.kind.isOfAllDomains());
        return inRange.stream()
                .filter(outage -> anyOfAll ? outage.kind.isOfAllDomains() : concerns(outage, analyzer, domain))
                .collect(Collectors.groupingBy(Outage::kind, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(OutageHistory::toCaveat)
                .toList();
    }

    private boolean concerns(Outage outage, String analyzer, String domain) {
        boolean coversManyDomains = ReportQuery.isAll(domain)
                || domain.equals(ReportLimits.OVERFLOW)
                || REPORTS_OF_PEERS.contains(analyzer);
        if (outage.kind == Kind.OTLP) {
            return coversManyDomains ? otlpDomains.anySentAround(outage) : otlpDomains.sentAround(outage, domain);
        }
        return coversManyDomains || outage.domain.equals(domain);
    }

    private static boolean overlaps(Outage outage, long fromMillis, long toMillis) {
        return outage.fromMillis - MARGIN_MILLIS < toMillis && outage.toMillis >= fromMillis;
    }

    private static Caveat toCaveat(List<Outage> ofOneKind) {
        Outage first = ofOneKind.get(0);
        return new Caveat(
                first.kind.reason,
                first.kind.phrase + " between " + Instant.ofEpochMilli(first.fromMillis) + " and "
                        + Instant.ofEpochMilli(ofOneKind.get(ofOneKind.size() - 1).toMillis)
                        + ". " + first.kind.lost
                        + " may be missing.");
    }
}
