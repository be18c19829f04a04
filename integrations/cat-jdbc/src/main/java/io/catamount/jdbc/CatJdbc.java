package io.catamount.jdbc;

import static java.util.Objects.requireNonNull;

import io.catamount.client.Catamount;
import io.catamount.jdbc.internal.JdbcTracer;
import javax.sql.DataSource;

/**
 * Records each statement that runs through a {@link DataSource} as an {@code SQL} transaction, named without its literals.
 *
 * <pre>{@code
 * DataSource orders = CatJdbc.wrap(cat, pool);
 * }</pre>
 */
public final class CatJdbc {
    private CatJdbc() {}

    /**
     * The result is {@link AutoCloseable} if the source is. It, its connections and their statements have only JDBC's
     * interfaces, and {@code unwrap} leads to the driver's own.
     */
    public static DataSource wrap(Catamount cat, DataSource source) {
        return new JdbcTracer(requireNonNull(cat, "cat")).dataSource(requireNonNull(source, "source"));
    }
}
