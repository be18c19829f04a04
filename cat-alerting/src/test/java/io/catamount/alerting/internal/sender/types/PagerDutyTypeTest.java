package io.catamount.alerting.internal.sender.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SendersFixture;
import io.catamount.server.alert.Alert;
import io.catamount.server.dispatch.Delivery;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PagerDutyTypeTest extends SendersFixture {
    private static final String KEY = "0123456789abcdef0123456789abcdef";
    private StandIn receiver;

    @BeforeEach
    void addSender() throws IOException {
        receiver = new StandIn(Vendor.WEBHOOK);
        toClose.push(receiver);
        receiver.answer(202, Map.of(), request -> "{\"status\":\"success\"}");
        senders.save(new SenderConfig("pager", "pagerduty", Map.of("key", KEY, "url", receiver.url())));
    }

    @Test
    void anAlertTriggersAnEscalationPagesAgainAndItsEndResolvesBoth() throws Exception {
        deliver(
                "pager",
                about(
                        "n1",
                        alert(
                                "a1",
                                Alert.Severity.WARNING,
                                Alert.Status.FIRING,
                                "<!channel> " + "长".repeat(2_000),
                                List.of("slow"))));
        deliver("pager", about("n2", alert(Alert.Status.FIRING)));
        deliver("pager", about("n3", alert(Alert.Status.RESOLVED)));

        assertThat(receiver.requests())
                .extracting(request -> Stream.of("routing_key", "event_action", "dedup_key")
                        .map(field -> request.json().path(field).asText())
                        .collect(Collectors.joining(" ")))
                .containsExactly(
                        KEY + " trigger a1-warning",
                        KEY + " trigger a1-critical",
                        KEY + " resolve a1-warning",
                        KEY + " resolve a1-critical");
        JsonNode first = receiver.requests().get(0).json();
        assertThat(first.at("/payload/summary").asText())
                .startsWith("checkout-failures in shop: ＜!channel>")
                .hasSizeLessThanOrEqualTo(1_024);
        assertThat(first.at("/payload/source").asText() + " "
                        + first.at("/payload/severity").asText())
                .isEqualTo("shop warning");
        assertThat(first.path("links").findValuesAsText("href")).containsExactly(PAGE + "a1", CHART, TRACE);
    }

    @Test
    void aWrongKeyLosesNoNotification() throws Exception {
        receiver.answer(400, Map.of(), request -> "Invalid routing key");

        assertThat(attempt("pager", firing("n1")).state()).isEqualTo(Delivery.State.WAITING);
        assertThatThrownBy(() -> senders.save(new SenderConfig("short", "pagerduty", Map.of("key", "api-key"))))
                .hasMessageContaining("32 characters");
    }
}
