package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.client.internal.bridge.RawCalls;
import io.micrometer.observation.Observation;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.config.AbstractRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.support.micrometer.RabbitMessageReceiverContext;
import org.springframework.amqp.rabbit.support.micrometer.RabbitMessageSenderContext;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Switches on the observations of Spring's RabbitMQ clients, and records batch listeners, which have none. */
final class RabbitMessages implements BeanPostProcessor, MethodInterceptor {
    private final Supplier<Catamount> cat;

    private final Environment settings;

    RabbitMessages(Supplier<Catamount> cat, Environment settings) {
        this.settings = settings;
        this.cat = cat;
    }

    /** The exchange, or for the default one the queue. Both ends know it, so the map can join them. */
    static String destinationOf(Observation.Context context) {
        if (context instanceof RabbitMessageSenderContext send) {
            // Older versions have no other getter for them.
            String[] exchangeAndKey = send.getDestination().split("/", 2);
            return destinationOf(exchangeAndKey[0], exchangeAndKey[exchangeAndKey.length - 1]);
        }
        return context instanceof RabbitMessageReceiverContext receipt
                ? destinationOf(receipt.getCarrier().getMessageProperties())
                : String.valueOf(context.getName());
    }

    private static String destinationOf(MessageProperties received) {
        return destinationOf(received.getReceivedExchange(), received.getReceivedRoutingKey());
    }

    private static String destinationOf(@Nullable String exchange, @Nullable String routingKey) {
        return StringUtils.hasText(exchange)
                ? exchange
                : String.valueOf(routingKey)
                        .replaceFirst("^(amq\\.gen|spring\\.gen|amq\\.rabbitmq\\.reply-to).+", "$1");
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if ((bean instanceof RabbitTemplate && isWanted("template"))
                || (bean instanceof AbstractRabbitListenerContainerFactory
                        && isWanted("listener.simple")
                        && isWanted("listener.direct"))) {
            // The setter's type differs between versions.
            new BeanWrapperImpl(bean).setPropertyValue("observationEnabled", true);
        }
        if (bean instanceof AbstractRabbitListenerContainerFactory<?> factory) {
            factory.setAdviceChain(
                    Stream.concat(Stream.ofNullable(factory.getAdviceChain()).flatMap(Stream::of), Stream.of(this))
                            .toArray(Advice[]::new));
        }
        return bean;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation delivery) throws Throwable {
        Object[] arguments = delivery.getArguments();
        if (arguments.length < 2
                || !(arguments[1] instanceof List<?> batch)
                || batch.isEmpty()
                || !(batch.get(0) instanceof Message first)) {
            return delivery.proceed();
        }
        Transaction call = cat.get()
                .entry("MQ", destinationOf(first.getMessageProperties()), null)
                .attribute("messaging.batch.message_count", batch.size());
        RawCalls.queue(call, false);
        batch.forEach(message -> call.link(Objects.toString(
                ((Message) message).getMessageProperties().getHeaders().get("traceparent"), null)));
        return MethodCalls.proceed(delivery, call);
    }

    private boolean isWanted(String part) {
        return settings.getProperty("spring.rabbitmq." + part + ".observation-enabled", Boolean.class, true);
    }
}
