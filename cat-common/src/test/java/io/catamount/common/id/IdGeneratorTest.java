package io.catamount.common.id;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.common.time.ManualClock;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdGeneratorTest {
    private static final long EPOCH = Instant.parse("2020-05-02T16:00:00Z").toEpochMilli();

    private final ManualClock clock = new ManualClock(EPOCH + 1_000_000);
    private final AtomicLong saved = new AtomicLong();

    @Test
    void anIdIsNodeThenTimeThenSequence() {
        long id = start(IdGenerator.MAX_NODE).next();

        assertThat(id >>> 53).isEqualTo(1023);
        assertThat((id >>> 12) & ((1L << 41) - 1)).isEqualTo(1_000_000);
        assertThat(id & 0xFFF).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100_000, 20_000_000})
    void idsKeepRisingThroughARestartWithTheClockSetBack(int idsPerRun) {
        long last = 0;
        for (int run = 0; run < 2; run++) {
            IdGenerator ids = start(5);
            for (int i = 0; i < idsPerRun; i++) {
                long id = ids.next();
                if (id <= last) {
                    throw new AssertionError(id + " came after " + last + " in run " + run);
                }
                last = id;
            }
            clock.set(clock.millis() - 10_000);
        }
    }

    @Test
    void threadsNeverGetTheSameId() throws Exception {
        IdGenerator ids = start(0);
        Callable<long[]> work =
                () -> LongStream.generate(ids::next).limit(100_000).toArray();
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            Set<Long> seen = new HashSet<>();
            for (Future<long[]> made : threads.invokeAll(Collections.nCopies(4, work))) {
                LongStream.of(made.get()).forEach(seen::add);
            }
            assertThat(seen.size()).isEqualTo(400_000);
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void givesNoIdUntilItsRangeIsSaved() {
        AtomicInteger attempts = new AtomicInteger();
        IdGenerator ids = new IdGenerator(0, clock, 0, mark -> {
            if (attempts.incrementAndGet() == 1) {
                throw new IllegalStateException("disk full");
            }
            saved.set(mark);
        });

        assertThatThrownBy(ids::next).hasMessage("disk full");
        assertThat(ids.next()).isLessThanOrEqualTo(saved.get());
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1024})
    void refusesANodeThatDoesNotFit(int node) {
        assertThatThrownBy(() -> start(node))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageEndingWith("not " + node);
    }

    private IdGenerator start(int node) {
        return new IdGenerator(node, clock, saved.get(), saved::set);
    }
}
