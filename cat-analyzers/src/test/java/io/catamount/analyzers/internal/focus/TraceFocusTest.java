package io.catamount.analyzers.internal.focus;

import static io.catamount.analyzers.TestEngine.NOW;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.analyzers.TestEngine;
import io.catamount.common.message.Span;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.trace.Trace;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TraceFocusTest {
    private static final String TOP = "java.io.IOException: %s\n\tat net.Socket.read(Socket.java:1)\n\tat %s(A.java:2)";

    private static TestEngine engine;
    private static String checkout;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        engine = new TestEngine(data, NOW);
        Sender stock = new Sender("stock");
        engine.deliver(
                stock,
                transaction("Service", "reserve", NOW + 720, 50_000)
                        .status("ERROR")
                        .with(
                                transaction("SQL", "stock.lock", NOW + 725, 40_000)
                                        .status("deadlock"),
                                thrown("of stock", "stock.Dao.lock", NOW + 766)));
        Sender shop = new Sender("shop");
        engine.deliver(
                shop,
                transaction("URL", "/Order/17", NOW, 800_000)
                        .status("500")
                        .with(
                                handledFailureDeepDown(),
                                thrown("of shop's cache", "shop.Cache.get", NOW + 10),
                                transaction("SQL", "order.find", NOW + 20, 600_000)
                                        .data("Customer=ACME")
                                        .with(event("SQL.Database", "orders", NOW + 20)),
                                transaction("SQL", "order.find", NOW + 630, 2_000)
                                        .data("second")
                                        .with(event("SQL.Database", "replica", NOW + 630)),
                                transaction("Call", "reserve", NOW + 710, 70_000)
                                        .status("ERROR")
                                        .with(
                                                event("Call.app", "stock", NOW + 710),
                                                event("RemoteCall", "", NOW + 710)
                                                        .data(stock.lastId())),
                                thrown("of shop's call", "shop.Stock.reserve", NOW + 790)));
        checkout = shop.lastId();
    }

    @AfterAll
    static void stop() throws IOException {
        engine.close();
    }

    private static Call handledFailureDeepDown() {
        Call call = transaction("Cache.redis", "price:get", NOW + 1, 1_000).status("miss");
        for (int depth = 0; depth < 6; depth++) {
            call = transaction("Method", "step", NOW + 1, 2_000).with(call);
        }
        return call;
    }

    private static Call thrown(String message, String caller, long millis) {
        return event("Error", "java.io.IOException", millis).status("ERROR").data(TOP.formatted(message, caller));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                      |         | stock.lock | 725
            domain=shop role=request                | FAILURE | stock.lock | 725
            type=URL name=/Order/{num}              | TIME    | order.find | 20
            type=URL name=/Order/{num}              |         | /Order/17  | 0
            type=SQL name=order.find                | TIME    | order.find | 20
            type=SQL name=order.find                |         | order.find | 630
            type=Cache.redis                        | FAILURE | price:get  | 1
            role=sql peer=replica                   | TIME    | order.find | 630
            role=call peer=stock operation=reserve  |         | reserve    | 710
            domain=shop spanNumber=9                |         | order.find | 20
            """)
    void theFocusIsTheSpanAskedForOrTheOneToBlameUnderIt(
            String filter, FocusTarget blame, String name, long startedAfter) throws IOException {
        Span span = focusOf(checkout, filter, blame);

        assertThat(span.name()).isEqualTo(name);
        assertThat(span.startMillis()).isEqualTo(NOW + startedAfter);
    }

    @Test
    void eachProblemLeadsToItsOwnStackAmongThoseOfOneClassAndTopFrame() throws IOException {
        for (String domain : List.of("shop", "stock")) {
            JsonNode rows = engine.report("problem", domain, NOW, NOW + TestEngine.MINUTE, "kind", "error")
                    .path("rows");

            assertThat(rows).hasSize(domain.equals("shop") ? 2 : 1);
            for (JsonNode row : rows) {
                String filter = "domain=" + domain + " fingerprint="
                        + row.path("fingerprint").asText();
                assertThat(focusOf(row.path("recentTraceId").asText(), filter, null)
                                .data())
                        .startsWith(row.path("message").asText());
            }
        }
    }

    @Test
    void aFailureThatTheCallerGotOverIsNotToBlame() throws IOException {
        Call failure = transaction("SQL", "find", NOW, 1_000).status("timeout");
        Sender sender = new Sender("recovered");
        for (Call request : new Call[] {
            transaction("URL", "/retried", NOW, 9_000).with(failure, transaction("SQL", "find", NOW + 2, 1_000)),
            transaction("URL", "/went-on", NOW, 9_000)
                    .with(failure, transaction("SQL", "other", NOW + 2, 1_000), thrown("own", "a.B.c", NOW + 5))
        }) {
            engine.deliver(sender, request.status("500"));

            assertThat(focusOf(sender.lastId(), "", FocusTarget.FAILURE).type()).isEqualTo("URL");
        }
    }

    private static Span focusOf(String id, String filter, FocusTarget blame) throws IOException {
        Trace trace = engine.trace(id).orElseThrow();
        TraceFocus.Place place = new TraceFocus(trace, id, received -> NameRules.DEFAULT).find(filter(filter), blame);
        assertThat(place.matched()).isTrue();
        return trace.trees().get(place.tree()).span(place.span());
    }

    /** From components such as {@code type=SQL}, with spaces between. */
    private static SpanFilter filter(String components) {
        Map<String, String> values = Stream.of(components.split(" "))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        return new ObjectMapper().convertValue(values, SpanFilter.class);
    }
}
