package io.catamount.consumer.internal.scan;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.log.TraceLog;
import io.catamount.consumer.names.NameRules;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;

/** Scans the logs of this server. Safe for any thread. */
public final class LocalScanner implements LogScanner {
    private static final int MAX_THREADS = 8;

    private final List<TraceLog> logs;
    private final LongFunction<NameRules> rules;
    private final BooleanSupplier intakeHasRoom;
    private final int threads;
    private final Clock clock;

    /** The rules are those for trees received at a given time. A scan slows down while intake has no room. */
    public LocalScanner(
            Collection<? extends TraceLog> logs,
            LongFunction<NameRules> rules,
            BooleanSupplier intakeHasRoom,
            int cores,
            Clock clock) {
        this.logs = List.copyOf(logs);
        this.rules = rules;
        this.intakeHasRoom = intakeHasRoom;
        this.threads = Math.min(cores, MAX_THREADS);
        this.clock = clock;
    }

    @Override
    public <Q, A> ScanResult<A> run(ScanJob<Q, A> job, Q question, ScanBudget budget) {
        long startNanos = clock.nanos();
        BooleanSupplier isSpent = () -> budget.cancelled().getAsBoolean()
                || TimeUnit.NANOSECONDS.toMillis(clock.nanos() - startNanos) >= budget.millis();
        try (BlockScan scan = new BlockScan(logs, rules, threads, intakeHasRoom, isSpent)) {
            A answer = job.task().apply(question, scan);
            // Asked last, as a segment may expire during the scan.
            long expiredBefore = logs.stream()
                    .flatMapToLong(log -> log.expiredBeforeMillis().stream())
                    .max()
                    .orElse(0);
            return new ScanResult<>(List.of(answer), scan.isFinished(), expiredBefore, scan.caveats());
        }
    }
}
