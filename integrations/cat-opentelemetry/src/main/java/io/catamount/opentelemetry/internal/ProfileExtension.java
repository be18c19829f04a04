package io.catamount.opentelemetry.internal;

import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizer;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizerProvider;
import java.time.Duration;
import java.util.Collections;
import java.util.logging.Logger;

/** What the agent finds as a service. */
public final class ProfileExtension implements AutoConfigurationCustomizerProvider {
    @Override
    public void customize(AutoConfigurationCustomizer agent) {
        agent.addPropertiesCustomizer(settings -> {
            if (settings.getList("otel.logs.exporter").contains("none")) {
                Logger.getLogger(ProfileExtension.class.getName())
                        .warning(
                                "Catamount's profiles travel as logs, so there are none while otel.logs.exporter is none.");
            } else {
                long slowNanos = settings.getDuration("otel.catamount.slow", Duration.ofSeconds(1))
                        .toNanos();
                ContextStorage.addWrapper(storage -> new WatchedContextStorage(storage, slowNanos));
            }
            return Collections.emptyMap();
        });
    }
}
