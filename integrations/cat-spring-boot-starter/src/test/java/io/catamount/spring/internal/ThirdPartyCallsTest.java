package io.catamount.spring.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Each request is stopped just before it would be sent. */
class ThirdPartyCallsTest {
    private static final String PATH = "/v3/payment-notifications/0123456789abcdef0123456789abcdef/send";

    private final Recorder recorder = new Recorder();
    private final Map<String, String> sent = new HashMap<>();

    @ParameterizedTest
    @ValueSource(strings = {"RestClient", "WebClient"})
    void aThirdPartyGetsTraceparentAloneAndItsKeysAreNotRecorded(String client) {
        RecordedCall call = get(client, "https://api.example.com" + PATH);

        assertThat(sent).containsOnlyKeys("traceparent");
        assertThat(call.name()).isEqualTo("/v3/payment-notifications/***/send");
        assertThat(call.data()).isEqualTo("method=GET&path=/v3/payment-notifications/***/send");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RestClient", "WebClient"})
    void aServiceOfTheClusterIsToldWhoCallsAndItsIdsAreRecorded(String client) {
        RecordedCall call = get(client, "http://stock.payments:8080" + PATH);

        assertThat(sent).containsEntry("X-CAT-APP", "test").containsKeys("traceparent", "X-CAT-ID");
        assertThat(call.data()).isEqualTo("method=GET&path=" + PATH);
    }

    @Test
    void aListOfOwnHostsReachesTheClient() {
        StandardEnvironment environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addFirst(new MapPropertySource(
                        "test",
                        Map.of("cat.domain", "shop", "cat.own-hosts[0]", "example.com", "cat.own-hosts[1]", "a:b/c")));

        assertThatThrownBy(() -> ClientProperties.read(environment).start())
                .hasMessageContainingAll("own-hosts", "a:b/c");
    }

    private RecordedCall get(String client, String url) {
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(new RestCallObserver(recorder::catamount));
        RestClient blocking = RestClient.builder()
                .observationRegistry(registry)
                .requestInterceptor((request, body, next) -> {
                    request.getHeaders().forEach((name, values) -> sent.put(name, values.get(0)));
                    throw new IOException("stopped");
                })
                .build();
        WebClient reactive = WebClient.builder()
                .filter(new WebClientPostProcessor(recorder::catamount))
                .exchangeFunction(request -> {
                    request.headers().forEach((name, values) -> sent.put(name, values.get(0)));
                    return Mono.error(new IOException("stopped"));
                })
                .build();

        assertThatThrownBy(
                        client.equals("RestClient")
                                ? () -> blocking.get().uri(url).retrieve().toBodilessEntity()
                                : () -> reactive.get()
                                        .uri(url)
                                        .retrieve()
                                        .toBodilessEntity()
                                        .block())
                .hasMessageContaining("stopped");
        sent.remove("Content-Length");
        return recorder.calls().get(0);
    }
}
