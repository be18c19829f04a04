package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.internal.bridge.RawCalls;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.cumulative.CumulativeTimer;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.core.instrument.distribution.pause.PauseDetector;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.core.instrument.util.NamedThreadFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sends Micrometer's meters as metrics: a timer's every value, so that its percentiles are exact, and the others as read every ten
 * seconds. It is a simple registry, since it takes the place of the one that Actuator would show.
 */
final class MeterForwarder extends SimpleMeterRegistry {
    /** Heartbeats and transactions have these already, and a Kafka client's hundreds would crowd out the application's. */
    private static final Pattern LEFT_OUT = Pattern.compile(
            "(jvm|process|system|disk|logback|log4j2|http|grpc|lettuce|r2dbc\\.query|tasks\\.scheduled|application\\.(ready|started)|spring\\.(kafka|rabbit|security|cloud\\.gateway)|kafka(?!.*lag\\.max$))(\\..*)?");

    private static final int MAX_METERS = 2_000;
    private static final long SECONDS_BETWEEN = 10;

    private final Catamount cat;
    private final Map<Meter.Id, Forwarded> forwarded = new ConcurrentHashMap<>();
    private final ScheduledExecutorService reader =
            Executors.newSingleThreadScheduledExecutor(new NamedThreadFactory("cat-meters"));
    private volatile boolean warned;

    /** A meter's tags, and its totals as last read. */
    private static final class Forwarded {
        final String[] tags;
        double count;
        double sum;

        Forwarded(Meter.Id id) {
            tags = id.getTags().stream()
                    .flatMap(tag -> Stream.of(tag.getKey(), tag.getValue()))
                    .toArray(String[]::new);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the close.
    MeterForwarder(Catamount cat) {
        this.cat = cat;
        config().onMeterRemoved(meter -> forwarded.remove(meter.getId()));
        reader.scheduleWithFixedDelay(this::read, SECONDS_BETWEEN, SECONDS_BETWEEN, TimeUnit.SECONDS);
    }

    private @Nullable Forwarded admit(Meter.Id id) {
        Forwarded known = forwarded.get(id);
        if (known != null || LEFT_OUT.matcher(id.getName()).matches()) {
            return known;
        }
        if (forwarded.size() < MAX_METERS) {
            return forwarded.computeIfAbsent(id, Forwarded::new);
        }
        if (!warned) {
            warned = true;
            LogFactory.getLog(MeterForwarder.class)
                    .warn("Catamount sends only " + MAX_METERS + " meters, and leaves out " + id.getName()
                            + " and later ones. Use fewer tag values.");
        }
        return null;
    }

    @Override
    protected Timer newTimer(Meter.Id id, DistributionStatisticConfig distribution, PauseDetector pauses) {
        Forwarded series = admit(id);
        return series == null
                ? super.newTimer(id, distribution, pauses)
                : new CumulativeTimer(id, clock, distribution, pauses, getBaseTimeUnit(), false) {
                    @Override
                    protected void recordNonNegative(long amount, TimeUnit unit) {
                        super.recordNonNegative(amount, unit);
                        cat.time(id.getName(), Duration.ofNanos(unit.toNanos(amount)), series.tags);
                    }
                };
    }

    synchronized void read() {
        for (Meter meter : getMeters()) {
            Forwarded series = meter instanceof Timer || meter.getId().getType() == Meter.Type.LONG_TASK_TIMER
                    ? null
                    : admit(meter.getId());
            try {
                if (series != null) {
                    read(meter, meter.getId().getName(), series);
                }
            } catch (RuntimeException e) {
                LogFactory.getLog(MeterForwarder.class).debug("The meter " + meter.getId() + " could not be read", e);
            }
        }
    }

    private void read(Meter meter, String name, Forwarded series) {
        if (meter instanceof Gauge gauge) {
            cat.gauge(
                    name,
                    gauge instanceof TimeGauge time ? time.value(TimeUnit.MILLISECONDS) : gauge.value(),
                    series.tags);
        } else if (meter instanceof Counter counter) {
            count(name, counter.count(), series);
        } else if (meter instanceof FunctionCounter counter) {
            count(name, counter.count(), series);
        } else if (meter instanceof DistributionSummary summary) {
            add(name, (double) summary.count(), summary.totalAmount(), series);
        } else if (meter instanceof FunctionTimer timer) {
            add(name, timer.count(), timer.totalTime(TimeUnit.MILLISECONDS), series);
        }
    }

    /** A fraction waits until it is whole. A total that has fallen has begun anew. */
    private void count(String name, double total, Forwarded series) {
        series.count = total < series.count ? 0 : series.count;
        long added = (long) (total - series.count);
        if (added > 0) {
            series.count += (double) added;
            cat.count(name, added, series.tags);
        }
    }

    private void add(String name, double count, double sum, Forwarded series) {
        if (count != series.count) {
            boolean isAnew = count < series.count;
            RawCalls.amounts(
                    cat,
                    name,
                    (long) (count - (isAnew ? 0 : series.count)),
                    sum - (isAnew ? 0 : series.sum),
                    series.tags);
            series.count = count;
            series.sum = sum;
        }
    }

    @Override
    public void close() {
        reader.shutdownNow();
        if (!isClosed()) {
            read();
        }
        super.close();
    }
}
