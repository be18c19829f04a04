package io.catamount.spring.internal;

import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;

/** Gives each {@code RestTemplate}, {@code RestClient} and builder an observed registry, keeping its own if it has one. */
final class RestClientPostProcessor implements BeanPostProcessor {
    private static final String REGISTRY = "observationRegistry";

    private final ObservationRegistrar observations;

    RestClientPostProcessor(ObservationRegistrar observations) {
        this.observations = observations;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof RestTemplate template) {
            template.setObservationRegistry(observations.join(template.getObservationRegistry()));
        } else if (bean instanceof RestClient || bean instanceof RestClient.Builder) {
            // Neither has a getter. One without the field is not Spring's, but a mock or a wrapper.
            DirectFieldAccessor fields = new DirectFieldAccessor(bean);
            if (fields.isReadableProperty(REGISTRY)
                    && fields.getPropertyValue(REGISTRY) instanceof ObservationRegistry had) {
                ObservationRegistry registry = observations.join(had);
                if (bean instanceof RestClient.Builder builder) {
                    builder.observationRegistry(registry);
                } else if (!registry.equals(had)) {
                    return ((RestClient) bean)
                            .mutate()
                            .observationRegistry(registry)
                            .build();
                }
            }
        }
        return bean;
    }
}
