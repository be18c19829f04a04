package io.catamount.client.internal.report;

import io.catamount.client.internal.safety.ClientLog;
import io.catamount.common.schema.LimitSet;
import io.catamount.common.schema.SavedLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Keeps the server's last rules on disk, for a start while the server is down. Failures are only logged. */
final class LimitsFile {
    private static final int FORMAT = 1;
    private static final long MAX_BYTES = 8 << 20;

    private final Path file;
    private final ClientLog log;
    private boolean newer;

    LimitsFile(Path file, ClientLog log) {
        this.file = file.toAbsolutePath();
        this.log = log;
    }

    LimitSet read() {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new IOException("it is larger than 8 MB");
            }
            SavedLimits saved = SavedLimits.parseFrom(Files.readAllBytes(file));
            newer = saved.getFormat() > FORMAT;
            if (saved.getFormat() != FORMAT) {
                throw new IOException("it has format " + saved.getFormat() + ", and this client reads " + FORMAT);
            }
            return saved.getSet();
        } catch (NoSuchFileException none) {
            return LimitSet.getDefaultInstance();
        } catch (IOException e) {
            log.warn("Catamount starts without the limits in " + file + ": " + e.getMessage());
            return LimitSet.getDefaultInstance();
        }
    }

    /** False if it is worth trying again. */
    boolean write(LimitSet set) {
        if (newer) {
            return true;
        }
        try {
            if (set.getRulesCount() == 0) {
                Files.deleteIfExists(file);
                return true;
            }
            // Several instances on one machine may share the file.
            Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), "limits", ".tmp");
            try {
                Files.write(
                        draft,
                        SavedLimits.newBuilder()
                                .setFormat(FORMAT)
                                .setSet(set)
                                .build()
                                .toByteArray(),
                        StandardOpenOption.WRITE,
                        StandardOpenOption.SYNC);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            return true;
        } catch (IOException e) {
            log.failed("saving its limits in " + file + ", so a start while the server is down would lack them", e);
            return false;
        }
    }
}
