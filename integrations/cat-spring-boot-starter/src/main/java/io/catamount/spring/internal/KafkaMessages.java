package io.catamount.spring.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.client.internal.bridge.RawCalls;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.env.Environment;
import org.springframework.kafka.config.AbstractKafkaListenerContainerFactory;
import org.springframework.kafka.config.ContainerCustomizer;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.BatchInterceptor;
import org.springframework.kafka.listener.CompositeBatchInterceptor;

/** Switches on the observations of Spring's Kafka clients, and records batch listeners, which have none. */
final class KafkaMessages implements BeanPostProcessor {
    private final Batches batches;

    private final Environment settings;

    /** An observation would ask an admin client for the cluster's id, on the caller's thread and for up to a minute. We need none. */
    private static final class NoAdmin extends KafkaAdmin {
        NoAdmin() {
            super(Map.of());
        }

        @Override
        public String clusterId() {
            return "unknown";
        }
    }

    KafkaMessages(Supplier<Catamount> cat, Environment settings) {
        batches = new Batches(cat);
        this.settings = settings;
    }

    private boolean isWanted(String part) {
        return settings.getProperty("spring.kafka." + part + ".observation-enabled", Boolean.class, true);
    }

    @Override
    @SuppressWarnings("unchecked") // The interceptor reads no key or value.
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof KafkaTemplate<?, ?> template
                && isWanted("template")
                && Boolean.FALSE.equals(new DirectFieldAccessor(template).getPropertyValue("observationEnabled"))) {
            template.setKafkaAdmin(new NoAdmin());
            template.setObservationEnabled(true);
        } else if (bean instanceof AbstractKafkaListenerContainerFactory<?, ?, ?> factory && isWanted("listener")) {
            if (!factory.getContainerProperties().isObservationEnabled()) {
                observe(factory);
            }
            DirectFieldAccessor fields = new DirectFieldAccessor(factory);
            BatchInterceptor<Object, Object> own =
                    (BatchInterceptor<Object, Object>) fields.getPropertyValue("batchInterceptor");
            // Last, as one that returns nothing ends the chain, and then nobody hears how the batch went.
            fields.setPropertyValue(
                    "batchInterceptor", own == null ? batches : new CompositeBatchInterceptor<>(own, batches));
        }
        return bean;
    }

    @SuppressWarnings("unchecked") // The field has this type.
    private static <C extends AbstractMessageListenerContainer<K, V>, K, V> void observe(
            AbstractKafkaListenerContainerFactory<C, K, V> factory) {
        ContainerCustomizer<K, V, C> own =
                (ContainerCustomizer<K, V, C>) new DirectFieldAccessor(factory).getPropertyValue("containerCustomizer");
        factory.getContainerProperties().setObservationEnabled(true);
        factory.setContainerCustomizer(container -> {
            container.setKafkaAdmin(new NoAdmin());
            if (own != null) {
                own.configure(container);
            }
        });
    }

    /** It is no bean, as Spring Boot would take it for the application's own interceptor. */
    private static final class Batches implements BatchInterceptor<Object, Object> {
        private final Supplier<Catamount> cat;

        @SuppressWarnings("ThreadLocalUsage") // Each instance has its own traces.
        private final ThreadLocal<@Nullable Transaction> batch = new ThreadLocal<>();

        Batches(Supplier<Catamount> cat) {
            this.cat = cat;
        }

        @Override
        public ConsumerRecords<Object, Object> intercept(
                ConsumerRecords<Object, Object> records, Consumer<Object, Object> consumer) {
            end(null);
            if (records.isEmpty()) {
                return records;
            }
            Transaction call = cat.get()
                    .entry("MQ", records.iterator().next().topic(), null)
                    .attribute("messaging.batch.message_count", records.count());
            RawCalls.queue(call, false);
            records.forEach(message -> {
                Header parent = message.headers().lastHeader("traceparent");
                call.link(parent == null || parent.value() == null ? null : new String(parent.value(), UTF_8));
            });
            batch.set(call);
            return records;
        }

        @Override
        public void setupThreadState(Consumer<?, ?> consumer) {
            ObservationRecorder.TAKES_BATCHES.set(true);
        }

        @Override
        public void clearThreadState(Consumer<?, ?> consumer) {
            ObservationRecorder.TAKES_BATCHES.remove();
        }

        @Override
        public void success(ConsumerRecords<Object, Object> records, Consumer<Object, Object> consumer) {
            end(null);
        }

        @Override
        public void failure(
                ConsumerRecords<Object, Object> records, Exception failure, Consumer<Object, Object> consumer) {
            end(requireNonNullElse(failure.getCause(), failure));
        }

        private void end(@Nullable Throwable error) {
            Transaction call = batch.get();
            batch.remove();
            if (call != null) {
                MethodCalls.end(call, error);
            }
        }
    }
}
