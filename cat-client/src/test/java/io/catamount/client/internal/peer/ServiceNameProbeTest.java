package io.catamount.client.internal.peer;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.Recorder;
import io.catamount.client.Transaction;
import io.catamount.client.internal.http.HttpServerHandler;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceNameProbeTest {
    private final Recorder recorder = new Recorder();
    private final Map<String, String> request = new HashMap<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10.0.0.7        | Accept          | */*                   | true
            0:0:0:0:0:0:0:1 | Accept          | */*                   | true
            10.0.0.7        | X-Forwarded-For | 10.0.0.8, 10.0.0.9    | true
            203.0.113.9     | Accept          | */*                   | false
            10.0.0.7        | X-Forwarded-For | 10.0.0.8, 203.0.113.9 | false
            10.0.0.7        | X-Forwarded-For | unknown               | false
            10.0.0.7        | X-Real-IP       | 203.0.113.9           | false
            10.0.0.7        | Forwarded       | for=203.0.113.9       | false
            """)
    void aServiceWithAPublicNameTellsItToCallersFromWithin(String remote, String header, String value, boolean told) {
        try (Transaction call = recorder.catamount().transaction("Call", "reserve")) {
            call.context().inject("stock.example.com", request::put);
        }
        assertThat(request).containsOnlyKeys("traceparent");
        request.put(header, value);

        assertThat(answerTo(remote)).isEqualTo(told ? Map.of(AppHeader.NAME, "test") : Map.of());
    }

    @Test
    void anybodyElsesTraceparentAsksNothing() {
        request.put("traceparent", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01");

        assertThat(answerTo("10.0.0.7")).isEmpty();
    }

    private Map<String, String> answerTo(String remote) {
        Map<String, String> response = new HashMap<>();
        new HttpServerHandler(recorder.catamount())
                .begin("GET", "/reserve", () -> remote, request::get, response::put)
                .end(200);
        return response;
    }
}
