package io.catamount.server.internal.cluster;

import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.log.partition.ArchiveSurplus;
import io.catamount.consumer.internal.log.partition.SegmentArchive;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The archive of a cluster with no bucket. A segment stays on the server that sealed it, which the others ask for it. */
public final class DiskSegmentArchive implements SegmentArchive {
    private static final Pattern FILE = Pattern.compile("node(\\d{1,4})-(\\d{13})" + SegmentKeys.AFTER_TIME);

    private record Range(String file, long position, int length) {}

    /** The bytes are null if the file is gone. */
    @SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
    private record Piece(byte @Nullable [] bytes) {}

    private static final PeerCall<Range, Piece> READ = PeerCall.quick("segment", Range.class, Piece.class);

    private static final PeerCall<String, Boolean> DELETE =
            PeerCall.quick("delete-segment", String.class, Boolean.class);
    private static final PeerCall<String, ArchiveSurplus> SURPLUS =
            PeerCall.quick("surplus", String.class, ArchiveSurplus.class);

    private final Path directory;
    private final PeerClient peers;
    private final int node;
    private volatile long targetBytes = Long.MAX_VALUE;

    public DiskSegmentArchive(Path directory, PeerClient peers) throws IOException {
        this.directory = Files.createDirectories(directory);
        this.peers = peers;
        node = peers.membership().self().node();
        peers.serve(READ, this::readHere);
        peers.serve(DELETE, this::deleteHere);
        peers.serve(SURPLUS, nothing -> ArchiveSurplus.of(list(), targetBytes));
    }

    static boolean holds(String file) {
        return FILE.matcher(file).matches();
    }

    @Override
    public String put(Path segment, Path index, long endMillis, boolean thinned) throws IOException {
        String key = "node" + node + "-" + SegmentKeys.next(endMillis, thinned);
        for (Path written : List.of(
                Files.copy(segment, directory.resolve(key + ".log")),
                Files.copy(index, directory.resolve(key + ".idx")),
                directory)) {
            try (FileChannel channel = FileChannel.open(written)) {
                channel.force(true);
            }
        }
        return key;
    }

    @Override
    public byte[] read(String file, long position, int length) throws IOException {
        Matcher name = FILE.matcher(file);
        if (!name.matches()) {
            throw new UnreachableException("Some traces are in a bucket, and this server has no s3-url.", null);
        }
        int holder = Integer.parseInt(name.group(1));
        Range range = new Range(file, position, length);
        byte[] bytes = (holder == node ? readHere(range) : readFrom(holder, range)).bytes;
        if (bytes == null) {
            throw new NoSuchFileException(file);
        }
        return bytes;
    }

    private Piece readFrom(int holder, Range range) throws UnreachableException {
        try {
            return peers.ask(
                            peers.membership().others().stream()
                                    .filter(member -> member.node() == holder)
                                    .findFirst()
                                    .orElseThrow(),
                            READ,
                            range)
                    .join();
        } catch (NoSuchElementException | CompletionException e) {
            throw new UnreachableException(
                    "Some traces are on the disk of server " + holder + ", which does not answer.", e);
        }
    }

    private Piece readHere(Range range) throws IOException {
        if (!holds(range.file)) {
            throw new IOException("no segment is named so");
        }
        try (InputStream in = Channels.newInputStream(
                FileChannel.open(directory.resolve(range.file)).position(range.position))) {
            return new Piece(in.readNBytes(range.length));
        } catch (NoSuchFileException e) {
            return new Piece(null);
        }
    }

    @Override
    public void expireBefore(long millis) throws IOException {
        for (Path file : oldestFirst()) {
            if (endOf(file) < millis) {
                Files.deleteIfExists(file);
            }
        }
    }

    /** A holder that does not answer keeps the files until they expire, or until it needs their room. */
    @Override
    public void delete(String key) throws IOException {
        if (key.startsWith("node" + node + "-")) {
            deleteHere(key);
            return;
        }
        for (ClusterMember holder : peers.membership().others()) {
            if (key.startsWith("node" + holder.node() + "-")) {
                peers.ask(holder, DELETE, key).exceptionally(failure -> false).join();
            }
        }
    }

    private boolean deleteHere(String key) throws IOException {
        if (!holds(key + ".log")) {
            throw new IOException("no segment is named so");
        }
        Files.deleteIfExists(directory.resolve(key + ".idx"));
        return Files.deleteIfExists(directory.resolve(key + ".log"));
    }

    /** Past this size, the owners of this disk's oldest segments are asked to thin them. */
    public void setTargetBytes(long bytes) {
        targetBytes = bytes;
    }

    /** That of each server's disk. */
    public List<ArchiveSurplus> surpluses() {
        return peers.askAll(SURPLUS, "").all();
    }

    /** Removes segments outright until the rest take no more than this, for when their owners have not thinned them in time. */
    public void trimTo(long maxBytes) throws IOException {
        ArchiveSurplus surplus = ArchiveSurplus.of(list(), maxBytes);
        for (Set<String> keys : List.of(surplus.toThin().keySet(), surplus.toDrop())) {
            for (String key : keys) {
                deleteHere(key);
            }
        }
    }

    public long bytes() throws IOException {
        return list().stream().mapToLong(ArchiveSurplus.Listed::bytes).sum();
    }

    private List<ArchiveSurplus.Listed> list() throws IOException {
        Map<String, Long> sizes = new LinkedHashMap<>();
        oldestFirst()
                .forEach(file ->
                        sizes.put(file.getFileName().toString(), file.toFile().length()));
        return SegmentKeys.segmentsOf(sizes);
    }

    private List<Path> oldestFirst() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> holds(file.getFileName().toString()))
                    .sorted(Comparator.comparingLong(DiskSegmentArchive::endOf))
                    .toList();
        }
    }

    private static long endOf(Path file) {
        return Long.parseLong(file.getFileName().toString().split("-", 3)[1]);
    }
}
