package io.catamount.analyzers.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.time.Clock;
import io.catamount.common.time.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Where our nodes differ from Sentinel's on purpose. */
class NodeTest {
    private static final long START = 1_800_000_000_000L;
    private static final Resource PAY = new Resource("URL", "/pay");

    private final ManualClock clock = new ManualClock(START);
    private final Windows windows = Windows.of(clock);
    private final ClusterNode cluster = new ClusterNode(PAY, windows);
    private final DefaultNode node = new DefaultNode(PAY, cluster, windows);

    @Test
    void noCountIsLostWhileThreadsRaceAndTheClockStepsBack() {
        race(thread -> {
            for (int i = 1; i <= 100_000; i++) {
                node.addPassRequest(1);
                node.increaseThreadNum();
                node.addRtMicrosAndSuccess(3, 1);
                node.decreaseThreadNum();
                if (thread == 0 && i % 10_000 == 0) {
                    clock.set(clock.millis() - (i % 20_000 == 0 ? 700 : 3_600_000));
                } else if (thread == 0 && i % 1_000 == 0) {
                    pass(300);
                }
            }
        });

        for (Node counted : List.of(node, cluster)) {
            assertThat(counted.totalPass()).isEqualTo(400_000);
            assertThat(counted.totalSuccess()).isEqualTo(400_000);
            assertThat(counted.rawMetricsInMin(start -> true).stream()
                            .mapToLong(MetricNode::rtMicros)
                            .sum())
                    .isEqualTo(1_200_000);
            assertThat(counted.curThreadNum()).isZero();
        }
    }

    @Test
    void aSecondThatWasHandedOutGetsNoMoreWhenTheClockStepsBack() {
        node.addPassRequest(1);
        pass(5_000);
        long cursor = node.metricsSince(0).nextMillis();

        clock.set(START);
        node.addPassRequest(2);
        pass(1_000);

        assertThat(node.metricsSince(cursor).seconds())
                .extracting(MetricNode::pass)
                .containsExactly(2L);
    }

    @Test
    void eachQueryReadsTheClockOnce() {
        AtomicLong reads = new AtomicLong();
        Node counted = new StatisticNode(new Clock() {
            @Override
            public long millis() {
                return START + reads.incrementAndGet();
            }

            @Override
            public long nanos() {
                return 0;
            }
        });
        List<Consumer<Node>> queries =
                List.of(Node::totalRequest, Node::totalQps, Node::avgRt, Node::maxSuccessQps, Node::metrics);

        queries.forEach(query -> query.accept(counted));

        assertThat(reads).hasValue(queries.size());
    }

    @Test
    void steadyTrafficReadsUpToHalfLowInTheWindowAndExactlyInFinishedSeconds() {
        for (int i = 0; i < 2_000; i++) {
            node.addPassRequest(1);
            pass(1);
        }

        assertThat(node.passQps()).isEqualTo(500);
        assertThat(node.previousPassQps()).isEqualTo(1_000);
    }

    @Test
    void anIdleNodeReadsZero() {
        assertThat(List.of(node.minRt(), node.maxSuccessQps(), node.avgRt())).containsOnly(0.0);
    }

    @Test
    void readersDoNotTakeSecondsFromEachOther() {
        node.addPassRequest(1);
        assertThat(node.metrics()).isEmpty();
        pass(1_000);

        Node.Page first = node.metricsSince(0);

        assertThat(first.seconds()).hasSize(1);
        assertThat(node.metricsSince(0)).isEqualTo(first);
        assertThat(node.metrics()).containsOnlyKeys(START);
        assertThat(node.metricsSince(first.nextMillis()).seconds()).isEmpty();
    }

    @Test
    void aLateReaderIsToldHowManySecondsItMissed() {
        long cursor = node.metricsSince(0).nextMillis();

        pass(59_000);
        assertThat(node.metricsSince(cursor).missedSeconds()).isZero();
        pass(11_000);
        assertThat(node.metricsSince(cursor).missedSeconds()).isEqualTo(11);
    }

    @Test
    void durationsKeepTheirMicroseconds() {
        node.addRtMicrosAndSuccess(900, 1);
        node.addRtMicrosAndSuccess(250, 1);
        assertThat(node.minRt()).isEqualTo(0.25);
        assertThat(node.avgRt()).isEqualTo(0.575);
        assertThat(node.debug()).contains("rtMicros=1150");
        pass(1_000);

        assertThat(node.metrics().get(START)).isEqualTo(new MetricNode(START, 0, 0, 2, 0, 1_150, 0, 0));
    }

    @Test
    void anEntranceSumsEveryMeasureAndWeighsDurationsByCompletions() {
        EntranceNode entrance = new EntranceNode(PAY, windows);
        DefaultNode other = new DefaultNode(PAY, null, windows);
        entrance.addChild(node);
        entrance.addChild(other);
        node.addPassRequest(100);
        node.addRtAndSuccess(10, 1);
        node.increaseExceptionQps(1);
        node.addWaitingRequest(START + 500, 2);
        other.addPassRequest(3);
        other.addRtAndSuccess(90, 3);
        other.increaseExceptionQps(2);

        assertThat(entrance.avgRt()).isEqualTo(25);
        assertThat(entrance.minRt()).isEqualTo(10);
        assertThat(entrance.totalSuccess()).isEqualTo(4);
        assertThat(entrance.maxSuccessQps()).isEqualTo(8);
        assertThat(entrance.totalException()).isEqualTo(3);
        assertThat(entrance.exceptionQps()).isEqualTo(3);
        assertThat(entrance.waiting()).isEqualTo(2);
        pass(1_000);
        assertThat(entrance.previousPassQps()).isEqualTo(103);

        entrance.removeChild(node);
        assertThat(entrance.totalPass()).isEqualTo(3);
    }

    @Test
    void originsPastTheCapShareOneCountedNode() {
        race(thread -> {
            for (int i = 0; i < 1_500; i++) {
                cluster.getOrCreateOriginNode("app-" + i).addPassRequest(1);
            }
        });

        assertThat(cluster.getOriginCountMap()).hasSize(ClusterNode.MAX_ORIGINS + 1);
        assertThat(cluster.getOriginCountMap().get("app-999").totalPass()).isEqualTo(4);
        assertThat(cluster.getOriginCountMap().get(ClusterNode.OTHER_ORIGINS).totalPass())
                .isEqualTo(2_000);
    }

    @Test
    void borrowedPassesShowInTheRateAndReachTheClusterNode() {
        node.addWaitingRequest(START + 500, 3);
        node.addOccupiedPass(3);

        for (Node counted : List.of(node, cluster)) {
            assertThat(counted.occupiedPassQps()).isEqualTo(3);
            assertThat(counted.totalPass()).isEqualTo(3);
            assertThat(counted.waiting()).isEqualTo(3);
        }
        // Nobody uses the node during the booked bucket.
        pass(1_000);
        assertThat(cluster.passQps()).isEqualTo(3);
    }

    @Test
    void pastCallsLandInTheirOwnSecondOfEachNodeThatStillKeepsIt() {
        DefaultNode brief = new DefaultNode(PAY, cluster, new Windows(windows.clock(), 1, 10));

        brief.addPast(START - 9_000, START, new PastCalls(2, 1, 0, 40, 15, 40));
        brief.addPast(START - 10_000, START, new PastCalls(5, 0, 0, 50, 10, 50));

        assertThat(brief.metrics().values()).containsExactly(new MetricNode(START - 9_000, 2, 0, 2, 1, 40, 0, 40));
        assertThat(cluster.totalSuccess()).isEqualTo(7);
    }

    private void pass(long millis) {
        clock.advance(Duration.ofMillis(millis));
    }

    private static void race(IntConsumer work) {
        IntStream.range(0, 4)
                .mapToObj(thread ->
                        CompletableFuture.runAsync(() -> work.accept(thread), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
