package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import java.util.function.Supplier;
import org.springframework.scheduling.support.ScheduledTaskObservationContext;

/** Makes a trace of each run of a {@code @Scheduled} method. */
final class ScheduledTaskObserver implements ObservationHandler<ScheduledTaskObservationContext> {
    private final Supplier<Catamount> cat;

    ScheduledTaskObserver(Supplier<Catamount> cat) {
        this.cat = cat;
    }

    @Override
    public boolean supportsContext(Observation.Context context) {
        return context instanceof ScheduledTaskObservationContext;
    }

    @Override
    public void onStart(ScheduledTaskObservationContext run) {
        run.put(this, cat.get().entry("Task", MethodCalls.name(run.getTargetClass(), run.getMethod()), null));
    }

    @Override
    public void onStop(ScheduledTaskObservationContext run) {
        Transaction task = run.get(this);
        if (task != null) {
            MethodCalls.end(task, run.getError());
        }
    }
}
