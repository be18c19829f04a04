package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.jdbc.internal.JdbcTracer;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Wraps the connections of each {@link DataSource} bean, which can still be injected by the type that it declares. */
final class DataSourcePostProcessor implements BeanPostProcessor {
    private final Supplier<JdbcTracer> tracer;
    private final ConfigurableListableBeanFactory beans;

    DataSourcePostProcessor(Supplier<Catamount> cat, ConfigurableListableBeanFactory beans) {
        this.tracer = SingletonSupplier.of(() -> new JdbcTracer(cat.get()));
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof DataSource)) {
            return bean;
        }
        boolean subclass = canBeSubclassed(bean.getClass());
        if (!subclass && !Proxy.isProxyClass(bean.getClass()) && isDeclaredAsClass(name)) {
            LogFactory.getLog(DataSourcePostProcessor.class)
                    .warn("Catamount does not record the DataSource '" + name + "', as "
                            + bean.getClass().getName() + " cannot be proxied. Declare the bean as a DataSource.");
            return bean;
        }
        ProxyFactory proxy = new ProxyFactory(bean);
        proxy.setProxyTargetClass(subclass);
        proxy.addAdvice((MethodInterceptor) this::invoke);
        return proxy.getProxy(beans.getBeanClassLoader());
    }

    private @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Object result = invocation.proceed();
        return result instanceof Connection connection
                        && invocation.getMethod().getName().equals("getConnection")
                ? tracer.get().connection(connection)
                : result;
    }

    /** A final method would run on the proxy, whose fields are empty. */
    private static boolean canBeSubclassed(Class<?> type) {
        Class<?> own = ClassUtils.getUserClass(type);
        return Modifier.isPublic(own.getModifiers())
                && !Modifier.isFinal(own.getModifiers())
                && Stream.of(own.getMethods())
                        .filter(method -> method.getDeclaringClass() != Object.class)
                        .noneMatch(method -> Modifier.isFinal(method.getModifiers()));
    }

    private boolean isDeclaredAsClass(String name) {
        if (!beans.containsBeanDefinition(name)) {
            return false;
        }
        Class<?> declared =
                beans.getMergedBeanDefinition(name).getResolvableType().toClass();
        return !declared.isInterface() && DataSource.class.isAssignableFrom(declared);
    }
}
