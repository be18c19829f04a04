package io.catamount.server.internal.cluster;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.Document;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.store.internal.backup.StoreCopy;
import io.catamount.store.internal.document.DocumentCollection;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A server's exclusive claim on its node number, as a document in the shared store. Servers' clocks are never compared: a holder is alive if
 * its document changes while another watches. Safe for any thread.
 */
public final class NodeClaim {
    public static final Duration BEAT = Duration.ofSeconds(1);

    /** The key of a server that is in no cluster, whatever its number. */
    public static final String ALONE = "alone";

    private static final Logger LOG = LoggerFactory.getLogger(NodeClaim.class);
    private static final int BEATS_WATCHED = 5;

    private final Store store;
    private final String key;
    private final Optional<ClusterMember> predecessor;
    private final Clock clock;
    private volatile ClusterMember member;
    private volatile @Nullable String displaced;
    private volatile boolean draining;
    private boolean released;

    /** Takes some seconds if the last holder used another data directory and did not stop cleanly. */
    public NodeClaim(Store store, String key, ClusterMember member, Clock clock) throws IOException {
        this.store = store;
        this.key = key;
        this.clock = clock;
        this.member = member.beaten(clock.millis(), false, false, 0);
        requireSameProtocol(store);
        String before = store.list(StoreCopy.SERVERS).get(key);
        predecessor = Optional.ofNullable(before).map(NodeClaim::parse);
        // The directory's lock has already shown that its last server is gone.
        boolean sameDirectory = predecessor
                .map(earlier -> earlier.directory().equals(member.directory()))
                .orElse(true);
        if ((!sameDirectory && changesSoon(() -> store.list(StoreCopy.SERVERS).get(key)))
                || !replace(before, this.member)) {
            throw new IOException(rival(predecessor.map(ClusterMember::url).orElse("another address")));
        }
    }

    /** Servers of another protocol would divide OTLP differently, and could not read this one's blocks. */
    private static void requireSameProtocol(Store store) throws IOException {
        Supplier<List<ClusterMember>> others = () -> new TreeMap<>(store.list(StoreCopy.SERVERS))
                .values().stream()
                        .map(NodeClaim::parse)
                        .filter(other -> other.protocol() != ClusterMember.PROTOCOL)
                        .toList();
        List<ClusterMember> found = others.get();
        if (!found.isEmpty() && changesSoon(others::get)) {
            throw new IOException(
                    "the server at " + found.get(0).url()
                            + " runs a release that cannot share a store with this one; stop all servers, and then start them upgraded");
        }
    }

    /** Servers that counted from different logs would take each other's leases. It takes some seconds if one such was killed. */
    public void countFrom(String log) throws IOException {
        synchronized (this) {
            member = member.countingFrom(log);
            writeIfOurs(member);
        }
        Supplier<List<ClusterMember>> strangers = () -> new TreeMap<>(store.list(StoreCopy.SERVERS))
                .values().stream()
                        .map(NodeClaim::parse)
                        .filter(other -> !other.log().isEmpty() && !other.log().equals(log))
                        .toList();
        List<ClusterMember> found = strangers.get();
        if (!found.isEmpty() && changesSoon(strangers::get)) {
            throw new IOException("another server on this store, at "
                    + found.get(0).url() + ", counts from " + found.get(0).log() + ", and this one would from " + log
                    + "; give both the same --kafka and --kafka-topic");
        }
    }

    /** Whether any server is running on this store. It takes some seconds if one was killed. */
    public static boolean isAnyAlive(Store store) {
        return !store.list(StoreCopy.SERVERS).isEmpty() && changesSoon(() -> store.list(StoreCopy.SERVERS));
    }

    private static boolean changesSoon(Supplier<@Nullable Object> read) {
        Object first = read.get();
        long deadline = System.nanoTime() + BEATS_WATCHED * BEAT.toNanos();
        while (System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(BEAT.toNanos() / 4);
            if (!Objects.equals(first, read.get())) {
                return true;
            }
        }
        return false;
    }

    private String rival(String url) {
        return key.equals(ALONE)
                ? "another server, at " + url + ", is using this store; servers can share one only with --kafka"
                : "another server, at " + url + ", has --server-node " + key + "; give each its own";
    }

    static ClusterMember parse(String document) {
        try {
            return DocumentCollection.JSON
                    .readerFor(ClusterMember.class)
                    .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .readValue(document);
        } catch (JsonProcessingException e) {
            throw new StoreException("the store's list of servers is damaged", e);
        }
    }

    public ClusterMember member() {
        return member;
    }

    /** The last holder, if it did not stop cleanly. */
    public Optional<ClusterMember> predecessor() {
        return predecessor;
    }

    /** Why this server must stop, once another has taken its place. */
    public Optional<String> displaced() {
        return Optional.ofNullable(displaced);
    }

    public void drain() {
        draining = true;
    }

    public boolean isDraining() {
        return draining;
    }

    /** Call it every {@link #BEAT}. */
    public synchronized void beat(boolean hasCatClients, long stalledSinceMillis) {
        if (!released) {
            member = member.beaten(clock.millis(), draining, hasCatClients, stalledSinceMillis);
            writeIfOurs(member);
        }
    }

    /** The next beat publishes the fingerprints. */
    public synchronized void present(String certificates) {
        member = member.presenting(certificates);
    }

    /** For a clean stop. */
    public synchronized void release() {
        released = true;
        writeIfOurs(null);
    }

    private void writeIfOurs(@Nullable ClusterMember next) {
        String stored = store.list(StoreCopy.SERVERS).get(key);
        if (displaced == null && stored != null && parse(stored).incarnation() != member.incarnation()) {
            displaced = rival(parse(stored).url());
            LOG.error("This server must be stopped: {}", displaced);
        }
        if (displaced == null) {
            replace(stored, next);
        }
    }

    private boolean replace(@Nullable String expected, @Nullable ClusterMember next) {
        return store.writeIf(
                new Document(StoreCopy.SERVERS, key, expected),
                new Document(
                        StoreCopy.SERVERS,
                        key,
                        next == null
                                ? null
                                : DocumentCollection.JSON.valueToTree(next).toString()));
    }
}
