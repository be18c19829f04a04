package io.catamount.analyzers.node;

import static io.catamount.common.window.MetricEvent.BLOCK;
import static io.catamount.common.window.MetricEvent.EXCEPTION;
import static io.catamount.common.window.MetricEvent.OCCUPIED_PASS;
import static io.catamount.common.window.MetricEvent.PASS;
import static io.catamount.common.window.MetricEvent.SUCCESS;

import io.catamount.common.time.Clock;
import io.catamount.common.window.ArrayMetric;
import io.catamount.common.window.MetricBucket;
import io.catamount.common.window.MetricEvent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A {@link Node} on one ring of buckets: the second window is its newest part, and the minute is all of it. */
public sealed class StatisticNode implements Node permits DefaultNode, ClusterNode {
    private static final int SECOND = 1_000;

    private final ArrayMetric metric;
    private final LongAdder threads = new LongAdder();
    private volatile @Nullable Reset reset;

    /** For a second after a reset the ring's newest part has too much in it, and this stands in for it. */
    private record Reset(long atMillis, ArrayMetric since) {}

    public StatisticNode(Clock clock) {
        this(Windows.of(clock));
    }

    public StatisticNode(Windows windows) {
        metric = new ArrayMetric(windows.bucketsPerSecond(), SECOND, windows.secondsKept(), windows.clock());
    }

    @Override
    public long totalRequest() {
        MetricNode minute = minute();
        return minute.pass() + minute.block();
    }

    @Override
    public long totalPass() {
        return minute().pass();
    }

    @Override
    public long totalSuccess() {
        return minute().success();
    }

    @Override
    public long blockRequest() {
        return minute().block();
    }

    @Override
    public long totalException() {
        return minute().exception();
    }

    @Override
    public double passQps() {
        return (double) window().get(PASS);
    }

    @Override
    public double blockQps() {
        return (double) window().get(BLOCK);
    }

    @Override
    public double totalQps() {
        MetricBucket window = window();
        return (double) (window.get(PASS) + window.get(BLOCK));
    }

    @Override
    public double successQps() {
        return (double) window().get(SUCCESS);
    }

    @Override
    public double maxSuccessQps() {
        long best =
                windowBuckets().stream().mapToLong(MetricNode::success).max().orElse(0);
        return (double) best * SECOND / metric.bucketMillis();
    }

    @Override
    public double exceptionQps() {
        return (double) window().get(EXCEPTION);
    }

    @Override
    public double occupiedPassQps() {
        return (double) window().get(OCCUPIED_PASS);
    }

    @Override
    public double avgRt() {
        return MetricNode.of(0, window()).avgRt();
    }

    @Override
    public double minRt() {
        return (double) window().minRtMicros() / 1_000;
    }

    @Override
    public int curThreadNum() {
        return threads.intValue();
    }

    @Override
    public double previousBlockQps() {
        return (double) seconds(runningSecond() - SECOND, SECOND).block();
    }

    @Override
    public double previousPassQps() {
        return (double) seconds(runningSecond() - SECOND, SECOND).pass();
    }

    @Override
    public Map<Long, MetricNode> metrics() {
        Map<Long, MetricNode> byStart = new LinkedHashMap<>();
        metricsSince(0).seconds().forEach(second -> byStart.put(second.startMillis(), second));
        return byStart;
    }

    @Override
    public Page metricsSince(long fromMillis) {
        long running = runningSecond();
        List<MetricNode> seconds = eachSecond(running, start -> start >= fromMillis && start < running);
        long missed = fromMillis == 0 ? 0 : Math.max(0, oldestSecond(running) - fromMillis) / SECOND;
        return new Page(seconds, Math.max(fromMillis, running), missed);
    }

    @Override
    public List<MetricNode> rawMetricsInMin(LongPredicate startMillis) {
        return eachSecond(runningSecond(), startMillis);
    }

    /** The whole seconds that begin in the half-open range, added up. Those no longer kept may be missing. */
    public MetricNode between(long fromMillis, long toMillis) {
        return seconds(fromMillis, toMillis - fromMillis);
    }

    @Override
    public void addPassRequest(int count) {
        add(PASS, count);
    }

    @Override
    public void addRtAndSuccess(long rtMillis, int count) {
        addRtMicrosAndSuccess(rtMillis * 1_000, count);
    }

    @Override
    public void addRtMicrosAndSuccess(long rtMicros, int count) {
        long now = metric.clock().millis();
        metric.bucketAt(now).addCompleted(count, rtMicros, rtMicros);
        ArrayMetric sinceReset = sinceReset(now);
        if (sinceReset != null) {
            sinceReset.bucketAt(now).addCompleted(count, rtMicros, rtMicros);
        }
    }

    @Override
    public void increaseBlockQps(int count) {
        add(BLOCK, count);
    }

    @Override
    public void increaseExceptionQps(int count) {
        add(EXCEPTION, count);
    }

    @Override
    public void addOccupiedPass(int count) {
        add(OCCUPIED_PASS, count);
    }

    @Override
    public void increaseThreadNum() {
        threads.increment();
    }

    @Override
    public void decreaseThreadNum() {
        threads.decrement();
    }

    /**
     * Adds calls that are learned of afterwards, at a time that is not ahead of the node's clock. Whatever is older than
     * the node keeps is left out.
     */
    public void addPast(long timeMillis, long nowMillis, PastCalls calls) {
        if (timeMillis >= oldestSecond(nowMillis - nowMillis % SECOND)) {
            calls.addTo(metric.bucketAt(timeMillis));
            ArrayMetric sinceReset = sinceReset(nowMillis);
            if (sinceReset != null && timeMillis >= metric.windowStart(nowMillis)) {
                calls.addTo(sinceReset.bucketAt(timeMillis));
            }
        }
    }

    @Override
    public long tryOccupyNext(long nowMillis, int count, double threshold) {
        long wait = windowFrom(metric.windowStart(nowMillis))
                .waitForRoom(nowMillis, count, threshold, OCCUPY_TIMEOUT_MILLIS);
        return wait == ArrayMetric.REFUSED ? OCCUPY_TIMEOUT_MILLIS : wait;
    }

    @Override
    public long waiting() {
        return metric.waiting(metric.clock().millis());
    }

    @Override
    public void addWaitingRequest(long futureMillis, int count) {
        metric.book(futureMillis, count);
        ArrayMetric sinceReset = sinceReset(metric.clock().millis());
        if (sinceReset != null) {
            sinceReset.book(futureMillis, count);
        }
    }

    @Override
    public void reset() {
        metric.cancelBookings();
        reset = new Reset(
                metric.clock().millis(), new ArrayMetric(SECOND / metric.bucketMillis(), SECOND, metric.clock()));
    }

    @Override
    public String debug() {
        return windowBuckets().stream().map(MetricNode::toString).collect(Collectors.joining("\n"));
    }

    void add(MetricEvent event, int count) {
        long now = metric.clock().millis();
        metric.bucketAt(now).add(event, count);
        ArrayMetric sinceReset = sinceReset(now);
        if (sinceReset != null) {
            sinceReset.bucketAt(now).add(event, count);
        }
    }

    long now() {
        return metric.clock().millis();
    }

    void collectHistory(long from, long to, MetricBucket into) {
        metric.collect(from, to, into);
    }

    /** As the second window sees it: with the passes booked, and without what came before a reset. */
    void collectWindow(long from, long to, MetricBucket into) {
        ArrayMetric window = windowFrom(from);
        window.collect(from, to, into);
        into.add(PASS, window.booked(from, to));
    }

    private @Nullable ArrayMetric sinceReset(long now) {
        Reset last = reset;
        return last != null && now - last.atMillis < SECOND ? last.since : null;
    }

    private ArrayMetric windowFrom(long from) {
        Reset last = reset;
        return last != null && from <= last.atMillis ? last.since : metric;
    }

    private MetricBucket window() {
        long from = metric.windowStart(now());
        MetricBucket sum = new MetricBucket();
        collectWindow(from, from + SECOND, sum);
        return sum;
    }

    private List<MetricNode> windowBuckets() {
        List<MetricNode> buckets = new ArrayList<>();
        long from = metric.windowStart(now());
        for (long start = from; start < from + SECOND; start += metric.bucketMillis()) {
            MetricBucket counts = new MetricBucket();
            collectWindow(start, start + metric.bucketMillis(), counts);
            buckets.add(MetricNode.of(start, counts));
        }
        return buckets;
    }

    private MetricNode minute() {
        return seconds(oldestSecond(runningSecond()), metric.keptMillis());
    }

    private MetricNode seconds(long from, long lengthMillis) {
        MetricBucket sum = new MetricBucket();
        collectHistory(from, from + lengthMillis, sum);
        return MetricNode.of(from, sum);
    }

    private List<MetricNode> eachSecond(long running, LongPredicate wanted) {
        return LongStream.iterate(oldestSecond(running), start -> start <= running, start -> start + SECOND)
                .filter(wanted)
                .mapToObj(start -> seconds(start, SECOND))
                .filter(second -> !second.isEmpty())
                .toList();
    }

    private long runningSecond() {
        return now() / SECOND * SECOND;
    }

    private long oldestSecond(long running) {
        return running + SECOND - metric.keptMillis();
    }
}
