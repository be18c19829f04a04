package io.catamount.consumer.internal.task;

import io.catamount.common.internal.LogThrottle;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.time.Clock;
import io.catamount.consumer.store.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps background work from ending unnoticed. Work that can be repeated is a {@link Task}, which goes on whatever it throws.
 * Work that cannot runs on one of the {@link #threads}, whose death is reported until the process restarts. Safe for any thread.
 */
public final class TaskSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(TaskSupervisor.class);

    /** An exception that passes within this time is only logged. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Clock clock;
    private final Map<String, String> deaths = new ConcurrentHashMap<>();
    private final List<Supplier<List<String>>> watched = new CopyOnWriteArrayList<>();
    private final Map<Task, Failure> failures = new ConcurrentHashMap<>();

    private record Failure(Throwable cause, long sinceNanos) {}

    public TaskSupervisor(Clock clock) {
        this.clock = clock;
    }

    /** Makes threads as {@link NamedThreads} does. One that ends by throwing is listed in {@link #stopped}. */
    public ThreadFactory threads(String role) {
        ThreadFactory named = new NamedThreads(role);
        return work -> {
            Thread thread = named.newThread(work);
            thread.setUncaughtExceptionHandler((dead, cause) -> {
                deaths.put(role, "The " + role + " thread has stopped: " + cause);
                LOG.error("The {} thread has stopped, and the server must be restarted", role, cause);
            });
            return thread;
        };
    }

    /** Adds to {@link #stopped} what a part knows of its own threads. The supplier must not wait. */
    public void watch(Supplier<List<String>> stoppedThreads) {
        watched.add(stoppedThreads);
    }

    public Task task(String name) {
        return new Task(name);
    }

    /** A sentence for each thread that only a restart brings back. */
    public List<String> stopped() {
        return Stream.concat(deaths.values().stream(), watched.stream().flatMap(part -> part.get().stream()))
                .sorted()
                .toList();
    }

    /** A sentence for each task that keeps failing. The store reports its own failures. */
    public List<String> failing() {
        return failures.entrySet().stream()
                .filter(entry -> isProblem(entry.getValue()))
                .map(entry -> "The " + entry.getKey().name + " task fails, and is being tried again: "
                        + entry.getValue().cause)
                .sorted()
                .toList();
    }

    private boolean isProblem(Failure failure) {
        return failure.cause instanceof Error
                || (!(failure.cause instanceof StoreException)
                        && clock.nanos() - failure.sinceNanos >= PATIENCE.toNanos());
    }

    /** One turn of a task. */
    public interface Turn {
        void run() throws Exception;
    }

    /** Repeated work, which is {@link #failing} from a turn that throws until one that does not. */
    public final class Task implements AutoCloseable {
        private final String name;
        private final LogThrottle logThrottle = new LogThrottle(clock);

        private Task(String name) {
            this.name = name;
        }

        /** False if the turn threw. An interrupt stays set on the thread, for the caller's loop to see. */
        public boolean attempt(Turn turn) {
            try {
                turn.run();
                failures.remove(this);
                return true;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (Throwable e) {
                try {
                    note(e);
                } catch (OutOfMemoryError stillFull) {
                    // In a host's JVM memory may come back, and the next turn must be there for it.
                }
            }
            return false;
        }

        private void note(Throwable cause) {
            failures.merge(
                    this, new Failure(cause, clock.nanos()), (first, latest) -> new Failure(cause, first.sinceNanos));
            if (logThrottle.allows()) {
                LOG.error(
                        "The {} task failed, and will be tried again: {}",
                        name,
                        cause instanceof StoreException ? cause.getMessage() : cause.toString(),
                        cause instanceof Error ? cause : null);
            }
        }

        /** Call when no turn will follow. */
        @Override
        public void close() {
            failures.remove(this);
        }
    }
}
