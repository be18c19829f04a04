package io.catamount.server.internal.datadir;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.disk.FullDiskRecovery;
import io.catamount.consumer.internal.retention.DiskSpace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's folder, private to its user, and locked against a second server for as long as this is open. */
public final class DataDirectory implements Closeable {
    static final String LOCK = "LOCK";

    private static final Logger LOG = LoggerFactory.getLogger(DataDirectory.class);
    private static final String RESERVE = "RESERVE";
    private static final String ID = "ID";
    private static final int FORMAT = 2;
    private static final Pattern FORMAT_LINE = Pattern.compile("catamount (\\d{1,9})");

    /** Closing any channel to a file drops the process's lock on it, so a second server in this JVM must not open one. */
    private final String ownerKey;

    private final Path root;
    private final FileChannel lock;

    private DataDirectory(Path root, FileChannel lock, String ownerKey) {
        this.root = root;
        this.lock = lock;
        this.ownerKey = ownerKey;
    }

    /**
     * Creates the folder if need be, and empties a demo's. It changes nothing if the folder is in use, of a newer format,
     * or holds demo data and is opened for real data, or the reverse.
     */
    public static DataDirectory open(Path root, boolean demo) throws IOException {
        if (Files.exists(root) && !Files.isDirectory(root)) {
            throw new IOException("the data directory " + root + " is a file");
        }
        Files.createDirectories(root);
        Path format = root.resolve("FORMAT");
        int found = checkFormat(format);
        DemoMarker.checkKind(root, demo);
        String ownerKey = "catamount.locked." + root.toRealPath();
        if (System.getProperties().putIfAbsent(ownerKey, "true") != null) {
            throw inUse(root);
        }
        FileChannel lock = null;
        try {
            lock = FileChannel.open(root.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                throw inUse(root);
            }
            // Again, as another server may have used the folder between the first check and the lock.
            DemoMarker.checkKind(root, demo);
            if (demo) {
                DemoMarker.reset(root);
            }
            // All of an older format is read as it is. The number keeps older releases from what is written now.
            if (found < FORMAT || !Files.exists(format)) {
                writeDurably(format, "catamount " + FORMAT + "\n");
            }
            for (Path open : DataPermissions.restrict(root)) {
                LOG.warn("{} cannot be made private, as it is another user's or its file system has no modes", open);
            }
            return new DataDirectory(root, lock, ownerKey);
        } catch (IOException | RuntimeException e) {
            System.clearProperty(ownerKey);
            if (lock != null) {
                lock.close();
            }
            throw e;
        }
    }

    private static IOException inUse(Path root) {
        return new IOException("another server is using the data directory " + root);
    }

    /** Returns the format, or 0 for a new directory. */
    private static int checkFormat(Path file) throws IOException {
        if (!Files.exists(file)) {
            return 0;
        }
        Matcher line = FORMAT_LINE.matcher(Files.readString(file).strip());
        if (!line.matches()) {
            throw new IOException(file + " does not name a Catamount format");
        }
        if (Integer.parseInt(line.group(1)) > FORMAT) {
            throw new NewerFormatException(file, Integer.parseInt(line.group(1)), FORMAT);
        }
        return Integer.parseInt(line.group(1));
    }

    /** Call it before the store and the log are opened. On a full disk it frees what they need to open. */
    public void makeRoom() throws IOException {
        if (DiskSpace.of(root).freeBytes() < FullDiskRecovery.START_BYTES) {
            Files.deleteIfExists(root.resolve(RESERVE));
            FullDiskRecovery.makeRoom(log());
        }
    }

    /** Call it periodically. It reserves disk space for the next start, and makes private the files made since the last call. */
    public void maintain() throws IOException {
        Path reserve = root.resolve(RESERVE);
        if (reserve.toFile().length() < FullDiskRecovery.START_BYTES
                && DiskSpace.of(root).freeBytes() >= 2L * FullDiskRecovery.START_BYTES) {
            FullDiskRecovery.fill(reserve, FullDiskRecovery.START_BYTES);
        }
        DataPermissions.restrict(root);
    }

    public Path root() {
        return root;
    }

    public Path log() {
        return logIn(root);
    }

    public static Path logIn(Path root) {
        return root.resolve("log");
    }

    public Path store() {
        return storeIn(root);
    }

    public static Path storeIn(Path root) {
        return root.resolve("reports.db");
    }

    public Path partitions() {
        return partitionsIn(root);
    }

    public static Path partitionsIn(Path root) {
        return root.resolve("partitions");
    }

    public Path archive() {
        return root.resolve("shelf");
    }

    /** Tells this directory from every other. It is made on the first call. */
    public String id() throws IOException {
        Path file = root.resolve(ID);
        if (!Files.exists(file)) {
            writeDurably(file, UUID.randomUUID() + "\n");
        }
        return Files.readString(file).strip();
    }

    /** Only a server on a shared store makes an id, so this one would begin again with no reports and no users. */
    public void requireOwnStore() throws IOException {
        if (Files.exists(root.resolve(ID)) && !Files.exists(store())) {
            throw new IOException("the data directory " + root
                    + " was used with a db or redis store; give its --store-mode and --store-url, or delete the file "
                    + ID + " there to begin with an empty store");
        }
    }

    public Path runMarker() {
        return root.resolve("RUNNING");
    }

    public Path tokenFile() {
        return root.resolve("admin-token");
    }

    /** The token kept here, which is made on the first call. */
    public String token() throws IOException {
        return secretIn(tokenFile());
    }

    /** The key kept here. With {@code needed}, it is made if there is none. */
    public Optional<String> secretKey(boolean needed) throws IOException {
        Path file = root.resolve("secret-key");
        return needed || Files.exists(file) ? Optional.of(secretIn(file)) : Optional.empty();
    }

    private static String secretIn(Path file) throws IOException {
        if (!Files.exists(file)) {
            byte[] random = new byte[24];
            new SecureRandom().nextBytes(random);
            writeDurably(file, HexFormat.of().formatHex(random) + "\n");
        }
        String secret = Files.readString(file).strip();
        if (!secret.matches("[!-~]+")) {
            throw new IOException(file + " must hold one word of ASCII characters; delete it to have a new "
                    + (file.endsWith("secret-key") ? "key" : "token") + " made");
        }
        return secret;
    }

    /** The file appears whole or not at all, and only its owner can read it. */
    public static void writeDurably(Path file, String text) throws IOException {
        Path folder = requireNonNull(file.getParent());
        Path temporary = Files.createTempFile(folder, null, null);
        try (FileChannel directory = FileChannel.open(folder)) {
            Files.writeString(temporary, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
            directory.force(true);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            System.clearProperty(ownerKey);
        }
    }
}
