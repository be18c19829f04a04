package io.catamount.distribution.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.SpanDetail;
import io.catamount.testkit.Api;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes up a domain's past in the image of its present: the same names, hosts, shares, failures and spread of durations.
 * It goes to the server as a V1 client's aggregates, for each name and host: by the minute for the last two hours, and by
 * the hour before that.
 */
public final class History {
    private static final long MINUTE = Duration.ofMinutes(1).toMillis();
    private static final long HOUR = Duration.ofHours(1).toMillis();

    /** Different samples of each name, which the hosts and hours take in turn. */
    private static final int VARIANTS = 7;

    private static final int SPANS_PER_TREE = 50;

    /** How many standard deviations the 90th percentile of a normal distribution is above its median. */
    private static final double Z_90 = 1.2816;

    private record Name(String type, String name, List<Aggregate> minutes, List<Aggregate> hours) {}

    private final String domain;
    private final List<String> hosts;
    private final List<Name> names = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private final NavigableMap<Long, Long> requestsByMinute = new TreeMap<>();
    private long trees;

    /** The present is what the server has of this range. */
    public History(Api api, String domain, long fromMillis, long toMillis, double requestsPerSecond) {
        this.domain = domain;
        JsonNode byHost = api.report("transaction", domain, fromMillis, toMillis, "type", "URL", "by", "host");
        hosts = byHost.path("rows").findValuesAsText("host");
        double scale =
                requestsPerSecond / hosts.size() / byHost.at("/total/count").asDouble();
        for (JsonNode row : api.report("transaction", domain, fromMillis, toMillis, "by", "type,name")
                .path("rows")) {
            double perSecond = scale * row.path("count").asDouble();
            names.add(new Name(
                    row.path("type").asText(),
                    row.path("name").asText(),
                    samples(row, perSecond * 60),
                    samples(row, perSecond * 3_600)));
        }
    }

    /** Sends so many days that end at this minute. Returns the number of trees. */
    public long send(int port, int days, long endMillis) throws IOException {
        long byMinuteFrom = endMillis / HOUR * HOUR - 2 * HOUR;
        try (V1Link link = new V1Link(port)) {
            for (long hour = byMinuteFrom - days * 24L * HOUR; hour < byMinuteFrom; hour += HOUR) {
                send(link, hour, Name::hours);
            }
            for (long minute = byMinuteFrom; minute < endMillis; minute += MINUTE) {
                send(link, minute, Name::minutes);
            }
        }
        return trees;
    }

    public long requests(long fromMillis, long toMillis) {
        return requestsByMinute.subMap(fromMillis, toMillis).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    @Override
    public String toString() {
        double buckets = names.stream()
                .mapToLong(
                        name -> new ByteSource(name.hours.get(0).getHistogram().toByteArray()).readVarint())
                .average()
                .orElse(0);
        return String.format(
                Locale.ROOT,
                "%d names on %d hosts, %.0f buckets in an hour's histogram",
                names.size(),
                hosts.size(),
                buckets);
    }

    private void send(V1Link link, long millis, Function<Name, List<Aggregate>> samples) {
        for (int host = 0; host < hosts.size(); host++) {
            for (int first = 0; first < names.size(); first += SPANS_PER_TREE) {
                Span.Builder root = Span.builder(SpanKind.GROUP, "Aggregates", "", millis);
                for (Name name : names.subList(first, Math.min(names.size(), first + SPANS_PER_TREE))) {
                    Aggregate calls = samples.apply(name).get((int) ((millis / MINUTE + host) % VARIANTS));
                    root.child(Span.builder(SpanKind.TRANSACTION, name.type, name.name, millis)
                            .detail(SpanDetail.newBuilder().setAggregate(calls).build())
                            .build());
                    requestsByMinute.merge(millis, name.type.equals("URL") ? calls.getCount() : 0, Long::sum);
                }
                link.add(MessageTree.builder(new Origin(domain, "", hosts.get(host)), root.build())
                        .build());
                trees++;
            }
        }
    }

    private List<Aggregate> samples(JsonNode row, double calls) {
        return Stream.generate(() -> sample(row, (long) Math.ceil(calls)))
                .limit(VARIANTS)
                .toList();
    }

    private Aggregate sample(JsonNode row, long count) {
        double medianMs = row.path("p50Ms").asDouble();
        double sigma = Math.log(row.path("p90Ms").asDouble() / medianMs) / Z_90;
        Histogram histogram = new Histogram();
        LongSummaryStatistics statistics = new LongSummaryStatistics();
        double squares = 0;
        for (long call = 0; call < count; call++) {
            long micros = 1 + (long) (1_000 * medianMs * Math.exp(sigma * random.nextGaussian()));
            histogram.record(micros);
            statistics.accept(micros);
            squares += (double) micros * (double) micros;
        }
        ByteSink bytes = new ByteSink();
        histogram.writeTo(bytes);
        return Aggregate.newBuilder()
                .setCount(count)
                .setFailures(count
                        * row.path("failures").asLong()
                        / row.path("count").asLong())
                .setSumMicros(statistics.getSum())
                .setSumSquaredMicros(squares)
                .setMinMicros(statistics.getMin())
                .setMaxMicros(statistics.getMax())
                .setHistogram(ByteString.copyFrom(bytes.toByteArray()))
                .build();
    }
}
