package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;

/** Adds a registry of meters where Spring Boot manages them. Elsewhere a second one would make their injection ambiguous. */
@AutoConfiguration(
        after = CatAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.actuate.autoconfigure.metrics.MetricsAutoConfiguration",
            "org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration"
        },
        beforeName = {
            "org.springframework.boot.actuate.autoconfigure.metrics.export.simple.SimpleMetricsExportAutoConfiguration",
            "org.springframework.boot.actuate.autoconfigure.metrics.CompositeMeterRegistryAutoConfiguration",
            "org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration",
            "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration"
        })
@ConditionalOnProperty(
        name = {"cat.enabled", "cat.meters"},
        matchIfMissing = true)
@ConditionalOnBean(name = "meterRegistryPostProcessor")
public final class MetersAutoConfiguration {
    @Bean
    MeterForwarder catMeterRegistry(Catamount cat) {
        return new MeterForwarder(cat);
    }
}
