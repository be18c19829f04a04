package io.catamount.benchmarks;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What a limit admits from 32 threads that never pause, on the real clock. A thread can be held up between its decision and
 * its look at the clock, so each call is known only to lie between two readings, and counts in a second that holds both.
 */
record SaturationResult(long mostInAnySecond, long fewestInAWholeSecond, long mostInAWholeSecond) {
    static final int LIMIT = 1_000;
    private static final int THREADS = 32;
    private static final long SECOND = 1_000_000_000;

    private record Admitted(long before, long after) {}

    static SaturationResult of(GuardedResource guard, int seconds) throws InterruptedException {
        Queue<Admitted> admitted = new ConcurrentLinkedQueue<>();
        long origin = System.nanoTime();
        long end = origin + (seconds + 3) * SECOND;
        List<Thread> threads = Stream.generate(() -> new Thread(() -> {
                    for (long before = System.nanoTime(); before - end < 0; before = System.nanoTime()) {
                        if (guard.call()) {
                            admitted.add(new Admitted(before - origin, System.nanoTime() - origin));
                        }
                    }
                }))
                .limit(THREADS)
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        List<Admitted> all = List.copyOf(admitted);
        // Both libraries admit a second's calls in one burst. Whole seconds are counted from between two of those.
        long start = all.get(all.size() / 2 / LIMIT * LIMIT + LIMIT / 2).before % SECOND + 3 * SECOND / 2;
        LongSummaryStatistics whole = LongStream.range(0, seconds)
                .map(second -> countIn(all, start + second * SECOND))
                .summaryStatistics();
        return new SaturationResult(
                all.stream().mapToLong(call -> countIn(all, call.before)).max().orElseThrow(),
                whole.getMin(),
                whole.getMax());
    }

    private static long countIn(List<Admitted> all, long start) {
        return all.stream()
                .filter(call -> call.before >= start && call.after < start + SECOND)
                .count();
    }
}
