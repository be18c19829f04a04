package io.catamount.server.internal.cluster;

import io.catamount.analyzers.internal.caveats.CaveatSource;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.store.Store;
import io.catamount.server.internal.outages.IntakeOutageDetector;
import io.catamount.server.internal.outages.OutageHistory;
import io.catamount.server.internal.outages.RestartOutageDetector;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.LongStream;

/** Records in the {@link OutageHistory} when servers or Kafka were down. Safe for any thread. */
public final class ClusterOutages {
    public static final Duration HEARTBEAT = Duration.ofSeconds(10);

    private static final String ALIVE_AT = "cluster-alive";

    /** CAT's clients take about so long to find another server. */
    private static final long FAILOVER_MILLIS = 30_000;

    private final Store store;
    private final OutageHistory outages;
    private final Clock clock;
    private final long lastAliveMillis;
    private final Set<ClusterMember> mourned = new HashSet<>();

    public ClusterOutages(Store store, OutageHistory outages, Clock clock) {
        this.store = store;
        this.outages = outages;
        this.clock = clock;
        lastAliveMillis = Long.parseLong(
                store.list(RestartOutageDetector.COLLECTION).getOrDefault(ALIVE_AT, Long.toString(clock.millis())));
    }

    /** Records for how long no server at all was running, if this is the first. */
    public void started() {
        if (clock.millis() - lastAliveMillis > IntakeOutageDetector.GRACE_MILLIS) {
            record(OutageHistory.Kind.STOPPED, lastAliveMillis);
        }
        stillRunning();
    }

    /** Call it every {@link #HEARTBEAT}, and at a stop. */
    public void stillRunning() {
        store.put(RestartOutageDetector.COLLECTION, ALIVE_AT, Long.toString(clock.millis()));
    }

    public void leftTopic() {
        record(OutageHistory.Kind.KAFKA_GAP, lastAliveMillis - PartitionLog.SEGMENT_MILLIS);
    }

    /** Only CAT's clients lose anything when a server dies. */
    public synchronized void recordCrash(ClusterMember dead) {
        if (dead.hasCatClients() && mourned.add(dead)) {
            outages.add(OutageHistory.Kind.UNCLEAN_STOP, dead.beatMillis(), dead.beatMillis() + FAILOVER_MILLIS);
        }
    }

    void save() {
        outages.save();
    }

    /** Closes the intake, and records what that loses. */
    public void close(KafkaIntake intake) throws IOException {
        OptionalLong heldSince = intake.onlyCopySinceMillis();
        try {
            intake.close();
        } catch (IOException lost) {
            heldSince.ifPresent(since -> record(OutageHistory.Kind.KAFKA, since));
            throw lost;
        }
    }

    /** A caveat for the trees that any server buffers while Kafka refuses writes. */
    public static CaveatSource heldBack(KafkaIntake own, ClusterMembership membership) {
        return (analyzer, domain, fromMillis, toMillis) -> LongStream.concat(
                                own.stalledSinceMillis().stream(),
                                membership.others().stream().mapToLong(ClusterMember::stalledSinceMillis))
                        .anyMatch(since -> since > 0 && since - OutageHistory.MARGIN_MILLIS < toMillis)
                ? List.of(new Caveat(
                        Caveat.Reason.LAGGING,
                        "Kafka is taking nothing, so the latest trees wait on the servers that received them."))
                : List.of();
    }

    private void record(OutageHistory.Kind kind, long fromMillis) {
        outages.add(kind, fromMillis, clock.millis());
        outages.save();
    }
}
