package io.catamount.spring.internal;

import io.catamount.client.Refusal;
import io.catamount.client.Transaction;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.spring.CallRefusedException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Names and times calls to the methods of beans. */
final class MethodCalls {
    private static final ClassValue<Boolean> IS_EVENT_LOOP = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> thread) {
            return thread.getName().matches("(reactor|.*io\\.netty)\\..*");
        }
    };

    private MethodCalls() {}

    static String name(Class<?> type, Method method) {
        return ClassUtils.getUserClass(type).getSimpleName() + "." + method.getName();
    }

    /** A bean that is itself a proxy, such as a repository, goes by its interface. */
    static Class<?> targetClass(MethodInvocation invocation) {
        Object target = invocation.getThis();
        return target == null || Proxy.isProxyClass(target.getClass())
                ? invocation.getMethod().getDeclaringClass()
                : target.getClass();
    }

    /** Ends the thread's current transaction when the method does, or else the stage that it returns. */
    static @Nullable Object proceed(MethodInvocation invocation, Transaction call) throws Throwable {
        Object result;
        try {
            result = invocation.proceed();
        } catch (Throwable e) {
            end(call, e);
            throw e;
        }
        if (result instanceof CompletionStage<?> stage) {
            call.detach();
            stage.whenComplete((value, error) -> end(
                    call, error instanceof CompletionException && error.getCause() != null ? error.getCause() : error));
        } else {
            call.close();
        }
        return result;
    }

    /** A refused call is closed. */
    static void admit(Transaction call) {
        ask(call);
        throwIfRefused(call);
    }

    /** Asks flow control, and waits for the call's turn unless that would stop an event loop. */
    static void ask(Transaction call) {
        if (IS_EVENT_LOOP.get(Thread.currentThread().getClass())) {
            RawCalls.admit(call);
        } else {
            RawCalls.admitAndWait(call);
        }
    }

    static void throwIfRefused(Transaction call) {
        Refusal refusal = call.refusal();
        if (refusal != null) {
            call.close();
            throw new CallRefusedException(refusal);
        }
    }

    static void end(Transaction call, @Nullable Throwable error) {
        (error == null ? call : call.fail(error)).close();
    }
}
