package io.catamount.analyzers.internal.deploys;

import static io.catamount.analyzers.TestEngine.HOUR;
import static io.catamount.analyzers.TestEngine.MINUTE;
import static io.catamount.analyzers.TestEngine.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.TestEngine;
import io.catamount.analyzers.internal.deploys.RolloutVerdict.Outcome;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.SpanDetail;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutJudgeTest {
    private static final ServiceKey SHOP = ServiceKey.parse("shop");
    private static final long START = NOW - 40 * MINUTE;

    private final SplittableRandom random = new SplittableRandom(1);
    private TestEngine engine;
    private String name = "/pay";
    private int httpStatus = 200;

    @BeforeEach
    void start(@TempDir Path data) throws IOException {
        engine = new TestEngine(data, NOW);
        run("1", -90, 0, 1, 0, "");
    }

    @AfterEach
    void stop() throws IOException {
        engine.close();
    }

    @Test
    void aNewVersionIsNoticedAndSoIsARollbackButNotTheFirst() {
        run("2", 0, 35, 1, 0, "");
        run("1", 35, 40, 1, 0, "");

        assertThat(new RolloutFinder(engine.reports()).in(SHOP, NOW - 5 * HOUR, NOW))
                .containsExactly(new Rollout(SHOP, START + 35 * MINUTE, "1", "2"), new Rollout(SHOP, START, "2", "1"));
    }

    @ParameterizedTest
    @CsvSource({"3,0,'',latency", "1,0.2,'',failures", "1,0,Boom,newException"})
    void aCanaryIsBadByItsTimeItsFailuresOrANewException(
            double slowdown, double failing, String exception, String kind) {
        run("1", 0, 10, 1, 0, "");
        run("2", 0, 10, slowdown, failing, exception);

        RolloutVerdict verdict = judgeAfter(10);

        assertThat(verdict.verdict()).isEqualTo(Outcome.BAD);
        assertThat(verdict.sideBySide()).isTrue();
        assertThat(verdict.regressions())
                .extracting(RolloutVerdict.Regression::kind)
                .containsExactly(kind);
        assertThat(verdict.summary()).startsWith("Version 2 of shop is worse than 1.");
    }

    @Test
    void troubleThatBothVersionsHaveIsNotTheCanarys() {
        run("1", 0, 10, 5, 0.2, "Boom");
        run("2", 0, 10, 5, 0.2, "Boom");

        assertThat(judgeAfter(10).verdict()).isEqualTo(Outcome.GOOD);
    }

    @Test
    void aSlowStartIsNotHeldAgainstItAndAVerdictWaitsForEnoughMinutes() {
        run("1", 0, 10, 1, 0, "");
        run("2", 0, 2, 10, 0, "");
        run("2", 2, 10, 1, 0, "");

        assertThat(Stream.of(0, 2, 4, 5).map(minutes -> judgeAfter(minutes).verdict()))
                .containsExactly(Outcome.PENDING, Outcome.PENDING, Outcome.PENDING, Outcome.GOOD);
    }

    @Test
    void onceTheOldVersionIsGoneItsLastMinutesStandForIt() {
        run("1", 0, 1, 1, 0, "");
        run("2", 0, 10, 3, 0, "");

        RolloutVerdict verdict = judgeAfter(10);

        assertThat(verdict.verdict()).isEqualTo(Outcome.BAD);
        assertThat(verdict.sideBySide()).isFalse();
        assertThat(verdict.earlier().range().toMillis()).isEqualTo(START);
    }

    @Test
    void aChangeWithoutAVersionIsHeldAgainstTheTimeBeforeIt() {
        run("1", 0, 10, 1, 0.3, "");

        assertThat(new RolloutJudge(engine.reports())
                        .judge(new Rollout(SHOP, START, "", ""), START + 10 * MINUTE)
                        .summary())
                .startsWith("The change to shop is worse than what ran before. URL /pay fails more");
    }

    @Test
    void aCanaryThatTurnsEveryCallerAwayIsBad() {
        run("1", 0, 10, 1, 0, "");
        httpStatus = 401;
        run("2", 0, 10, 1, 0, "");

        assertThat(judgeAfter(10).summary()).contains("URL /pay fails more: 100% failing");
    }

    @Test
    void aVersionThatDiedOrAnsweredOnlyProbesIsNotGood() {
        run("1", 0, 20, 1, 0, "");
        run("2", 0, 7, 1, 0, "");
        name = "/healthz";
        run("2", 7, 20, 1, 0, "");

        assertThat(Stream.of(7, 20).map(minutes -> judgeAfter(minutes).verdict()))
                .containsExactly(Outcome.GOOD, Outcome.PENDING);
    }

    @Test
    void aHotfixThatIsAsSlowAsTheBadVersionIsHeldAgainstTheOneThatStillRuns() {
        run("1", 0, 20, 1, 0, "");
        run("2", 0, 10, 4, 0, "");
        run("3", 10, 20, 4, 0, "");

        assertThat(new RolloutJudge(engine.reports())
                        .judge(new Rollout(SHOP, START + 10 * MINUTE, "3", "2"), START + 20 * MINUTE)
                        .summary())
                .startsWith("Version 3 of shop is worse than 1.");
    }

    @Test
    void anAnnouncedRollbackIsHeldAgainstWhatItReplaces() {
        run("2", 0, 10, 4, 0, "");
        run("1", 10, 20, 1, 0, "");

        assertThat(new RolloutJudge(engine.reports())
                        .judge(new Rollout(SHOP, START + 10 * MINUTE, "1", ""), START + 20 * MINUTE)
                        .summary())
                .startsWith("Version 1 of shop is no worse than 2");
    }

    @Test
    void troubleLongAfterAWholeRolloutIsNotHeldAgainstIt() {
        run("2", 0, 12, 1, 0, "");
        run("2", 12, 25, 5, 0, "");

        assertThat(judgeAfter(25).verdict()).isEqualTo(Outcome.GOOD);
    }

    private RolloutVerdict judgeAfter(int minutes) {
        return new RolloutJudge(engine.reports()).judge(new Rollout(SHOP, START, "2", "1"), START + minutes * MINUTE);
    }

    /** Forty requests in each of these minutes from the start of the rollout. */
    private void run(String version, int fromMinute, int toMinute, double slowdown, double failing, String exception) {
        BlockBuilder block = new BlockBuilder();
        for (long millis = START + fromMinute * MINUTE; millis < START + toMinute * MINUTE; millis += 1_500) {
            Span.Builder request = Span.builder(SpanKind.TRANSACTION, "URL", name, millis)
                    .detail(SpanDetail.newBuilder().setHttpStatus(httpStatus).build())
                    .durationMicros((long) (20_000 * slowdown * Math.exp(0.5 * random.nextGaussian())))
                    .status(random.nextDouble() < failing + 0.005 ? "500" : "0");
            if (!exception.isEmpty() && random.nextInt(10) == 0) {
                request.child(Span.builder(SpanKind.EVENT, "Error", exception, millis)
                        .status("ERROR")
                        .build());
            }
            block.add(MessageTree.builder(new Origin("shop", "pod-of-" + version, ""), request.build())
                    .id(version + "-" + millis)
                    .resource(Map.of("service.version", version))
                    .build());
        }
        engine.deliver(block);
    }
}
