package io.catamount.spring.internal;

import io.catamount.client.Cat;
import io.catamount.client.Catamount;
import io.catamount.client.internal.bridge.ExitHook;
import io.catamount.mybatis.CatInterceptor;
import io.catamount.servlet.jakarta.CatFilter;
import jakarta.servlet.DispatcherType;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.servlet.handler.MappedInterceptor;
import reactor.core.publisher.Hooks;

/**
 * Wires each part that the application has the framework for. It uses only what Spring Boot 3 and 4 keep in the same
 * place, so that one jar serves both.
 */
@AutoConfiguration
@ConditionalOnProperty(name = "cat.enabled", matchIfMissing = true)
@Import(ClientCustomizers.class)
public final class CatAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean
    Catamount catamount(Environment environment) {
        Catamount cat = ClientProperties.read(environment).start();
        // Spring closes it, after the requests that a graceful shutdown lets finish.
        ExitHook.remove(cat);
        return cat;
    }

    @Bean
    @Lazy(false)
    InitializingBean catFacade(Catamount cat) {
        return () -> Cat.install(cat);
    }

    // Post-processors and advisors are made before other beans, so they ask for the client only when they use it.

    @Bean
    static ObservationRegistrar catObservations(ObjectProvider<Catamount> cat) {
        return new ObservationRegistrar(SingletonSupplier.of(cat::getObject));
    }

    @Bean
    static AsyncPostProcessor catAsyncMethods(ObjectProvider<Catamount> cat) {
        return new AsyncPostProcessor(SingletonSupplier.of(cat::getObject));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static TracedMethodAdvisor catTracedMethods(ObjectProvider<Catamount> cat) {
        return new TracedMethodAdvisor(SingletonSupplier.of(cat::getObject));
    }

    @Bean
    static DataSourcePostProcessor catDataSources(
            ObjectProvider<Catamount> cat, ConfigurableListableBeanFactory beans) {
        return new DataSourcePostProcessor(SingletonSupplier.of(cat::getObject), beans);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "ch.qos.logback.classic.LoggerContext")
    @ConditionalOnProperty(name = "cat.logging", matchIfMissing = true)
    static class Logging {
        @Bean
        @Lazy(false)
        LogbackInstaller catLogbackAppender() {
            return new LogbackInstaller();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.apache.ibatis.plugin.Interceptor")
    static class MyBatis {
        /** MyBatis's own starter takes every plug-in that is a bean. */
        @Bean
        @ConditionalOnMissingBean
        CatInterceptor catMyBatisInterceptor(Catamount cat) {
            return new CatInterceptor(cat);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.client.RestClient")
    static class Rest {
        @Bean
        static RestClientPostProcessor catRestClients(ObservationRegistrar observations) {
            return new RestClientPostProcessor(observations);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Servlets {
        @Bean
        FilterRegistrationBean<CatFilter> catFilter(Catamount cat) {
            FilterRegistrationBean<CatFilter> registration = new FilterRegistrationBean<>(new CatFilter(cat));
            registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC, DispatcherType.ERROR);
            registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
            return registration;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
    static class Mvc {
        @Bean
        MvcRequestInterceptor catMvcRequests(ObjectProvider<ServletRegistrationBean<?>> servlets) {
            return new MvcRequestInterceptor(servlets);
        }

        /** Every handler mapping takes such a bean, Actuator's too, while a configurer reaches only MVC's own. */
        @Bean
        MappedInterceptor catMvcInterceptor(MvcRequestInterceptor requests) {
            return new MappedInterceptor(null, requests);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.reactive.function.client.WebClient")
    static class Reactive {
        @Bean
        @Lazy(false)
        TraceContextAccessor catReactorBridge(Catamount cat, Environment environment) {
            if (!environment.containsProperty("spring.reactor.context-propagation")) {
                Hooks.enableAutomaticContextPropagation();
            }
            return new TraceContextAccessor(cat);
        }

        @Bean
        static WebClientPostProcessor catWebClients(ObjectProvider<Catamount> cat) {
            return new WebClientPostProcessor(SingletonSupplier.of(cat::getObject));
        }

        @Bean
        @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
        WebFluxRequestFilter catWebFluxRequests(Catamount cat) {
            return new WebFluxRequestFilter(cat);
        }

        @Bean
        @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
        WebFluxRouteAdapter catWebFluxRoutes(ObjectProvider<HandlerAdapter> adapters) {
            return new WebFluxRouteAdapter(adapters);
        }
    }
}
