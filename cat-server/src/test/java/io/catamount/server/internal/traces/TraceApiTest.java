package io.catamount.server.internal.traces;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Sender;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Getting from a report's row, a search or a pasted id to the right span of a trace. */
class TraceApiTest {
    private static TestServer server;
    private static String checkout;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = new TestServer(data, NOW);
        Sender shop = new Sender("shop");
        server.deliver(
                shop,
                transaction("URL", "/Order/17", NOW, 800_000)
                        .status("500")
                        .with(
                                transaction("SQL", "order.find", NOW + 20, 600_000)
                                        .data("Customer=ACME")
                                        .with(
                                                event("SQL.Database", "jdbc:mysql://db1/orders", NOW + 20),
                                                event("SQL.Method", "select", NOW + 20)),
                                transaction("SQL", "order.save", NOW + 630, 2_000)
                                        .status("deadlock")
                                        .with(event("SQL.Database", "jdbc:mysql://db2/archive", NOW + 630))));
        checkout = shop.lastId();

        Otlp.export(server, "front", Otlp.url(1, 1, 0, "/a"), Otlp.call(1, 2, 1), Otlp.call(1, 4, 1));
        Otlp.export(server, "back", failed(Otlp.url(1, 3, 2, "/b")));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static Span.Builder failed(Span.Builder span) {
        return span.setStatus(Status.newBuilder().setCode(Status.StatusCode.STATUS_CODE_ERROR));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                          | order.save | 630
            domain=shop&host=10.0.0.1&role=request      | /Order/17  | 0
            type=URL&name=/Order/%7Bnum%7D&blame=time   | order.find | 20
            type=URL&blame=failure                      | order.save | 630
            role=sql&peer=orders                        | order.find | 20
            role=sql&address=db1                        | order.find | 20
            role=sql&operation=select                   | order.find | 20
            spanNumber=1                                | order.find | 20
            """)
    void theParametersChooseTheFocus(String query, String name, long startedAfter) {
        JsonNode span = focusOf(checkout, query);

        assertThat(span.path("name").asText()).isEqualTo(name);
        assertThat(span.path("start").asLong()).isEqualTo(NOW + startedAfter);
    }

    @Test
    void aCallThatNamesOnlyAnAddressIsFoundByTheServiceThatAnsweredIt() {
        assertThat(focusOf(Otlp.hex(1), "domain=front&role=call&peer=back")
                        .path("start")
                        .asLong())
                .isEqualTo(NOW + 2);
    }

    @Test
    void conditionsThatNoSpanMeetsAreOwnedUpTo() {
        JsonNode trace = server.api().get("/api/v1/traces/" + checkout + "?fingerprint=0000000000000000");

        assertThat(trace.at("/focus/matched").asText()).isEqualTo("false");
    }

    @ParameterizedTest
    @CsvSource({
        "type, 'SQL '",
        "type, sql",
        "name, ' Order.Find '",
        "name, /order/{NUM}",
        "name, /order/17",
        "host, '10.0.0.1 '",
        "text, 'customer=acme '",
        "minMs, '500 '"
    })
    void aSearchForgivesSpacesAndLetterCase(String field, String typed) {
        assertThat(search("shop", field, typed).findValuesAsText("id")).containsExactly(checkout);
    }

    @Test
    void aRespelledSearchGoesOnToItsNextPageAndTheExactSpellingWins() throws IOException {
        server.deliver(
                new Sender("paged"),
                transaction("Job", "Nightly", NOW, 1),
                transaction("Job", "Nightly", NOW + 1, 1),
                transaction("Job", "NIGHTLY", NOW + 2, 1));

        JsonNode first = search("paged&limit=1", "name", "nightly");
        JsonNode second = search("paged&limit=1&next=" + first.path("next").asText(), "name", "nightly");

        assertThat(first.at("/searched/name").asText()).isEqualTo("Nightly");
        assertThat(first.at("/traces/0/start").asLong()).isEqualTo(NOW + 1);
        assertThat(second.at("/traces/0/start").asLong()).isEqualTo(NOW);
        assertThat(search("paged", "name", "NIGHTLY").path("traces")).hasSize(1);
    }

    @Test
    void aPastedIdFindsItsTraceWhateverTheServiceAndRange() {
        String traceparent = "00-" + Otlp.hex(1) + "-0000000000000002-01";
        String elsewhere = "stock&period=day&date=2026-01-01";

        assertThat(search(elsewhere, "text", checkout + " ").findValuesAsText("id"))
                .containsExactly(checkout);
        for (String pasted : new String[] {
            Otlp.hex(1),
            traceparent,
            "traceparent: " + traceparent,
            "trace_id=" + Otlp.hex(1),
            "\"traceId\": \"" + Otlp.hex(1) + "\","
        }) {
            assertThat(search(elsewhere, "name", pasted).findValuesAsText("id")).containsExactly(Otlp.hex(1));
            assertThat(server.api().trace(pasted).status()).isEqualTo(200);
        }
    }

    private static JsonNode search(String domainAndMore, String field, String typed) {
        return server.api().get("/api/v1/traces?domain=" + domainAndMore + "&" + field + "=" + Api.escape(typed));
    }

    private static JsonNode focusOf(String id, String query) {
        JsonNode trace = server.api().get("/api/v1/traces/" + id + "?" + query);
        assertThat(trace.at("/focus/matched").asBoolean()).isTrue();
        return trace.at("/trees/" + trace.at("/focus/tree") + "/spans/" + trace.at("/focus/span"));
    }
}
