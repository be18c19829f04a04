package io.catamount.analyzers.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.alibaba.csp.sentinel.EntryType;
import com.alibaba.csp.sentinel.slotchain.StringResourceWrapper;
import com.alibaba.csp.sentinel.util.TimeUtil;
import io.catamount.common.time.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.MockedStatic;
import org.mockito.Mockito;

/** The same calls on the same clock, to our nodes and to sentinel-core's. Each allowance is a documented difference. */
class NodesAgreeWithSentinelTest {
    private static final Resource PAY = new Resource("URL", "/pay");
    private static final StringResourceWrapper THEIR_PAY = new StringResourceWrapper("/pay", EntryType.IN);

    private final ManualClock clock = new ManualClock(1_800_000_000_123L);
    private final Windows windows = Windows.of(clock);
    private MockedStatic<TimeUtil> theirClock;
    private int borrowed;

    @BeforeEach
    void shareTheClock() {
        theirClock = Mockito.mockStatic(
                TimeUtil.class, Mockito.withSettings().stubOnly().defaultAnswer(call -> clock.millis()));
    }

    @AfterEach
    void releaseTheClock() {
        theirClock.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aStatisticNodeAgreesOnEveryMethod(long seed) {
        Random random = new Random(seed);
        Pair node = new Pair(new StatisticNode(windows), new com.alibaba.csp.sentinel.node.StatisticNode());
        for (int step = 0; step < 600; step++) {
            passTime(random, List.of(node));
            node.write(random);
            if (random.nextInt(3) == 0) {
                node.borrow(random);
            }
            if (random.nextInt(40) == 0) {
                node.ours.reset();
                node.theirs.reset();
            }
            node.compareAll();
        }
        assertThat(borrowed).isGreaterThan(10);
    }

    @Test
    void aCallTreeAgreesAtEveryNode() {
        Random random = new Random(7);
        ClusterNode cluster = new ClusterNode(PAY, windows);
        var theirCluster = new com.alibaba.csp.sentinel.node.ClusterNode("/pay");
        EntranceNode entrance = new EntranceNode(PAY, windows);
        var theirEntrance = new com.alibaba.csp.sentinel.node.EntranceNode(THEIR_PAY, null);
        List<Pair> written = new ArrayList<>();
        for (String origin : List.of("web", "batch")) {
            DefaultNode child = new DefaultNode(PAY, cluster, windows);
            var theirChild = new com.alibaba.csp.sentinel.node.DefaultNode(THEIR_PAY, theirCluster);
            entrance.addChild(child);
            theirEntrance.addChild(theirChild);
            written.add(new Pair(child, theirChild));
            written.add(new Pair(cluster.getOrCreateOriginNode(origin), theirCluster.getOrCreateOriginNode(origin)));
        }
        Pair whole = new Pair(cluster, theirCluster);
        for (int step = 0; step < 400; step++) {
            passTime(random, List.of());
            Pair node = written.get(random.nextInt(written.size()));
            node.write(random);
            node.compareAll();
            whole.compareAll();
            new Pair(entrance, theirEntrance).compareWhatAnEntranceSums();
        }
    }

    @Test
    void ourNodeHasEveryMethodOfSentinels() {
        assertThat(Stream.of(Node.class.getMethods()).map(method -> method.getName()))
                .containsAll(Stream.of(com.alibaba.csp.sentinel.node.Node.class.getMethods())
                        .map(method -> method.getName())
                        .toList());
    }

    private void passTime(Random random, List<Pair> borrowers) {
        long toNextBucket = 500 - clock.millis() % 500;
        long millis = switch (random.nextInt(40)) {
            case 0 -> random.nextInt(70_000);
            case 1, 2 -> random.nextInt(3_000);
            case 3, 4 -> toNextBucket;
            case 5, 6 -> toNextBucket - 1;
            default -> random.nextInt(150);
        };
        if (millis > toNextBucket) {
            // Sentinel takes up a booking only if the node is used during that bucket, as the woken caller would use
            // it.
            clock.advance(Duration.ofMillis(toNextBucket));
            borrowers.forEach(node -> node.theirs.passQps());
            millis -= toNextBucket;
        }
        clock.advance(Duration.ofMillis(millis));
    }

    private final class Pair {
        final Node ours;
        final com.alibaba.csp.sentinel.node.Node theirs;
        long cursor;

        Pair(Node ours, com.alibaba.csp.sentinel.node.Node theirs) {
            this.ours = ours;
            this.theirs = theirs;
        }

        void write(Random random) {
            int count = 1 + random.nextInt(4);
            switch (random.nextInt(7)) {
                case 0, 1 -> {
                    ours.addPassRequest(count);
                    theirs.addPassRequest(count);
                    ours.increaseThreadNum();
                    theirs.increaseThreadNum();
                }
                case 2, 3 -> {
                    long millis = random.nextInt(6_000);
                    ours.addRtAndSuccess(millis, count);
                    theirs.addRtAndSuccess(millis, count);
                    ours.decreaseThreadNum();
                    theirs.decreaseThreadNum();
                }
                case 4 -> {
                    ours.increaseBlockQps(count);
                    theirs.increaseBlockQps(count);
                }
                case 5 -> {
                    ours.increaseExceptionQps(count);
                    theirs.increaseExceptionQps(count);
                }
                default -> {}
            }
        }

        void borrow(Random random) {
            int count = 1 + random.nextInt(3);
            double threshold = random.nextInt(30) / 2.0;
            long wait = ours.tryOccupyNext(clock.millis(), count, threshold);
            assertThat(wait).isEqualTo(theirs.tryOccupyNext(clock.millis(), count, threshold));
            if (wait < Node.OCCUPY_TIMEOUT_MILLIS) {
                borrowed++;
                ours.addWaitingRequest(clock.millis() + wait, count);
                theirs.addWaitingRequest(clock.millis() + wait, count);
                ours.addOccupiedPass(count);
                theirs.addOccupiedPass(count);
            }
        }

        void compareWhatAnEntranceSums() {
            assertThat(ours.totalRequest()).isEqualTo(theirs.totalRequest());
            assertThat(ours.totalPass()).isEqualTo(theirs.totalPass());
            assertThat(ours.blockRequest()).isEqualTo(theirs.blockRequest());
            assertThat(ours.passQps()).isEqualTo(theirs.passQps());
            assertThat(ours.blockQps()).isEqualTo(theirs.blockQps());
            assertThat(ours.totalQps()).isEqualTo(theirs.totalQps());
            assertThat(ours.successQps()).isEqualTo(theirs.successQps());
            assertThat(ours.curThreadNum()).isEqualTo(theirs.curThreadNum());
        }

        void compareAll() {
            compareWhatAnEntranceSums();
            assertThat(ours.totalSuccess()).isEqualTo(theirs.totalSuccess());
            assertThat(ours.totalException()).isEqualTo(theirs.totalException());
            assertThat(ours.exceptionQps()).isEqualTo(theirs.exceptionQps());
            assertThat(ours.avgRt()).isCloseTo(theirs.avgRt(), within(1e-9));
            assertThat(ours.previousPassQps()).isEqualTo(theirs.previousPassQps());
            assertThat(ours.previousBlockQps()).isEqualTo(theirs.previousBlockQps());
            assertThat(ours.waiting()).isEqualTo(theirs.waiting());

            // Sentinel invents figures for an idle node, and keeps the least duration between 1 and 5,000 ms.
            boolean idle = ours.successQps() == 0;
            assertThat(idle ? 2 : ours.maxSuccessQps()).isEqualTo(theirs.maxSuccessQps());
            assertThat(idle ? 5_000 : Math.max(1, Math.min(5_000, ours.minRt())))
                    .isEqualTo(theirs.minRt());
            // Sentinel never records what this reads.
            assertThat(theirs.occupiedPassQps()).isZero();

            // Sentinel keeps the cursor in the node.
            Node.Page page = ours.metricsSince(cursor);
            cursor = page.nextMillis();
            assertSame(page.seconds(), theirs.metrics().values().stream());
            assertSame(
                    ours.rawMetricsInMin(start -> start % 3_000 != 0),
                    theirs.rawMetricsInMin(start -> start % 3_000 != 0).stream());
        }

        /** Sentinel cuts the mean to whole milliseconds, and lists an empty second if the node was read during it. */
        private void assertSame(
                List<MetricNode> seconds, Stream<com.alibaba.csp.sentinel.node.metric.MetricNode> expected) {
            assertThat(seconds.stream()
                            .map(second -> List.of(
                                    second.startMillis(),
                                    second.pass(),
                                    second.block(),
                                    second.success(),
                                    second.exception(),
                                    second.occupiedPass(),
                                    second.rtMicros() / 1_000 / Math.max(1, second.success())))
                            .toList())
                    .isEqualTo(expected.sorted((a, b) -> Long.compare(a.getTimestamp(), b.getTimestamp()))
                            .map(second -> List.of(
                                    second.getTimestamp(),
                                    second.getPassQps(),
                                    second.getBlockQps(),
                                    second.getSuccessQps(),
                                    second.getExceptionQps(),
                                    second.getOccupiedPassQps(),
                                    second.getRt()))
                            .filter(figures -> figures.stream().skip(1).anyMatch(figure -> figure != 0))
                            .toList());
        }
    }
}
