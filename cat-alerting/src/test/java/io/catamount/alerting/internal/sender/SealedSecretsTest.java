package io.catamount.alerting.internal.sender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SealedSecretsTest extends SendersFixture {
    @Test
    void plainSecretsAreSealedAtTheStartAndOutlastARotationAndAMissingKey() throws Exception {
        try (StandIn slack = new StandIn(Vendor.SLACK, clock::millis)) {
            store.put(
                    "senders",
                    "chat",
                    "{\"format\":1,\"name\":\"chat\",\"type\":\"slack\",\"settings\":{},\"secrets\":{\"url\":\""
                            + slack.url() + "\"}}");

            for (List<String> keys : List.of(List.of("old"), List.of("new", "old"), List.of("lost"), List.of("new"))) {
                reopen(keys);
                clock.advance(Duration.ofMinutes(1));
                assertThat(store.list("senders").get("chat"))
                        .contains("sealed:")
                        .doesNotContain(StandIn.TOKEN);
                assertThat(senders.test("chat").orElseThrow().answer())
                        .as("%s", keys)
                        .matches(keys.contains("lost") ? ".*a key that this server lacks.*" : "");
            }
            assertThat(slack.accepted()).hasSize(3);
        }
    }

    @Test
    void aMissingKeyShowsAtOnceAndNoSaveLosesWhatItSealed() throws IOException {
        Map<String, String> settings = Map.of("url", "http://127.0.0.1:1/", "secret", "s");
        reopen(List.of("key"));
        senders.save(new SenderConfig("hook", "webhook", settings, Optional.empty()));
        reopen(List.of("other"));

        assertThat(senders.failing().get("hook")).contains("a key that this server lacks");
        senders.check(senders.configs().get(0));
        senders.save(senders.configs().get(0));
        assertThatThrownBy(() -> senders.save(
                        new SenderConfig("hook", "webhook", Map.of("url", "http://127.0.0.1:1/"), Optional.empty())))
                .hasMessageContaining("secret must be given again");
        reopen(List.of("key"));
        assertThat(senders.failing()).isEmpty();
        assertThat(senders.statuses().get(0).secretsSet()).containsExactlyInAnyOrder("secret", "url");

        reopen(List.of("other"));
        senders.save(new SenderConfig("hook", "webhook", settings, Optional.empty()));
        assertThat(senders.failing()).isEmpty();
    }

    @Test
    void aSecretCannotBeMovedToAnotherSender() {
        SecretKeys keys = new SecretKeys(List.of("key"));
        Map<String, String> sealed = keys.seal(Map.of("password", "秘密"), "mail");

        assertThat(keys.open(sealed, "mail")).containsEntry("password", "秘密");
        assertThatThrownBy(() -> keys.open(sealed, "other")).isInstanceOf(IllegalArgumentException.class);
    }

    private void reopen(List<String> keys) throws IOException {
        senders.close();
        senders = new SenderRegistry(store, List.of(), new ConsoleUrl(store, "", true), new SecretKeys(keys), clock);
    }
}
