package io.catamount.demo;

import io.catamount.common.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The shop's clock, task queue and random numbers. One thread runs each task from start to end, and work only moves the
 * clock. The clock is set back for the next task, so tasks overlap as if each had a thread. It never passes the wall clock:
 * the past goes by as fast as it can be computed, and the present at its own pace.
 */
final class Simulation {
    private static final long SEED = 2280;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private record Task(long nanos, Runnable work) {}

    final Random random = new Random(SEED);

    /** The host whose code is running. */
    @Nullable
    DemoHost running;

    private final Clock wall;
    private final Queue<Task> agenda = new PriorityQueue<>(Comparator.comparingLong(Task::nanos));
    private final long originNanos;
    private long nanos;
    private long knownWallNanos;

    /** All that happens is timed from the origin, so it is the same whenever that is. */
    Simulation(Clock wall, long originMillis, Duration history) {
        this.wall = wall;
        this.originNanos = originMillis * NANOS_PER_MILLI;
        this.nanos = originNanos - history.toNanos();
    }

    long epochNanos() {
        return nanos;
    }

    /** Safe for any thread. */
    long wallNanos() {
        return wall.millis() * NANOS_PER_MILLI;
    }

    /** Negative before the origin. */
    Duration sinceOrigin() {
        return Duration.ofNanos(nanos - originNanos);
    }

    void after(Duration delay, Runnable work) {
        agenda.add(new Task(nanos + delay.toNanos(), work));
    }

    boolean isInThePast() {
        return agenda.element().nanos < wallNanos();
    }

    void runNextTask() {
        Task task = agenda.remove();
        moveTo(task.nanos);
        task.work.run();
    }

    /** Takes about so long: log-normally, and now and then several times longer. */
    void work(double medianMillis) {
        double hiccup = chance(0.008) ? random.nextDouble(2, 6) : 1;
        spend(around(medianMillis, 0.3) * hiccup);
    }

    void spend(double millis) {
        long spent = (long) (millis * NANOS_PER_MILLI);
        if (running != null) {
            running.sample(spent);
        }
        moveTo(nanos + spent);
    }

    double around(double median, double spread) {
        return median * Math.exp(spread * random.nextGaussian());
    }

    <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    /** An interrupted thread waits no more, so that it can finish its task and stop. */
    private void moveTo(long target) {
        nanos = target;
        while (target > knownWallNanos && !Thread.currentThread().isInterrupted()) {
            knownWallNanos = wallNanos();
            if (target > knownWallNanos) {
                LockSupport.parkNanos(target - knownWallNanos);
            }
        }
    }
}
