package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.TraceContext;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;

/**
 * Records an {@code @Async} method in its caller's trace. It advises the method before and after Spring's switch of threads,
 * and so works with any executor and leaves task decorators alone.
 */
final class AsyncPostProcessor implements BeanPostProcessor {
    private static final String CALLER = AsyncPostProcessor.class.getName();

    private final Supplier<Catamount> cat;

    AsyncPostProcessor(Supplier<Catamount> cat) {
        this.cat = cat;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            Advisor[] advisors = proxy.getAdvisors();
            for (int i = advisors.length - 1; i >= 0; i--) {
                // A proxy can be several beans, and is advised once.
                if (advisors[i] instanceof AsyncAnnotationAdvisor async
                        && (i == 0 || !(advisors[i - 1] instanceof Side))) {
                    proxy.addAdvisor(i + 1, new Side(async, this::onWorker));
                    proxy.addAdvisor(i, new Side(async, this::onCaller));
                }
            }
        }
        return bean;
    }

    private static final class Side extends DefaultPointcutAdvisor {
        Side(AsyncAnnotationAdvisor async, MethodInterceptor advice) {
            super(async.getPointcut(), advice);
        }
    }

    private @Nullable Object onCaller(MethodInvocation invocation) throws Throwable {
        if (invocation instanceof ProxyMethodInvocation call) {
            call.setUserAttribute(CALLER, cat.get().context());
        }
        return invocation.proceed();
    }

    private @Nullable Object onWorker(MethodInvocation invocation) throws Throwable {
        if (!(invocation instanceof ProxyMethodInvocation call
                && call.getUserAttribute(CALLER) instanceof TraceContext caller)) {
            return invocation.proceed();
        }
        try (TraceContext.Scope scope = caller.makeCurrent()) {
            String name = MethodCalls.name(MethodCalls.targetClass(invocation), invocation.getMethod());
            return MethodCalls.proceed(invocation, cat.get().transaction("Async", name));
        }
    }
}
