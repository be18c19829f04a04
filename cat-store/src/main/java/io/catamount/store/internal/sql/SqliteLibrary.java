package io.catamount.store.internal.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.sqlite.SQLiteJDBCLoader;

/** Loads SQLite's native code. Left to itself the driver unpacks a copy that only a clean exit removes. */
final class SqliteLibrary {
    private static final String FOLDER_PROPERTY = "org.sqlite.tmpdir";

    private SqliteLibrary() {}

    static synchronized void load() throws IOException {
        if (System.getProperty(FOLDER_PROPERTY) != null) {
            return;
        }
        Path folder = Files.createTempDirectory("catamount");
        System.setProperty(FOLDER_PROPERTY, folder.toString());
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception e) {
            throw new IOException(
                    "cannot unpack and run SQLite's native library in " + folder.getParent()
                            + "; give -Djava.io.tmpdir a folder with room that allows execution",
                    e);
        } finally {
            System.clearProperty(FOLDER_PROPERTY);
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }
    }
}
