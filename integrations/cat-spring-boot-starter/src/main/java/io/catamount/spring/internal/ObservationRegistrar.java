package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.micrometer.observation.ObservationRegistry;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.util.ClassUtils;

/**
 * Listens to Spring's observations of scheduled tasks and blocking HTTP calls. It joins the application's registries,
 * and lends one of its own to what has none. That one is no bean, as a bean would switch on every other observation too.
 */
final class ObservationRegistrar implements BeanPostProcessor, SchedulingConfigurer {
    private static final boolean HAS_WEB = ClassUtils.isPresent(
            "org.springframework.web.client.RestClient", ObservationRegistrar.class.getClassLoader());

    private final Supplier<Catamount> cat;
    private final Set<ObservationRegistry> joined = Collections.newSetFromMap(new WeakHashMap<>());
    private final ObservationRegistry own = ObservationRegistry.create();

    ObservationRegistrar(Supplier<Catamount> cat) {
        this.cat = cat;
    }

    /** The registry to use in place of this one, which is itself unless it does nothing. */
    synchronized ObservationRegistry join(@Nullable ObservationRegistry given) {
        ObservationRegistry registry = given == null || given.equals(ObservationRegistry.NOOP) ? own : given;
        if (joined.add(registry)) {
            registry.observationConfig().observationHandler(new ScheduledTaskObserver(cat));
            if (HAS_WEB) {
                registry.observationConfig().observationHandler(new RestCallObserver(cat));
            }
        }
        return registry;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ObservationRegistry registry) {
            join(registry);
        }
        return bean;
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        tasks.setObservationRegistry(join(tasks.getObservationRegistry()));
    }
}
