package io.catamount.server.internal.cluster;

import io.catamount.consumer.internal.log.UnreachableException;
import io.catamount.consumer.internal.log.partition.SegmentArchive;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The archive of a cluster with no bucket. A segment stays on the server that sealed it, which the others ask for it. */
public final class DiskSegmentArchive implements SegmentArchive {
    private static final Pattern FILE = Pattern.compile("node(\\d{1,4})-(\\d{13})-[0-9a-f-]{36}\\.(log|idx)");

    private record Range(String file, long position, int length) {}

    /** The bytes are null if the file is gone. */
    @SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
    private record Piece(byte @Nullable [] bytes) {}

    private static final PeerCall<Range, Piece> READ = PeerCall.quick("segment", Range.class, Piece.class);

    private final Path directory;
    private final PeerClient peers;
    private final int node;

    public DiskSegmentArchive(Path directory, PeerClient peers) throws IOException {
        this.directory = Files.createDirectories(directory);
        this.peers = peers;
        node = peers.membership().self().node();
        peers.serve(READ, this::readHere);
    }

    static boolean holds(String file) {
        return FILE.matcher(file).matches();
    }

    @Override
    public String put(Path segment, Path index, long endMillis) throws IOException {
        String key = String.format(Locale.ROOT, "node%d-%013d-%s", node, endMillis, UUID.randomUUID());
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
                Files.delete(file);
            }
        }
    }

    /** Removes the oldest until the rest take no more than this, and returns what they take. */
    public long trimTo(long maxBytes) throws IOException {
        List<Path> files = oldestFirst();
        long bytes = files.stream().mapToLong(file -> file.toFile().length()).sum();
        for (int oldest = 0; oldest < files.size() && bytes > maxBytes; oldest++) {
            bytes -= Files.size(files.get(oldest));
            Files.delete(files.get(oldest));
        }
        return bytes;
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
