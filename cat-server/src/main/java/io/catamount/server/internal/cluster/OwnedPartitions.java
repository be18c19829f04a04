package io.catamount.server.internal.cluster;

import io.catamount.common.lifecycle.Disposable;
import io.catamount.consumer.internal.engine.RealtimeConsumer;
import io.catamount.consumer.internal.log.MessageLog;
import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.log.partition.ArrivalSignal;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import io.catamount.consumer.internal.log.partition.PartitionedLog;
import io.catamount.consumer.store.FencedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The partitions that this server owns, the engine that counts them, their shards of OTLP, and with the first of them the
 * {@link Leadership}. An engine has one set of partitions for life, so any change saves it and makes another. Only the {@link GroupReader}
 * changes them; any thread may look.
 */
public final class OwnedPartitions {
    private static final Logger LOG = LoggerFactory.getLogger(OwnedPartitions.class);

    /** What partition logs, the engine and the leadership are built from. */
    public record Parts(
            Path directory,
            PartitionLog.Config around,
            IntSupplier allPartitions,
            LongSupplier diskCapBytes,
            Supplier<Optional<String>> archiveProbe,
            KafkaIntake intake,
            Function<MessageLog, RealtimeConsumer> engines,
            OwnedShards shards,
            Leadership leadership) {}

    /** One consistent view. There is no engine while the partitions are changing. */
    record Snapshot(
            Map<Integer, PartitionLog> partitions, @Nullable RealtimeConsumer engine) {}

    private record Term(Disposable services, FencedStore store) {}

    private final Parts parts;
    private final ArrivalSignal arrivals = new ArrivalSignal();
    private volatile Snapshot snapshot = new Snapshot(Map.of(), null);
    private volatile @Nullable Term term;
    private volatile boolean fenced;
    private volatile @Nullable String archiveProblem;

    public OwnedPartitions(Parts parts) {
        this.parts = parts;
    }

    Snapshot snapshot() {
        return snapshot;
    }

    public Map<Integer, PartitionLog> partitions() {
        return snapshot.partitions;
    }

    public Optional<RealtimeConsumer> engine() {
        return Optional.ofNullable(snapshot.engine);
    }

    public boolean isLeader() {
        return term != null;
    }

    boolean isFenced() {
        Term leading = term;
        return fenced
                || parts.shards.isFenced()
                || engine().map(RealtimeConsumer::isFenced).orElse(false)
                || (leading != null && leading.store.isLost());
    }

    boolean isFull() {
        return partitions().values().stream()
                        .mapToLong(PartitionLog::sealedBytes)
                        .sum()
                > parts.diskCapBytes.getAsLong() / 2;
    }

    public long diskBytes() {
        return partitions().values().stream().mapToLong(PartitionLog::diskBytes).sum();
    }

    Optional<String> archiveProblem() {
        return Optional.ofNullable(archiveProblem).or(parts.archiveProbe);
    }

    /** Starts counting these partitions, and returns those that were not open yet. */
    List<PartitionLog> assign(Set<Integer> assigned) throws IOException {
        if (assigned.isEmpty()
                || (snapshot.engine != null && partitions().keySet().equals(assigned))) {
            return List.of();
        }
        stopEngine();
        List<PartitionLog> opened = new ArrayList<>();
        for (int number : new TreeSet<>(assigned)) {
            if (!partitions().containsKey(number)) {
                PartitionLog log = new PartitionLog(
                        number, parts.directory.resolve(Integer.toString(number)), parts.around, arrivals);
                opened.add(log);
                Map<Integer, PartitionLog> more = new TreeMap<>(partitions());
                more.put(number, log);
                snapshot = new Snapshot(more, null);
            }
        }
        startEngine();
        parts.shards.open(partitions().values(), arrivals);
        if (partitions().containsKey(Leadership.PARTITION) && term == null) {
            FencedStore store = new FencedStore(parts.around.store(), "leader");
            term = new Term(parts.leadership.begin(store), store);
        }
        removeOthersFiles();
        LOG.info(
                "This server counts the partitions {}{}",
                partitions().keySet(),
                isLeader() ? ", and evaluates the alerts" : "");
        return opened;
    }

    private void startEngine() {
        Map<Integer, PartitionLog> all = partitions();
        all.values().forEach(log -> log.resizeTailCache(parts.around.memory().tailCacheBytes() / all.size()));
        RealtimeConsumer engine = parts.engines.apply(new PartitionedLog(all.values(), parts.intake, arrivals));
        engine.compactOnly(domain -> all.containsKey(Math.floorMod(domain.hashCode(), parts.allPartitions.getAsInt())));
        engine.start();
        snapshot = new Snapshot(all, engine);
    }

    private void removeOthersFiles() throws IOException {
        try (Stream<Path> tree = Files.walk(parts.directory)) {
            for (Path file : tree.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                String folder = parts.directory.relativize(file).getName(0).toString();
                if (folder.matches("\\d{1,4}") && !partitions().containsKey(Integer.valueOf(folder))) {
                    Files.delete(file);
                }
            }
        } catch (UncheckedIOException e) {
            LOG.debug("A segment was archived while the folder was being tidied", e);
        }
    }

    /** Checkpoints and releases these partitions, so that their next owners replay little. */
    void handOver(Set<Integer> numbers) {
        if (numbers.isEmpty()) {
            return;
        }
        RealtimeConsumer stopped = stopEngine();
        for (PartitionLog log : partitions().values()) {
            if (stopped != null && numbers.contains(log.number())) {
                tolerating("archive the last segment", () -> {
                    log.seal();
                    archive(log, stopped);
                });
            }
        }
        release(numbers);
    }

    /** Releases every partition without a checkpoint, as other servers may own them already. */
    void abandon() {
        stopEngine();
        release(partitions().keySet());
        fenced = false;
    }

    private @Nullable RealtimeConsumer stopEngine() {
        RealtimeConsumer engine = snapshot.engine;
        if (engine != null) {
            tolerating("save its reports", engine::close);
            snapshot = new Snapshot(partitions(), null);
        }
        return engine;
    }

    private void release(Set<Integer> numbers) {
        Term ending = term;
        if (ending != null && numbers.contains(Leadership.PARTITION)) {
            term = null;
            tolerating("end its duties", ending.services);
        }
        numbers.forEach(number -> tolerating("stop a shard of OTLP", () -> parts.shards.close(number)));
        Map<Integer, PartitionLog> before = partitions();
        Map<Integer, PartitionLog> rest = new TreeMap<>(before);
        rest.keySet().removeAll(numbers);
        snapshot = new Snapshot(rest, null);
        before.values().stream()
                .filter(log -> !rest.containsKey(log.number()))
                .forEach(log -> tolerating("close a partition", log::close));
    }

    /** A failure here loses nothing: the next owner reads Kafka again. */
    private static void tolerating(String what, Disposable step) {
        try {
            step.destroy();
        } catch (Exception | Error e) {
            LOG.warn(
                    "Before giving up partitions, this server could not {}: {}",
                    what,
                    e instanceof Error ? e : e.getMessage());
        }
    }

    /** Moves the segments that every analyzer has saved to the archive. Call it every second or so. */
    public void archive() throws IOException {
        Snapshot now = snapshot;
        RealtimeConsumer engine = now.engine;
        if (engine == null) {
            return;
        }
        if (now.partitions.values().stream()
                        .mapToLong(PartitionLog::sealedBytes)
                        .sum()
                > parts.diskCapBytes.getAsLong() / 4) {
            engine.checkpointSoon();
        }
        try {
            for (PartitionLog log : now.partitions.values()) {
                archive(log, engine);
            }
            archiveProblem = null;
        } catch (FencedException e) {
            fenced = true;
        } catch (IOException e) {
            archiveProblem =
                    "Traces wait on this server's disk and in Kafka, as they cannot be archived: " + e.getMessage();
            throw e;
        }
    }

    /** Forgets the traces that ended before this time, and fetches the indexes of the rest. */
    public void refreshArchives(long beforeMillis) throws IOException {
        for (PartitionLog log : partitions().values()) {
            try {
                log.refreshArchive(beforeMillis);
            } catch (UnreachableException | NoSuchFileException e) {
                LOG.debug("An index is left for the lookup that needs it", e);
            }
        }
    }

    private void archive(PartitionLog log, RealtimeConsumer engine) throws IOException {
        // At the disk cap reading waits, and a shard that has yet to catch up would hold its segments for ever.
        long needed = isFull() ? Long.MAX_VALUE : parts.shards.firstNeededOffset(log.number());
        log.archiveBefore(Math.min(needed, engine.firstUnsaved(log.number())));
    }
}
