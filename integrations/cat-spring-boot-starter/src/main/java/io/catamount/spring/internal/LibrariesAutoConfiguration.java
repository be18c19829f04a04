package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/** Has the application's libraries make observations, and hooks into those whose observations fall short. */
@AutoConfiguration(
        after = CatAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.actuate.autoconfigure.observation.ObservationAutoConfiguration",
            "org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration"
        })
@ConditionalOnProperty(name = "cat.enabled", matchIfMissing = true)
public final class LibrariesAutoConfiguration {
    /** Libraries look for such a bean, and without Actuator there is none. */
    @Bean
    @ConditionalOnMissingBean
    ObservationRegistry catObservationRegistry(ObservationRegistrar observations) {
        return observations.join(null);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.kafka.core.KafkaTemplate")
    static class Kafka {
        @Bean
        static KafkaMessages catKafkaMessages(ObjectProvider<Catamount> cat, Environment settings) {
            return new KafkaMessages(SingletonSupplier.of(cat::getObject), settings);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.amqp.rabbit.core.RabbitTemplate")
    static class Rabbit {
        @Bean
        static RabbitMessages catRabbitMessages(ObjectProvider<Catamount> cat, Environment settings) {
            return new RabbitMessages(SingletonSupplier.of(cat::getObject), settings);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.lettuce.core.AbstractRedisClient")
    static class Redis {
        @Bean
        static LettuceCommands catLettuceCommands(ObjectProvider<Catamount> cat) {
            return new LettuceCommands(SingletonSupplier.of(cat::getObject));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.grpc.ServerInterceptor")
    static class Grpc {
        @Bean
        static GrpcCalls catGrpcCalls(ObjectProvider<Catamount> cat) {
            return new GrpcCalls(SingletonSupplier.of(cat::getObject));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {"feign.Capability", "org.springframework.http.HttpHeaders"})
    static class Feign {
        @Bean
        FeignCalls catFeignCalls(Catamount cat) {
            return new FeignCalls(cat);
        }
    }
}
