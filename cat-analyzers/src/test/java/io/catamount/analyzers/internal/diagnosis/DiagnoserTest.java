package io.catamount.analyzers.internal.diagnosis;

import static io.catamount.analyzers.TestEngine.HOUR;
import static io.catamount.analyzers.TestEngine.MINUTE;
import static io.catamount.analyzers.TestEngine.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.TestEngine;
import io.catamount.analyzers.internal.diagnosis.SimulatedFleet.Fault;
import io.catamount.analyzers.internal.diagnosis.SimulatedFleet.Kind;
import io.catamount.common.block.BlockBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each run has a fleet of its own. {@code -Dseeds=20} makes twenty times as many, as the long run does. */
@Tag("slow")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class DiagnoserTest {
    private static final int SEEDS = Integer.getInteger("seeds", Boolean.getBoolean("catamount.long") ? 20 : 1);
    private static final long CHANGE = NOW - 16 * MINUTE;
    private static final long HEAP = 512 << 20;

    @TempDir
    static Path data;

    private static TestEngine engine;
    private static int runs;

    private record Run(List<Fault> faults, Diagnosis diagnosis) {
        /** A fault can hide another behind it, so with two either may be first. */
        boolean isRight() {
            return !diagnosis.causes().isEmpty()
                    && faults.stream()
                            .anyMatch(fault ->
                                    SimulatedFleet.nameOf(fault.service()).equals(first().domain()));
        }

        Cause first() {
            return diagnosis.causes().get(0);
        }

        @Override
        public String toString() {
            return faults + ": "
                    + diagnosis.causes().stream()
                            .map(cause -> cause.domain() + " " + cause.share() + " " + cause.summary())
                            .toList();
        }
    }

    @AfterAll
    static void stop() throws IOException {
        engine.close();
    }

    @Test
    void theFaultyServiceComesFirstWithAnyFault() {
        assertRightIn95OfAHundred(
                "one fault",
                IntStream.range(0, Kind.values().length * SEEDS)
                        .mapToObj(seed -> run(seed, HEAP, Kind.values()[seed % Kind.values().length])));
    }

    @Test
    void oneOfThemComesFirstWithTwoFaults() {
        assertRightIn95OfAHundred(
                "two faults",
                IntStream.range(0, SEEDS == 1 ? 4 : Kind.values().length * SEEDS)
                        .mapToObj(seed -> {
                            int count = Kind.values().length;
                            return run(
                                    10_000 + seed,
                                    HEAP,
                                    Kind.values()[seed % count],
                                    Kind.values()[(seed + new SplittableRandom(seed).nextInt(1, count)) % count]);
                        }));
    }

    private static void assertRightIn95OfAHundred(String what, Stream<Run> runs) {
        Map<Boolean, List<String>> byOutcome = runs.collect(
                Collectors.partitioningBy(Run::isRight, Collectors.mapping(Run::toString, Collectors.toList())));
        int all = byOutcome.get(true).size() + byOutcome.get(false).size();
        System.out.printf(
                "With %s, right in %d of %d. %s%n", what, byOutcome.get(true).size(), all, byOutcome.get(false));
        assertThat(byOutcome.get(false)).hasSizeLessThanOrEqualTo(all / 20);
    }

    @Test
    void aHealthyFleetHasNoCause() {
        int all = 15 * SEEDS;
        List<String> alarms = IntStream.range(0, all)
                .mapToObj(seed -> run(20_000 + seed, HEAP))
                .filter(run -> run.diagnosis.verdict() != Diagnosis.Verdict.NOTHING_WORSE)
                .map(Run::toString)
                .toList();

        System.out.printf("In health, a cause in %d of %d. %s%n", alarms.size(), all, alarms);
        assertThat(alarms).hasSizeLessThanOrEqualTo((all - 1) / 100);
    }

    @ParameterizedTest
    @CsvSource({
        "BAD_VERSION,SLOWER,service.version,2.0",
        "BAD_TENANT,FAILURES,tenant.id,tenant-3",
        "SLOW_POD,SLOWER,host,service-[0-9]+-2-[0-9]+"
    })
    void aCauseSaysWhatIsParticularAndHasABadTraceBesideAGoodOne(
            Kind kind, Evidence.Kind evidence, String key, String value) throws IOException {
        Run run = run(30_001, HEAP, kind);

        assertThat(run.isRight()).as(run::toString).isTrue();
        assertThat(run.first().evidence().get(0).kind()).isEqualTo(evidence);
        assertThat(run.first().particulars().get(0).key()).isEqualTo(key);
        assertThat(run.first().particulars().get(0).value()).matches(value);
        assertThat(run.first().summary()).containsPattern(value);
        assertThat(run.first().goodTraceId()).isNotEqualTo(run.first().badTraceId());
        assertThat(engine.trace(run.first().badTraceId())).isPresent();
        assertThat(engine.trace(run.first().goodTraceId())).isPresent();
    }

    @ParameterizedTest
    @CsvSource({
        "UNAUTHORIZED,FAILURES,fails with 401",
        "QUEUE_BACKLOG,QUEUE_WAIT,wait in orders",
        "TRAFFIC_STOPS,TRAFFIC_STOPPED,have stopped: 0 a second",
        "SLOW_NETWORK,SLOWER_ON_THE_WAY,on the way",
        "SERVICE_DOWN,FAILURES,fails with IOException",
        "TIMEOUTS,SLOWER,is slower",
        "CALLS_MULTIPLY,CALLS_MULTIPLIED,calls SQL select"
    })
    void oneFaultIsOneCauseWhateverFollowsFromIt(Kind kind, Evidence.Kind evidence, String words) {
        Run run = run(30_002, HEAP, kind);

        assertThat(run.isRight()).as(run::toString).isTrue();
        assertThat(run.diagnosis.causes()).as(run::toString).hasSize(1);
        assertThat(run.first().evidence().get(0).kind()).isEqualTo(evidence);
        assertThat(run.first().summary()).contains(words);
    }

    @Test
    void aSampleThatMustLeaveTracesOutStillFindsTheFaultAndNothingElse() {
        Run faulty = run(30_003, 24 << 20, Kind.FAILING_SERVICE);

        assertThat(faulty.diagnosis.earlier().requestsRead())
                .isBetween(500L, faulty.diagnosis.earlier().requests() / 2);
        assertThat(faulty.isRight()).as(faulty::toString).isTrue();
        assertThat(faulty.diagnosis.causes()).as(faulty::toString).hasSize(1);
        assertThat(run(30_003, 24 << 20).diagnosis.causes()).isEmpty();
    }

    private static Run run(long seed, long heapBytes, Kind... kinds) {
        String environment = "run-" + runs;
        SimulatedFleet fleet = new SimulatedFleet(seed, environment, 8 + (int) (seed % 7), CHANGE);
        List<Fault> faults = new ArrayList<>();
        Stream.of(kinds).forEach(kind -> faults.add(fleet.fault(kind, faults)));
        try {
            // A scan reads the blocks of every environment, so the log is kept short.
            if (runs++ % 4 == 0) {
                if (engine != null) {
                    engine.close();
                }
                engine = new TestEngine(Files.createDirectories(data.resolve(environment)), NOW);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        BlockBuilder block = new BlockBuilder();
        fleet.play(40, faults, tree -> {
            if (block.add(tree).isFull()) {
                engine.deliver(block);
            }
        });
        engine.deliver(block);
        return new Run(
                faults,
                engine.diagnoser(heapBytes)
                        .diagnose(
                                new ComparedRanges(environment, CHANGE - HOUR, CHANGE, CHANGE, CHANGE + 15 * MINUTE)));
    }
}
