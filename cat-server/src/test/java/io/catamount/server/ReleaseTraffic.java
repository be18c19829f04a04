package io.catamount.server;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.internal.profile.ThreadStack;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import io.opentelemetry.proto.metrics.v1.Metric;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The calls in a {@link ReleaseFixture}, and the questions that read them back. */
final class ReleaseTraffic {
    private static final String DAYS = "&from=" + (NOW - 96 * HOUR) + "&to=" + (NOW + HOUR);
    private static final String MINUTES = "&step=minute&from=" + NOW + "&to=" + (NOW + 5 * MINUTE);
    private static final String PAY = "domain=pay&environment=staging&namespace=retail";
    private static final long IMPORTED_HOUR = TEN - 72 * HOUR;

    /** URL has CAT's own percentiles and its minutes. SQL has no minutes, which a mark records. */
    private static final String IMPORT = """
        {"domain": "legacy", "report": "transaction", "hour": %d,
         "rows": [
          {"type": "URL", "name": "/pay", "host": "a", "count": 100, "failures": 3, "durationsMs": [1000, 2, 90, 20000],
           "percentilesMs": [8, 20, 30, 60, 90, 90]},
          {"type": "SQL", "name": "find", "host": "a", "count": 7, "durationsMs": [70, 10, 10, 700]}],
         "subtotals": [
          {"type": "URL", "host": "a", "count": 100, "failures": 3, "durationsMs": [1000, 2, 90, 0],
           "minutes": [[1, 60, 3, 600, 2, 90], [40, 40, 0, 400, 5, 70]]},
          {"type": "URL", "name": "/pay", "count": 100, "failures": 3, "durationsMs": [1000, 2, 90, 0],
           "percentilesMs": [8.5, 21, 31, 61, 89, 90], "minutes": [[1, 60, 3, 600, 2, 90], [40, 40, 0, 400, 5, 70]]}]}
        """.formatted(IMPORTED_HOUR);

    /** The store answers these, so a backup does too. */
    final List<String> reportQuestions = new ArrayList<>(List.of(
            "reports/transaction?domain=shop&by=type,name" + MINUTES,
            "reports/transaction?" + PAY + "&type=URL&by=name,httpMethod,httpStatus,version" + DAYS,
            "reports/transaction?" + PAY + "&type=URL&by=httpMethod" + MINUTES,
            "reports/transaction?domain=pay&environment=staging&namespace=outlet" + DAYS,
            "reports/instance?" + PAY + DAYS,
            "reports/business?" + PAY + DAYS,
            "reports/top?environment=staging" + DAYS,
            "deploys?" + PAY + DAYS,
            "imports?domain=legacy",
            "reports/transaction?domain=legacy&by=type,name" + DAYS,
            "reports/transaction?domain=legacy&type=URL" + secondHalf(IMPORTED_HOUR),
            "reports/transaction?domain=legacy&type=SQL" + secondHalf(IMPORTED_HOUR)));

    /** These need the log. */
    final List<String> traceQuestions = new ArrayList<>(List.of(
            "traces?domain=shop&failed=true" + DAYS,
            "explore?" + PAY + "&by=tenant,zone" + DAYS,
            "profiles?" + PAY + DAYS,
            "hanging?environment=staging"));

    private final TestServer server;
    private final Sender shop = new Sender("shop");
    private int round;

    ReleaseTraffic(TestServer server) {
        this.server = server;
        server.api()
                .get("/api/v1/reports")
                .path("reports")
                .forEach(report ->
                        reportQuestions.add("reports/" + report.path("name").asText() + "?domain=shop" + DAYS));
    }

    private static String secondHalf(long hour) {
        return "&from=" + (hour + HOUR / 2) + "&to=" + (hour + HOUR);
    }

    /** Sends shop's trees by CAT's protocol, and those of this version of pay by V1. */
    void send(String version) throws IOException {
        round++;
        sendCatTrees();
        sendBlockOfVersion2(version);
    }

    /** Sends what has a fixed time, and imports an hour. */
    void sendOnce() {
        sendBlock(V1Client.block(1));
        Otlp.export(server, "shop", Otlp.url(1, 1, 0, "/otlp"), Otlp.sql(1, 2, 1));
        // One trace in eight was kept, which gives the tree its weight.
        Otlp.export(server, "shop", Otlp.url(2, 1, 0, "/sampled").setTraceState("ot=th:e"));
        traceQuestions.addAll(List.of("traces/v1-1", "traces/" + Otlp.hex(1), "traces/" + Otlp.hex(2)));

        Metric.Builder stock = Otlp.cumulative("stock", Otlp.NANOS - 1_000_000, Otlp.NANOS, 12);
        stock.getSumBuilder().setIsMonotonic(false);
        Otlp.export(
                server,
                "metrics",
                Otlp.metrics(
                        Otlp.resource("pay", "deployment.environment.name", "staging", "service.namespace", "retail"),
                        Otlp.histogram("wait", "s", List.of(0.1, 0.5, 1.0), List.of(10L, 0L, 5L, 0L)),
                        stock));
        Visitor.root(server).send("POST", "/api/v1/imports", IMPORT).expect(200);
    }

    private void sendCatTrees() throws IOException {
        long now = server.clock.millis();
        List<byte[]> frames = new ArrayList<>(List.of(
                LoneRecords.metric("shop", now, "orders", "S,C", "1,2.5"),
                LoneRecords.heartbeat(
                        "shop", "web-1", now, "<status><memory max='9' heapUsage='5'/><thread count='7'/></status>")));
        for (int tree = 1; tree <= 30; tree++) {
            Call request = Call.transaction("URL", "/订单/" + tree, now, tree * 50_000L)
                    .with(
                            Call.transaction("SQL", "orders.find", now, tree * 5_000L)
                                    .with(Call.event("SQL.Database", "jdbc:mysql://db/shop", now)),
                            Call.transaction("Call", "stock.reserve", now, 900)
                                    .with(Call.event("Call.app", "stock", now)));
            if (tree % 10 == 0) {
                request.status("500")
                        .with(Call.event("Error", "Timeout", now)
                                .status("ERROR")
                                .data("Timeout: late\n\tat a.B.c(B.java:1)"));
            }
            frames.add(shop.binary(request));
        }
        server.deliver(frames);
        traceQuestions.add("traces/" + shop.lastId());
    }

    /** The PUTs come to a histogram, and the lone POST to a cell's short form. */
    private void sendBlockOfVersion2(String version) {
        long now = server.clock.millis();
        String retail = "pay@{staging/retail}";
        BlockBuilder block = new BlockBuilder();
        for (int call = 1; call <= 5; call++) {
            boolean post = call == 1;
            Span request = Span.builder(SpanKind.TRANSACTION, "URL", "/pay", now)
                    .durationMicros(call * 20_000L + round)
                    .detail(SpanDetail.newBuilder()
                            .setHttpMethod(post ? 3 : 4)
                            .setHttpStatus(post ? 201 : 200)
                            .build())
                    .attributes(Map.of("tenant", post ? "甲" : "acme", "items", call, "share", 0.25, "gift", post))
                    .links(call == 2 ? List.of(ids(1)) : List.of())
                    .child(Span.builder(SpanKind.TRANSACTION, "SQL", "pay.insert", now)
                            .durationMicros(7_000)
                            .build())
                    .build();
            block.add(tree(call == 5 ? "pay@{staging/outlet}" : retail, version, request)
                    .id("pay-" + round + "-" + call)
                    .w3cIds(ids(call))
                    .build());
        }
        SpanName name = new SpanName("URL", "/pay");
        ThreadStack stack = new ThreadStack(
                ThreadStack.State.BLOCKED, List.of("a.Web.serve:3", "a.Pay.charge:7"), "a.Ledger", "worker-1");
        List<StackSample> samples = List.of(new StackSample(name, name, 1, true, stack, 30_000, 3));
        for (StackProfile.Kind kind : List.of(StackProfile.Kind.REQUEST, StackProfile.Kind.HANGING)) {
            block.add(tree(retail, version, new StackProfile(kind, 40_000, samples).toSpan(now))
                    .w3cIds(new W3cIds(round, kind == StackProfile.Kind.REQUEST ? 2 : 9, 0, 1))
                    .build());
        }
        sendBlock(block.seal(V1Client.PRODUCER + 1, round).bytes());
        String trace = "traces/pay-" + round;
        traceQuestions.addAll(List.of(trace + "-1", trace + "-2", trace + "-2/profile"));
    }

    private W3cIds ids(int call) {
        return new W3cIds(round, call, 1, 0);
    }

    private static MessageTree.Builder tree(String service, String version, Span root) {
        return MessageTree.builder(new Origin(service, "pay-" + version, ""), root)
                .resource(Map.of(ResourceAttributes.VERSION, version, "zone", "east"));
    }

    private void sendBlock(byte[] block) {
        try (V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(block)).isEqualTo(V1Client.OK);
        }
        server.api().awaitSettled(0);
    }
}
