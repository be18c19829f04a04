package io.catamount.client.internal.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.client.Catamount;
import io.catamount.client.ManualClient;
import io.catamount.client.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnHostsTest {
    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static final Map<String, String> INCOMING =
            Map.of("traceparent", "00-" + TRACE + "-b7ad6b7169203331-01", "tracestate", "team=shop");

    private ManualClient rig = new ManualClient(8);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "api.example.com",
                "API.Example.COM.:443",
                "example.io",
                "example.shop",
                "example.xn--fiqs8s",
                "例子.中国",
                "stock.svc.example.com",
                "10.0.0.1.example.com",
                "https://stock:pw@example.com/stock",
                "https://example.com/a@stock",
                "203.0.113.9:443",
                "172.32.0.1",
                "3405803785",
                "0xcb007109",
                "[2001:db8::1]:443"
            })
    void aThirdPartyGetsTraceparentAlone(String host) {
        assertThat(headersFor(host)).containsOnlyKeys("traceparent");
        assertThat(headersFor(host).get("traceparent")).contains(TRACE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "stock",
                "stock_1:8080",
                "stock.payments",
                "stock.prod",
                "stock-0.stock.eu-west",
                "stock.shop.svc",
                "stock.shop.svc.cluster.local.:80",
                "http://stock.corp.internal/a?b=example.com",
                "localhost",
                "127.0.0.1:1",
                "10.1.2.3",
                "172.31.0.1",
                "192.168.0.1",
                "100.64.0.1",
                "[fd00::1]:80",
                "::1"
            })
    void anOwnHostIsToldWhoCalls(String host) {
        assertThat(headersFor(host))
                .containsEntry("X-CAT-APP", "shop")
                .containsKeys("traceparent", "tracestate", "X-CAT-ID");
    }

    @Test
    void theSettingsNameMoreDomainsAndNetworks() {
        rig = new ManualClient(8, new OwnHosts("Example.com, *.example.org,198.51.100.0/25 2001:db8::1", "shop"));

        assertThat(List.of(
                        "example.com",
                        "a.b.example.com:1",
                        "a.example.org",
                        "198.51.100.127",
                        "[2001:db8::1]",
                        "stock.shop"))
                .allMatch(host -> headersFor(host).containsKey("X-CAT-APP"));
        assertThat(List.of(
                        "notexample.com",
                        "example.com.example.net",
                        "198.51.100.128",
                        "[2001:db8::2]",
                        "www.example.shop"))
                .allMatch(host -> headersFor(host).size() == 1);
        assertThat(new OwnHosts("*", "").has("203.0.113.9")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://example.com", "10.0.0.0/33", "example.com:443", "a*.example.com"})
    void aSettingThatWouldMatchNothingIsRefused(String item) {
        assertThatThrownBy(
                        () -> Catamount.builder().domain("shop").ownHosts(item).start())
                .hasMessageContainingAll("own-hosts", item);
    }

    @Test
    void theAddressThatIsGivenDecidesAndWithoutAnyTheReceiverIsOwn() {
        Map<String, String> named = new HashMap<>();
        Map<String, String> unknown = new HashMap<>();
        Map<String, String> queued = new HashMap<>();
        try (Transaction request = rig.cat.entry("URL", "/pay", INCOMING::get).host("203.0.113.9")) {
            request.context().inject("https://example.com/a", named::put);
            request.context().inject(null, unknown::put);
            request.context().inject(queued::put);
        }

        assertThat(named).containsOnlyKeys("traceparent");
        assertThat(unknown).containsOnlyKeys("traceparent");
        assertThat(queued).containsKey("X-CAT-APP");
    }

    private Map<String, String> headersFor(String host) {
        Map<String, String> headers = new HashMap<>();
        try (Transaction request = rig.cat.entry("URL", "/pay", INCOMING::get);
                Transaction call = rig.cat.transaction("Call", "reserve").host(host)) {
            call.context().inject(headers::put);
        }
        return headers;
    }
}
