package io.catamount.jdbc.internal;

import io.catamount.client.Catamount;
import io.catamount.client.internal.bridge.SqlNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Wraps JDBC's objects, and remembers the names that it has worked out. Safe for any thread. */
public final class JdbcTracer {
    private static final Logger LOG = Logger.getLogger("io.catamount.jdbc");
    private static final int MAX_REMEMBERED = 1_000;
    private static final int MAX_REMEMBERED_CHARS = 2_048;

    final Catamount cat;

    private final Map<String, JdbcUrl> databases = new ConcurrentHashMap<>();
    private final Map<String, Folded> names = new ConcurrentHashMap<>();

    private static final class Folded {
        final String system;
        final String name;

        Folded(String system, String statement) {
            this.system = system;
            this.name = SqlNames.of(statement, system);
        }
    }

    public JdbcTracer(Catamount cat) {
        this.cat = cat;
    }

    public DataSource dataSource(DataSource source) {
        ForwardingHandler handler = new ForwardingHandler(source) {
            @Override
            @Nullable
            Object adapt(Object proxy, Object result, java.lang.reflect.Method method, Object[] arguments) {
                return method.getName().equals("getConnection") ? connection((Connection) result) : result;
            }
        };
        return (DataSource)
                (source instanceof AutoCloseable
                        ? handler.as(DataSource.class, AutoCloseable.class)
                        : handler.as(DataSource.class));
    }

    public Connection connection(Connection connection) {
        return (Connection) new TracedConnection(this, connection).as(Connection.class);
    }

    /** Wraps a statement so that it is recorded under a label, and its text goes in the trace. */
    public Statement labelled(Statement statement, Connection connection, String sql, String label) {
        return new TracedStatement(new TracedConnection(this, connection), connection, statement, sql, label).proxy();
    }

    /** Asked of each connection, since one source may lead to several databases. */
    JdbcUrl databaseOf(Connection connection) {
        try {
            String url = connection.getMetaData().getURL();
            if (url == null) {
                return JdbcUrl.UNKNOWN;
            }
            JdbcUrl known = databases.get(url);
            return known != null ? known : remember(databases, url, JdbcUrl.parse(url));
        } catch (SQLException | RuntimeException e) {
            LOG.log(Level.FINE, "A connection did not give its URL", e);
            return JdbcUrl.UNKNOWN;
        }
    }

    /** Only for prepared statements, as the others seldom come twice. */
    String rememberedName(String statement, String system) {
        Folded known = names.get(statement);
        return known != null && known.system.equals(system)
                ? known.name
                : remember(names, statement, new Folded(system, statement)).name;
    }

    private static <T> T remember(Map<String, T> memory, String key, T value) {
        if (key.length() <= MAX_REMEMBERED_CHARS) {
            if (memory.size() >= MAX_REMEMBERED) {
                memory.clear();
            }
            memory.put(key, value);
        }
        return value;
    }
}
