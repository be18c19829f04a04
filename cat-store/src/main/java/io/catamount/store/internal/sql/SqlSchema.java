package io.catamount.store.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The migrations that build a dialect's tables: the resources {@code store/<dialect>/1.sql} and so on. The number of the
 * last that a database has had is its format. Add a migration to change the schema; a released one is never edited.
 */
final class SqlSchema {
    static final int FORMAT = 1;

    private SqlSchema() {}

    static List<String> statements(String dialect, int step) {
        String name = "/store/" + dialect + "/" + step + ".sql";
        try (InputStream script = requireNonNull(SqlSchema.class.getResourceAsStream(name), name)) {
            return Stream.of(new String(script.readAllBytes(), UTF_8).split(";"))
                    .filter(statement -> !statement.isBlank())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
