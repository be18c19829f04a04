package io.catamount.server;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.alerting.internal.engine.AlertEngine;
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
import io.catamount.common.message.Tags;
import io.catamount.common.message.W3cIds;
import io.catamount.common.schema.SpanDetail;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A server on which the team "retail" has shop and "depot" has stock. They call each other, stock has begun to fail, and all that
 * depot has sent or written bears {@link #MARK}.
 */
final class TwoTeams implements AutoCloseable {
    static final String MARK = "zebra";

    final TestServer server;
    final StandIn retailsHook = new StandIn(Vendor.WEBHOOK);
    final StandIn depotsHook = new StandIn(Vendor.WEBHOOK);
    private int blocks;

    TwoTeams(Path data) throws IOException {
        server = new TestServer(data, NOW - 10 * MINUTE);
        List.of(retailsHook, depotsHook).forEach(hook -> hook.answer(200, Map.of(), request -> "ok"));
        admin(
                "PUT",
                "teams/retail",
                "{'name': 'retail', 'domains': ['shop*'], 'runbook': 'https://wiki.example/{service}'}");
        admin(
                "PUT",
                "teams/depot",
                "{'name': 'depot', 'domains': ['stock'], 'groups': ['zebra'], 'runbook': 'https://zebra.example/'}");
        String failing = "source: requests, conditions: [{measure: failureRate, atLeast: 0.2, minutes: 2}]";
        apply(server.api(), "{rules: [], slos: [], routes: []}");
        apply(
                server.api(),
                "{team: retail, rules: [{name: failing, " + failing
                        + "}], senders: [{name: retail, type: webhook, settings: {secret: s, url: '" + retailsHook.url()
                        + "'}}]}");
        apply(
                server.api(),
                "{team: depot, rules: [{name: zebra, " + failing
                        + "}], slos: [{name: zebra, domain: stock, percent: 99}], routes: [{rule: zebra, senders: [zebra]}],"
                        + " senders: [{name: zebra, type: webhook, settings: {secret: s, url: '" + depotsHook.url()
                        + "'}}], limits: {stock: [{name: zebra, kind: rate, limit: 5, type: URL, resource: /zebra}]}}");
        admin(
                "POST",
                "silences",
                "{'domain': 'stock', 'rule': 'zebra2', 'comment': 'zebra', 'to': " + (NOW + HOUR) + "}");
        admin("PUT", "dashboards/zebra", "{'name': 'zebra', 'title': 'zebra', 'team': 'depot', 'panels': []}");
        admin("POST", "deploys", "{'domain': 'stock', 'description': 'zebra'}");
        admin("POST", "deploys", "{'domain': 'shop', 'version': '2'}");
        admin(
                "PUT",
                "settings/names",
                "{'paths': true, 'sql': true, 'patterns': [{'type': 'URL', 'pattern': '/zebra/{id}'}]}");
        admin("POST", "tokens", "{'name': 'zebra', 'role': 'viewer', 'teams': ['depot']}");

        server.clock.advance(Duration.ofMinutes(10));
        for (long minute = NOW - 40 * MINUTE; minute < NOW; minute += MINUTE) {
            send(minute, minute >= NOW - 4 * MINUTE);
        }
        server.deliver(List.of(
                new Sender("stock", "10.9.9.9").binary(Call.transaction("URL", "/zebra", NOW + 48 * HOUR, 1)),
                LoneRecords.metric("stock", NOW - 1, "zebra.sold", "C", "1")));
        server.clock.advance(Duration.ofMillis(AlertEngine.DELAY_MILLIS));
        send(NOW, true);
        Await.until(() ->
                !retailsHook.requests().isEmpty() && !depotsHook.requests().isEmpty());
    }

    /** A tree's id is its service and its start. Every other trace begins in stock. */
    private void send(long minute, boolean failing) {
        BlockBuilder block = new BlockBuilder();
        for (int i = 0; i < 30; i++) {
            long trace = minute + i;
            long at = minute + i;
            String status = failing ? "500" : "0";
            boolean stockFirst = i % 2 == 1;
            block.add(tree(
                    "shop",
                    "shop-" + trace,
                    new W3cIds(1, trace, 1, stockFirst ? 4 : 0),
                    request("/pay", stockFirst ? "stock" : "", at, status)
                            .child(call(
                                    stockFirst ? "SQL" : "Call",
                                    "reserve",
                                    stockFirst ? "orders" : "stock",
                                    2,
                                    at,
                                    status))
                            .build()));
            block.add(tree(
                    "stock",
                    "stock-" + trace,
                    new W3cIds(1, trace, 3, stockFirst ? 0 : 2),
                    request("/zebra", stockFirst ? "" : "shop", at, failing ? "zebra" : "0")
                            .attributes(Map.of("zebra.key", failing ? "zebra-bad" : "zebra"))
                            .links(List.of(new W3cIds(1, trace + 1, 1, 0)))
                            .child(call("SQL", "select zebra", "zebra-db", 5, at, status))
                            .child(call("Call", "zebra.call", stockFirst ? "shop" : "", 4, at, "0"))
                            .child(Span.builder(SpanKind.EVENT, "Error", "ZebraException", at)
                                    .status(status)
                                    .data("ZebraException: zebra\n\tat a.Zebra.run(Zebra.java:1)")
                                    .build())
                            .child(Span.builder(SpanKind.LOG, "Log", "INFO", at)
                                    .data("zebra")
                                    .build())
                            .build()));
        }
        SpanName name = new SpanName("URL", "/zebra");
        StackSample sample = new StackSample(
                name,
                name,
                3,
                true,
                new ThreadStack(ThreadStack.State.BLOCKED, List.of("a.Zebra.run:1"), "Zebra", "zebra"),
                900_000,
                9);
        block.add(tree(
                "stock",
                "",
                new W3cIds(1, minute, 0, 3),
                new StackProfile(StackProfile.Kind.HANGING, 10_000_000, List.of(sample)).toSpan(minute)));
        try (V1Client client = V1Client.registered(server.port())) {
            assertThat(client.send(block.seal(V1Client.PRODUCER, ++blocks).bytes()))
                    .isEqualTo(V1Client.OK);
        }
    }

    private static MessageTree tree(String domain, String id, W3cIds ids, Span root) {
        String own = domain.equals("stock") ? MARK : "web";
        return MessageTree.builder(new Origin(domain, own + "-pod", ""), root)
                .id(id)
                .w3cIds(ids)
                .resource(Map.of(ResourceAttributes.VERSION, own + "-1", own + ".zone", own))
                .build();
    }

    private static Span.Builder request(String name, String caller, long at, String status) {
        return Span.builder(SpanKind.TRANSACTION, "URL", name, at)
                .durationMicros(9_000)
                .status(status)
                .detail(SpanDetail.newBuilder().putTags(Tags.PEER, caller).build());
    }

    private static Span call(String type, String name, String peer, long id, long at, String status) {
        return Span.builder(SpanKind.TRANSACTION, type, name, at)
                .durationMicros(3_000)
                .status(status)
                .detail(SpanDetail.newBuilder()
                        .setW3CSpanId(id)
                        .putTags(
                                type.equals("SQL") ? Tags.DATABASE : peer.isEmpty() ? Tags.HOST : Tags.PEER,
                                peer.isEmpty() ? "zebra.example" : peer)
                        .build())
                .build();
    }

    JsonNode admin(String method, String path, String json) {
        return admin(server, method, path, json);
    }

    /** The JSON has single quotes. */
    static JsonNode admin(TestServer server, String method, String path, String json) {
        Api.Reply reply = server.api().call(method, "/api/v1/" + path, json.replace('\'', '"'));
        assertThat(reply.status()).as(reply.body()).isLessThan(300);
        return reply.body().isEmpty() ? null : reply.json();
    }

    String token(String fields) {
        return admin("POST", "tokens", "{'name': '" + UUID.randomUUID() + "', " + fields + "}")
                .path("secret")
                .asText();
    }

    Api as(String fields) {
        return new Api(server.httpPort(), token(fields));
    }

    static Api.Reply tryToApply(Api caller, String yaml) {
        return caller.call(
                "POST",
                "/api/v1/alerting",
                new ObjectMapper().createObjectNode().put("yaml", yaml).toString());
    }

    static List<String> apply(Api caller, String yaml) {
        Api.Reply reply = tryToApply(caller, yaml);
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        return reply.json().path("changes").valueStream().map(JsonNode::asText).toList();
    }

    @Override
    public void close() {
        server.close();
        retailsHook.close();
        depotsHook.close();
    }
}
