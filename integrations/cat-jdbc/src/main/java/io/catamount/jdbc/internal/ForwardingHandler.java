package io.catamount.jdbc.internal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Passes a proxy's calls on to the driver's object. Proxies follow whichever version of JDBC the JVM has. */
abstract class ForwardingHandler implements InvocationHandler {
    private static final Object[] NONE = {};

    private final Object target;

    ForwardingHandler(Object target) {
        this.target = target;
    }

    final Object as(Class<?>... interfaces) {
        return Proxy.newProxyInstance(ForwardingHandler.class.getClassLoader(), interfaces, this);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The target would deny being its proxy, which then would not equal itself.
    public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) throws Throwable {
        Object[] arguments = given == null ? NONE : given;
        if (method.getName().equals("equals") && arguments.length == 1) {
            return proxy == arguments[0];
        }
        Object result = call(method, arguments);
        return result == null ? null : adapt(proxy, result, method, arguments);
    }

    @Nullable
    Object call(Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    /** What the application gets in place of the driver's result. */
    abstract @Nullable Object adapt(Object proxy, Object result, Method method, Object[] arguments);
}
