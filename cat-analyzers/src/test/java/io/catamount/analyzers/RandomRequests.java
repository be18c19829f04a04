package io.catamount.analyzers;

import com.google.protobuf.ByteString;
import io.catamount.analyzers.engine.Rig;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.histogram.Histogram;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.schema.Aggregate;
import io.catamount.common.schema.SpanDetail;
import java.util.List;
import java.util.Random;

/** Trees with every convention that the analyzers key on, from three domains that call each other. */
public record RandomRequests(Random random) {
    public static final List<String> STACKS = List.of(
            "no frames here",
            "Boom: %d\n\tat a.Dao.find(Dao.java:%<d)\n\tat a.Web.get(Web.java:7)",
            "Boom: %d\n\tat a.Dao.save(Dao.java:%<d)");

    MessageTree tree(Rig rig, long millis) {
        Span.Builder root = random.nextInt(8) == 0 ? aggregates(millis) : request(millis);
        return rig.tree(pick("d0", "d1", "d2"), pick("h0", "h1", "h2"), root);
    }

    private Span.Builder request(long millis) {
        String type = pick("URL", "URL", "Service", "PigeonService", "Queue.receive", "Job");
        Span.Builder root = transaction(
                type, type.equals("URL") ? pick("/a", "/b/1", "/b/2", "/c") : pick("m0", "m1", "m2"), millis);
        if (type.endsWith("Service")) {
            perhaps(root, type + ".app", pick("d0", "d1", "outside"), millis);
            perhaps(root, type + ".client", pick("h0", "h1:80"), millis);
        }
        if (type.equals("URL") && random.nextBoolean()) {
            root.detail(http().build());
        }
        addSteps(root, millis, 2);
        return root;
    }

    private void addSteps(Span.Builder parent, long rootMillis, int depth) {
        for (int steps = random.nextInt(5); steps > 0; steps--) {
            long millis = rootMillis + random.nextLong(-Rig.MINUTE, 2 * Rig.MINUTE);
            String type = pick(
                    "SQL",
                    "SQL",
                    "Cache.redis",
                    "Squirrel.mem",
                    "Call",
                    "PigeonCall",
                    "Queue.send",
                    "Method",
                    "Exception",
                    "Note");
            boolean event = type.equals("Exception") || type.equals("Note");
            Span.Builder step = event ? event(type, millis) : transaction(type, pick("m0", "m1", "k:m2"), millis);
            if (type.equals("SQL")) {
                perhaps(step, "SQL.Method", pick("SELECT", "Update"), millis);
                perhaps(
                        step,
                        "SQL.Database",
                        "jdbc:mysql://" + pick("s0", "s1") + ":3306/" + pick("trade", "crm", "log") + "?ssl=true",
                        millis);
            } else if (type.endsWith("Call")) {
                perhaps(step, type + ".app", pick("d0", "d1", "d2", "outside"), millis);
                perhaps(step, type + ".server", pick("h0:80", "h1:81", "h2"), millis);
            } else if (type.equals("Cache.redis")) {
                perhaps(step, "Cache.redis.server", pick("s0:6379", "s1:6379"), millis);
            } else if (type.equals("Method") && depth > 0) {
                addSteps(step, rootMillis, depth - 1);
            }
            parent.child(step.build());
        }
    }

    /** What the V1 client sends for the calls that it does not send whole. */
    private Span.Builder aggregates(long millis) {
        Span.Builder group = Span.builder(SpanKind.GROUP, "Aggregates", "", millis);
        for (int rows = 1 + random.nextInt(4); rows > 0; rows--) {
            String type = pick("URL", "SQL", "Call", "Cache.redis");
            long count = 1L + random.nextInt(20);
            long micros = micros();
            Histogram histogram = new Histogram();
            histogram.record(micros, count);
            ByteSink encoded = new ByteSink();
            histogram.writeTo(encoded);
            SpanDetail.Builder detail = SpanDetail.newBuilder()
                    .setAggregate(Aggregate.newBuilder()
                            .setCount(count)
                            .setFailures(random.nextLong(count))
                            .setSumMicros(count * micros)
                            .setSumSquaredMicros(Math.pow((double) micros, 2) * (double) count)
                            .setMinMicros(micros)
                            .setMaxMicros(micros)
                            .setHistogram(ByteString.copyFrom(encoded.toByteArray())));
            if (type.equals("URL")) {
                detail.mergeFrom(http().build());
            } else {
                detail.putTags(Tags.ENTRY_TYPE, "URL").putTags(Tags.ENTRY_NAME, pick("/a", "/b/3"));
            }
            if (type.equals("SQL") || type.equals("Call")) {
                detail.putTags(type.equals("SQL") ? Tags.DATABASE : Tags.PEER, type.equals("SQL") ? "trade" : "d1");
            }
            group.child(Span.builder(SpanKind.TRANSACTION, type, type.equals("URL") ? "/a" : "m0", millis)
                    .detail(detail.build())
                    .build());
        }
        return group;
    }

    private SpanDetail.Builder http() {
        return SpanDetail.newBuilder()
                .setHttpMethod(random.nextBoolean() ? 1 : 3)
                .setHttpStatus(random.nextBoolean() ? 200 : 503);
    }

    private Span.Builder transaction(String type, String name, long millis) {
        return Span.builder(SpanKind.TRANSACTION, type, name, millis)
                .durationMicros(micros())
                .status(random.nextInt(8) == 0 ? "E" + random.nextInt(3) : "0");
    }

    private Span.Builder event(String type, long millis) {
        return Span.builder(SpanKind.EVENT, type, pick("Boom", "Bang", "Pop"), millis)
                .status(random.nextInt(4) == 0 ? "0" : "ERROR")
                .data(STACKS.get(random.nextInt(STACKS.size())).formatted(random.nextInt(500)));
    }

    private void perhaps(Span.Builder parent, String type, String value, long millis) {
        if (random.nextInt(4) > 0) {
            parent.child(Span.builder(SpanKind.EVENT, type, value, millis).build());
        }
    }

    private long micros() {
        return (long) Math.exp(random.nextDouble(17));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
