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

/** Registers the observers with the application's registries, and supplies a registry where there is none. */
final class ObservationRegistrar implements BeanPostProcessor, SchedulingConfigurer {
    private static final boolean HAS_WEB = ClassUtils.isPresent(
            "org.springframework.web.client.RestClient", ObservationRegistrar.class.getClassLoader());

    private final Supplier<Catamount> cat;
    private final Set<ObservationRegistry> joined = Collections.newSetFromMap(new WeakHashMap<>());
    private final ObservationRegistry own = ObservationRegistry.create();

    ObservationRegistrar(Supplier<Catamount> cat) {
        this.cat = cat;
        own.observationConfig().observationPredicate((name, context) -> !ObservationRecorder.isLeftOut(name));
    }

    /** Returns the given registry with the observers added, or the fallback registry in place of a no-op one. */
    synchronized ObservationRegistry join(@Nullable ObservationRegistry given) {
        ObservationRegistry registry = given == null || given.equals(ObservationRegistry.NOOP) ? own : given;
        if (joined.add(registry)) {
            registry.observationConfig().observationHandler(new ScheduledTaskObserver(cat));
            registry.observationConfig().observationHandler(new ObservationRecorder(cat));
            if (HAS_WEB) {
                registry.observationConfig().observationHandler(new RestCallObserver(cat));
            }
        }
        return registry;
    }

    /** Before Spring Boot adds its own observers, so that none of them has started a call that ours then refuses. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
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
