package io.catamount.jdbc.internal;

import io.catamount.client.Transaction;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.client.internal.bridge.SqlNames;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes a transaction of each execution. For one thread at a time, as a statement is. */
final class TracedStatement extends ForwardingHandler {
    /** Wrappers nest, as MyBatis's does around a source's. Only the outermost records. */
    private static final ThreadLocal<Boolean> EXECUTING = ThreadLocal.withInitial(() -> false);

    private static final Pattern VERB = Pattern.compile("(?:[\\s({]|/\\*\\?\\*/)*+([A-Za-z]++)");

    private final TracedConnection connection;
    private final Connection owner;
    private final Statement target;
    private final @Nullable String prepared;
    private final @Nullable String label;
    private @Nullable String firstOfBatch;
    private int batchSize;

    TracedStatement(
            TracedConnection connection,
            Connection owner,
            Statement target,
            @Nullable String prepared,
            @Nullable String label) {
        super(target);
        this.connection = connection;
        this.owner = owner;
        this.target = target;
        this.prepared = prepared;
        this.label = label;
    }

    static @Nullable String sqlIn(Object[] arguments) {
        return arguments.length > 0 && arguments[0] instanceof String ? (String) arguments[0] : null;
    }

    Statement proxy() {
        if (target instanceof CallableStatement) {
            return (Statement) as(CallableStatement.class);
        }
        return (Statement) as(target instanceof PreparedStatement ? PreparedStatement.class : Statement.class);
    }

    @Override
    Object adapt(Object proxy, Object result, Method method, Object[] arguments) {
        return method.getName().equals("getConnection") ? owner : result;
    }

    @Override
    @Nullable
    Object call(Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "execute":
            case "executeQuery":
            case "executeUpdate":
            case "executeLargeUpdate":
                return execute(method, arguments, sqlIn(arguments), 0);
            case "executeBatch":
            case "executeLargeBatch":
                try {
                    return batchSize == 0
                            ? super.call(method, arguments)
                            : execute(method, arguments, firstOfBatch, batchSize);
                } finally {
                    batchSize = 0;
                }
            case "addBatch":
                super.call(method, arguments);
                if (batchSize++ == 0) {
                    firstOfBatch = sqlIn(arguments);
                }
                return null;
            case "clearBatch":
                batchSize = 0;
                return super.call(method, arguments);
            default:
                return super.call(method, arguments);
        }
    }

    private @Nullable Object execute(Method method, Object[] arguments, @Nullable String sql, int batch)
            throws Throwable {
        if (EXECUTING.get()) {
            return super.call(method, arguments);
        }
        EXECUTING.set(true);
        try (Transaction call = begin(sql)) {
            RawCalls.admitAndWait(call);
            if (call.refusal() != null) {
                throw new SQLTransientException(String.valueOf(call.refusal()));
            }
            if (batch > 0) {
                call.data("batch", batch);
            }
            try {
                Object result = super.call(method, arguments);
                if (result instanceof Number) {
                    call.data("rows", result);
                }
                return result;
            } catch (Throwable e) {
                call.fail(e);
                throw e;
            }
        } finally {
            EXECUTING.set(false);
        }
    }

    private Transaction begin(@Nullable String sql) {
        JdbcUrl database = connection.database();
        String text = sql != null
                ? SqlNames.of(sql, database.system)
                : connection.tracer.rememberedName(String.valueOf(prepared), database.system);
        Transaction call = connection
                .tracer
                .cat
                .transaction("SQL", label != null ? label : text)
                .database(database.name)
                .host(database.host);
        if (text.indexOf('"') >= 0) {
            // Without this, masking would have to guess whether the quotes hold a name or a value.
            call.data("db.system", database.system);
        }
        if (label != null) {
            call.data("sql", text);
            // The server finds the operation in a statement, but not in a label.
            Matcher verb = VERB.matcher(text);
            if (verb.lookingAt()) {
                call.event("SQL.Method", verb.group(1).toLowerCase(Locale.ROOT));
            }
        }
        return call;
    }
}
