package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.spring.Traced;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** Records calls to {@link Traced} methods. Spring's own proxies apply it, so it needs no AspectJ. */
final class TracedMethodAdvisor extends DefaultPointcutAdvisor {
    private final Supplier<Catamount> cat;
    private final Map<MethodClassKey, Traced> annotations = new ConcurrentHashMap<>();

    TracedMethodAdvisor(Supplier<Catamount> cat) {
        this.cat = cat;
        setPointcut(new AnnotationMatchingPointcut(null, Traced.class, true));
        setAdvice((MethodInterceptor) this::invoke);
        // Outside @Transactional, so that a commit's time and failure count.
        setOrder(0);
    }

    private @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Method method = invocation.getMethod();
        Class<?> type = MethodCalls.targetClass(invocation);
        Traced traced = annotations.computeIfAbsent(
                new MethodClassKey(method, type),
                key -> AnnotatedElementUtils.findMergedAnnotation(
                        AopUtils.getMostSpecificMethod(method, type), Traced.class));
        if (traced == null) {
            return invocation.proceed();
        }
        String name = traced.name().isEmpty() ? MethodCalls.name(type, method) : traced.name();
        // By name, as Reactor may be absent.
        return switch (method.getReturnType().getName()) {
            case "reactor.core.publisher.Mono", "reactor.core.publisher.Flux" ->
                ReactorTracing.timed(cat.get(), traced.type(), name, invocation.proceed());
            default -> MethodCalls.proceed(invocation, cat.get().transaction(traced.type(), name));
        };
    }
}
