package io.catamount.alerting.internal.sender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.consumer.NewerFormatException;
import io.catamount.server.dispatch.Delivery;
import io.catamount.server.dispatch.DispatcherException;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SenderRegistryTest extends SendersFixture {
    private static final Map<String, String> MAIL =
            Map.of("host", "127.0.0.1", "username", "cat", "from", "cat@example.org", "to", "ops@example.org");

    private static SenderConfig mail(String... changes) {
        Map<String, String> settings = new HashMap<>(MAIL);
        for (int i = 0; i < changes.length; i += 2) {
            settings.put(changes[i], changes[i + 1]);
        }
        return new SenderConfig("mail", "smtp", settings);
    }

    @Test
    void aSecretIsKeptUntilTheAddressChanges() {
        senders.save(mail("password", "hunter2"));
        senders.save(mail("to", "dev@example.org"));
        assertThat(senders.configs()).containsExactly(mail("to", "dev@example.org"));
        assertThat(senders.statuses().get(0).secretsSet()).containsExactly("password");
        for (SenderConfig moved : List.of(mail("host", "127.0.0.2"), mail("port", "2525"), mail("security", "plain"))) {
            assertThatThrownBy(() -> senders.save(moved)).hasMessageContaining("not kept when the address changes");
        }
        senders.save(mail("username", "", "password", ""));
        assertThat(senders.statuses().get(0).secretsSet()).isEmpty();
    }

    @Test
    void aSecretFollowsNeitherANewUrlNorANewType() throws IOException {
        StandIn standIn = standIn(Vendor.WEBHOOK);
        assertThatThrownBy(() ->
                        senders.save(new SenderConfig("webhook", "webhook", Map.of("url", standIn.url() + "2"))))
                .hasMessageContaining("secret is required");
        assertThatThrownBy(() -> senders.save(new SenderConfig("webhook", "slack", Map.of())))
                .hasMessageContaining("url is required");
    }

    @ParameterizedTest
    @CsvSource({
        "a/b, slack, url, http://127.0.0.1/hunter2, name is up to 64",
        "a, pigeon, url, http://127.0.0.1/hunter2, no type of sender",
        "a, slack, uri, http://127.0.0.1/hunter2, no setting",
        "a, slack, url, ftp://127.0.0.1/hunter2, must begin with http",
        "a, slack, url, http://cat:hunter2@127.0.0.1/, no user name",
        "a, slack, url, http://127.0.0.1/hunter2 x, not a URL",
        "a, alertmanager, url, http://127.0.0.1/?hunter2, no query",
    })
    void aBadConfigIsNamedWithoutItsSecret(String name, String type, String setting, String value, String why) {
        assertThatThrownBy(() -> senders.check(new SenderConfig(name, type, Map.of(setting, value))))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(why)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void badMailSettingsAreNamedAndACheckChangesNothing() {
        Map.of(
                        "to",
                        "ops",
                        "from",
                        "a@example.org\r\nBcc: b@example.org",
                        "port",
                        "70000",
                        "security",
                        "ssl",
                        "host",
                        "127.0.0.1:25")
                .forEach((name, value) -> assertThatThrownBy(
                                () -> senders.check(mail("password", "hunter2", name, value)))
                        .hasMessageStartingWith("The setting " + name + " must"));
        senders.check(mail("password", "hunter2"));
        assertThat(senders.configs()).isEmpty();
        assertThat(store.list("senders")).isEmpty();
    }

    @Test
    void aBacklogOutlivesARestartAndFollowsItsSenderToANewAddress() throws Exception {
        standIn(Vendor.WEBHOOK).answerErrors();
        attempt("webhook", firing("n1"));
        senders.close();
        open();
        StandIn moved = standIn(Vendor.WEBHOOK);
        awaitDelivered("webhook", "n1");
        assertThat(moved.accepted().get(0).json().at("/alerts/0/value").asDouble())
                .isEqualTo(12.5);

        assertThat(senders.remove("webhook")).isTrue();
        assertThat(store.list("senders")).isEmpty();
        assertThat(store.list("backlog-webhook")).isEmpty();
    }

    @Test
    void anUnknownSenderIsReportedAndTheOthersTakeIt() throws Exception {
        standIn(Vendor.WEBHOOK);
        assertThatThrownBy(() -> senders.offer(firing("n1"), Set.of("gone", "webhook")))
                .isInstanceOf(DispatcherException.class)
                .hasMessage("gone: There is no such sender.");
        awaitDelivered("webhook", "n1");
    }

    @Test
    void aSenderWhosePlugInIsGoneKeepsItsSecretsAndItsBacklog() throws Exception {
        senders.close();
        store.put(
                "senders",
                "pager",
                new StoredSender(1, "pager", "pager", Map.of(), Map.of("key", "hunter2"), null).toJson(senders.keys));
        open();
        assertThat(attempt("pager", firing("n1")).state()).isEqualTo(Delivery.State.WAITING);
        assertThat(senders.failing().get("pager")).contains("no type of sender");
        assertThat(senders.configs().get(0).settings()).isEmpty();
    }

    @Test
    void aNewerFormatIsRefused() {
        store.put("senders", "next", "{\"format\":3}");
        assertThatThrownBy(() -> open())
                .isInstanceOf(NewerFormatException.class)
                .hasMessageContaining("sender next");
    }

    @ParameterizedTest
    @CsvSource({"DINGTALK", "FEISHU"})
    void aNewUrlIsRefusedUntilTheOptionalSecretIsGivenAgainOrRemoved(Vendor vendor) throws IOException {
        String url = standIn(vendor).url() + "2";
        assertThatThrownBy(() -> senders.save(new SenderConfig(vendor.type(), vendor.type(), Map.of("url", url))))
                .hasMessageContainingAll("The setting secret", "not kept when the address changes");
        assertThat(senders.statuses().get(0).secretsSet()).containsExactly("secret", "url");
        senders.save(new SenderConfig(vendor.type(), vendor.type(), Map.of("url", url, "secret", "")));
        assertThat(senders.statuses().get(0).secretsSet()).containsExactly("url");
    }

    @Test
    void settingsAreReadAsPeopleTypeThem() throws Exception {
        senders.check(mail("password", "hunter2", "security", "STARTTLS", "host", "127.0.0.1 ", "port", " 587"));
        StandIn standIn = standIn(Vendor.DINGTALK);
        senders.save(new SenderConfig("dingtalk", "dingtalk", Map.of("mention", "All，138；139")));
        deliver("dingtalk", firing("n1"));
        assertThat(standIn.accepted().get(0).body()).contains("\"isAtAll\":true,\"atMobiles\":[\"138\",\"139\"]");
    }
}
