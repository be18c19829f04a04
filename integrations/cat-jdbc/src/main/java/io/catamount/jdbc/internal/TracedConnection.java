package io.catamount.jdbc.internal;

import java.lang.reflect.Method;
import java.sql.Connection;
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

    @Override
    Object adapt(Object proxy, Object result, Method method, Object[] arguments) {
        if (!Statement.class.isAssignableFrom(method.getReturnType())) {
            return result;
        }
        return new TracedStatement(this, (Connection) proxy, (Statement) result, TracedStatement.sqlIn(arguments), null)
                .proxy();
    }
}
