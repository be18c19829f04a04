package io.catamount.server.internal.bootstrap;

import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.log.partition.ArchiveSurplus;
import io.catamount.consumer.internal.log.partition.SegmentArchive;
import io.catamount.consumer.internal.retention.ArchiveTrimmer;
import io.catamount.consumer.internal.retention.DiskSpace;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.server.internal.cluster.BucketCredentials;
import io.catamount.server.internal.cluster.BucketSegmentArchive;
import io.catamount.server.internal.cluster.DiskSegmentArchive;
import io.catamount.server.internal.cluster.OwnedPartitions;
import io.catamount.server.internal.cluster.PeerClient;
import io.catamount.server.internal.lifecycle.ShutdownHook;
import io.catamount.server.internal.lifecycle.ShutdownOrder;
import io.catamount.server.internal.settings.Setting;
import io.catamount.server.internal.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The part of a {@link ClusterBackend} that keeps sealed segments, and removes what is past its time or the disk cap. */
final class ClusterRetention {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterRetention.class);

    /** Of the disk cap, for the segments that stay here when there is no bucket. */
    private static final double ARCHIVE_SHARE = 0.8;

    /** Segments are thinned from this share on, which leaves their owners time before they must go whole. */
    private static final double THINNING_SHARE = 0.65;

    final SegmentArchive archive;

    private final CoreServices core;
    private final DiskSegmentArchive disk;
    private volatile long diskBytes;
    private volatile long capBytes;
    private volatile boolean stopping;

    ClusterRetention(CoreServices core, PeerClient peers) throws IOException {
        this.core = core;
        capBytes = core.settings().get(Setting.DISK_CAP);
        disk = new DiskSegmentArchive(core.directory().archive(), peers);
        archive = open(core.settings(), disk, core.hook());
    }

    private static SegmentArchive open(Settings settings, DiskSegmentArchive disk, ShutdownHook hook)
            throws IOException {
        if (settings.get(Setting.S3_URL).isEmpty()) {
            LOG.warn(
                    "Without --s3-url, sealed traces stay on the server that sealed them, and cannot be opened while it is down");
            return disk;
        }
        String region = settings.get(Setting.S3_REGION);
        BucketCredentials credentials = settings.get(Setting.S3_CREDENTIALS).equals("role")
                ? BucketCredentials.ofRole(region)
                : BucketCredentials.ofKeys(settings.get(Setting.S3_ACCESS_KEY), settings.get(Setting.S3_SECRET_KEY));
        hook.addDisposable(credentials::close, ShutdownOrder.THREADS);
        BucketSegmentArchive bucket = new BucketSegmentArchive(
                new BucketSegmentArchive.Address(
                        URI.create(settings.get(Setting.S3_URL)), region, settings.get(Setting.S3_ADDRESSING)),
                credentials,
                disk);
        hook.addDisposable(bucket::close, ShutdownOrder.THREADS);
        return bucket;
    }

    void schedule(OwnedPartitions partitions, RetentionWatermarks watermarks) {
        if (archive instanceof BucketSegmentArchive bucket) {
            core.tasks().repeat("bucket-probe", Duration.ofSeconds(5), bucket::probe);
            Optional<Long> cap = core.settings().get(Setting.S3_CAP);
            if (cap.isPresent()) {
                core.tasks()
                        .repeat(
                                "bucket-thinning",
                                Duration.ofSeconds(10),
                                () -> thin(partitions, bucket.surplusOver(cap.get())));
            }
        }
        core.hook().addDisposable(() -> stopping = true, ShutdownOrder.INTAKE);
        core.tasks().repeat("disk-thinning", Duration.ofSeconds(2), () -> {
            for (ArchiveSurplus surplus : disk.surpluses()) {
                thin(partitions, surplus);
            }
        });
        core.tasks().repeat("archive", Duration.ofSeconds(1), partitions::archive);
        core.tasks().repeat("disk-cap", Duration.ofSeconds(5), () -> trim(partitions.diskBytes()));
        core.tasks().repeat("retention", Duration.ofSeconds(30), () -> expire(partitions, watermarks));
    }

    private void trim(long heldBytes) throws IOException {
        long usedBytes = heldBytes + disk.bytes();
        capBytes = DiskSpace.of(core.directory().root()).cap(core.settings().get(Setting.DISK_CAP), usedBytes);
        disk.setTargetBytes((long) ((double) capBytes * THINNING_SHARE) - heldBytes);
        disk.trimTo((long) ((double) capBytes * ARCHIVE_SHARE) - heldBytes);
        diskBytes = disk.bytes();
    }

    private void thin(OwnedPartitions partitions, ArchiveSurplus surplus) throws IOException {
        RealtimeConsumer engine = partitions.engine().orElse(null);
        if (engine != null) {
            // A change of partitions makes a new engine.
            BooleanSupplier ended = () -> stopping || !partitions.engine().equals(Optional.of(engine));
            new ArchiveTrimmer(engine, core.settings().retention())
                    .trim(partitions.partitions().values(), surplus, ended);
        }
    }

    /** The cap in force: disk-cap, or the room on the disk if that is less. */
    long capBytes() {
        return capBytes;
    }

    Optional<String> problem() {
        return archive instanceof BucketSegmentArchive bucket
                ? bucket.problem().map(why -> "Traces cannot be archived, and older ones cannot be read: " + why)
                : Optional.empty();
    }

    long diskBytes() {
        return diskBytes;
    }

    private void expire(OwnedPartitions partitions, RetentionWatermarks watermarks) throws IOException {
        RetentionPolicy retention = core.settings().retention();
        long tracesFrom = core.retentionClock().cutoffMillis(retention.traces());
        disk.expireBefore(tracesFrom);
        if (partitions.isLeader()) {
            retention.expireReports(watermarks, core.retentionClock());
            archive.expireBefore(tracesFrom);
        }
        partitions.refreshArchives(tracesFrom);
    }
}
