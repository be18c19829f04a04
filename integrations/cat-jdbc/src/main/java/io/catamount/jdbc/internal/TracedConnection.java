package io.catamount.jdbc.internal;

import io.catamount.client.internal.bridge.RawCalls;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Wraps the statements that a connection makes. */
final class TracedConnection extends ForwardingHandler {
    final JdbcTracer tracer;

    private final Connection target;
    private volatile @Nullable JdbcUrl database;

    TracedConnection(JdbcTracer tracer, Connection target) {
        super(target);
        this.tracer = tracer;
        this.target = target;
    }

    /** Not asked before a statement runs, which would open a lazy connection. */
    JdbcUrl database() {
        JdbcUrl known = database;
        if (known == null) {
            known = tracer.databaseOf(target);
            database = known;
        }
        return known;
    }

    /** A deferred constraint or a conflict loses a transaction whose every statement succeeded. Other commits are not recorded. */
    @Override
    @Nullable
    Object call(Method method, Object[] arguments) throws Throwable {
        if (!method.getName().equals("commit")) {
            return super.call(method, arguments);
        }
        long startMillis = System.currentTimeMillis();
        long startNanos = System.nanoTime();
        try {
            return super.call(method, arguments);
        } catch (SQLException e) {
            // Wrappers nest, and only the innermost records.
            if (!Proxy.isProxyClass(target.getClass())
                    || !(Proxy.getInvocationHandler(target) instanceof TracedConnection)) {
                RawCalls.end(
                        tracer.cat
                                .transaction("SQL", "COMMIT (failed)")
                                .database(database().name)
                                .host(database().host)
                                .fail(e),
                        e.getClass().getName(),
                        "",
                        startMillis,
                        System.nanoTime() - startNanos);
            }
            throw e;
        }
    }

    @Override
    Object adapt(Object proxy, Object result, Method method, Object[] arguments) {
        if (!Statement.class.isAssignableFrom(method.getReturnType())) {
            return result;
        }
        return new TracedStatement(this, (Connection) proxy, (Statement) result, TracedStatement.sqlIn(arguments), null)
                .proxy();
    }
}
