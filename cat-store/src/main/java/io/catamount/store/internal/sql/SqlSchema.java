package io.catamount.store.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The steps that build a dialect's tables: the resources {@code store/<dialect>/1.sql} and so on. The number that a
 * database has taken is its format. Add a step to change the schema; a released one is never edited.
 */
public final class SqlSchema {
    static final int FORMAT = 1;

    private SqlSchema() {}

    static List<String> statements(String dialect, int step) {
        return Stream.of(resource(dialect + "/" + step + ".sql").split(";"))
                .filter(statement -> !statement.isBlank())
                .toList();
    }

    public static String resource(String name) {
        try (InputStream text = requireNonNull(SqlSchema.class.getResourceAsStream("/store/" + name), name)) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
