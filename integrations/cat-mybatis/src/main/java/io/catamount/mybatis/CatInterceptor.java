package io.catamount.mybatis;

import static java.util.Objects.requireNonNull;

import io.catamount.client.Cat;
import io.catamount.client.Catamount;
import io.catamount.jdbc.internal.JdbcTracer;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.ibatis.executor.statement.StatementHandler;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.reflection.DefaultReflectorFactory;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.ReflectorFactory;
import org.apache.ibatis.reflection.SystemMetaObject;
import org.jspecify.annotations.Nullable;

/**
 * A MyBatis plug-in that records each statement as an {@code SQL} transaction named by its id. It times what reaches
 * the database, so a hit in MyBatis's cache is no call, and a nested select is one of its own.
 */
@Intercepts(
        @Signature(
                type = StatementHandler.class,
                method = "prepare",
                args = {Connection.class, Integer.class}))
public final class CatInterceptor implements Interceptor {
    private static final Logger LOG = Logger.getLogger("io.catamount.mybatis");

    private final ReflectorFactory reflectors = new DefaultReflectorFactory();
    private final JdbcTracer tracer;

    /** Uses the instance behind {@link Cat}, which must be installed before MyBatis reads its configuration. */
    public CatInterceptor() {
        this(Cat.get());
    }

    public CatInterceptor(Catamount cat) {
        tracer = new JdbcTracer(requireNonNull(cat, "cat"));
    }

    @Override
    public Object intercept(Invocation invocation) throws Throwable {
        Statement statement = (Statement) invocation.proceed();
        StatementHandler handler = (StatementHandler) invocation.getTarget();
        String id = statementId(handler);
        return id == null
                ? statement
                : tracer.labelled(
                        statement,
                        (Connection) invocation.getArgs()[0],
                        handler.getBoundSql().getSql(),
                        id);
    }

    /** A handler has no getter for it, and other plug-ins may have wrapped the handler. */
    private @Nullable String statementId(Object handler) {
        try {
            Object inner = handler;
            while (Proxy.isProxyClass(inner.getClass())) {
                inner = property(Proxy.getInvocationHandler(inner), "target");
            }
            return ((MappedStatement) property(inner, "delegate.mappedStatement")).getId();
        } catch (RuntimeException e) {
            LOG.log(Level.FINE, "Another plug-in hides the statement's id", e);
            return null;
        }
    }

    private Object property(Object owner, String path) {
        return MetaObject.forObject(
                        owner,
                        SystemMetaObject.DEFAULT_OBJECT_FACTORY,
                        SystemMetaObject.DEFAULT_OBJECT_WRAPPER_FACTORY,
                        reflectors)
                .getValue(path);
    }
}
