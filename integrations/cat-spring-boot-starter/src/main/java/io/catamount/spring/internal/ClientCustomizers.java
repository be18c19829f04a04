package io.catamount.spring.internal;

import java.util.Map;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Treats the HTTP clients that Spring Boot builds as if they were beans. Its customizers have one name and method in
 * Boot 3 and 4, but different packages, so they are made at run time.
 */
final class ClientCustomizers implements ImportBeanDefinitionRegistrar {
    private static final Map<String, String> PROCESSOR_BY_CUSTOMIZER = Map.of(
            "org.springframework.boot.web.client.RestTemplateCustomizer", "catRestClients",
            "org.springframework.boot.restclient.RestTemplateCustomizer", "catRestClients",
            "org.springframework.boot.restclient.RestClientCustomizer", "catRestClients",
            "org.springframework.boot.webclient.WebClientCustomizer", "catWebClients");

    private final BeanFactory beans;
    private final ClassLoader loader;

    ClientCustomizers(BeanFactory beans, ClassLoader loader) {
        this.beans = beans;
        this.loader = loader;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        PROCESSOR_BY_CUSTOMIZER.forEach((customizer, processor) -> {
            if (registry.containsBeanDefinition(processor) && ClassUtils.isPresent(customizer, loader)) {
                Class<?> type = ClassUtils.resolveClassName(customizer, loader);
                registry.registerBeanDefinition("cat" + type.getSimpleName(), definition(type, processor));
            }
        });
    }

    private <T> BeanDefinition definition(Class<T> type, String processor) {
        // The only other method that comes here is toString.
        MethodInterceptor customize = call -> call.getMethod().getName().equals("customize")
                ? beans.getBean(processor, BeanPostProcessor.class)
                        .postProcessAfterInitialization(call.getArguments()[0], "")
                : processor;
        return new RootBeanDefinition(type, () -> type.cast(new ProxyFactory(type, customize).getProxy(loader)));
    }
}
