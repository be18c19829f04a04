package io.catamount.alerting.internal.sender.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SendersFixture;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.dispatch.Delivery;
import io.catamount.testkit.Await;
import io.catamount.testkit.receivers.Request;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HttpSenderTypesTest extends SendersFixture {
    private Notification saying(String summary, List<String> findings) {
        return about("n1", alert("a1", Alert.Severity.CRITICAL, Alert.Status.FIRING, summary, findings));
    }

    @ParameterizedTest
    @EnumSource
    void aPassingErrorIsAFailureAndTheSignedMessageArrivesAfterIt(Vendor vendor) throws Exception {
        StandIn standIn = standIn(vendor);
        standIn.answerErrors();
        assertThat(attempt(vendor.type(), firing("n1")).state()).isEqualTo(Delivery.State.WAITING);
        assertThat(senders.failing()).containsOnlyKeys(vendor.type());

        standIn.recover();
        // A signature from the first attempt would now be too old.
        clock.advance(Duration.ofHours(2));
        assertThat(awaitDelivered(vendor.type(), "n1").attempts()).hasSize(2);
        assertThat(senders.failing()).isEmpty();
        assertThat(standIn.accepted().get(0).text())
                .contains("Checkout 下单", "checkout-failures", "10.0.0.1", "12.5", "UPDATE stock", TRACE, "n1");
    }

    @Test
    void theSignaturesAreTheKnownVectors() throws Exception {
        StandIn dingTalk = standIn(Vendor.DINGTALK);
        StandIn feishu = standIn(Vendor.FEISHU);
        deliver("dingtalk", firing("n1"));
        deliver("feishu", firing("n1"));
        assertThat(dingTalk.accepted().get(0).uri().toString())
                .endsWith("&timestamp=1700000000000&sign=uroalHrWHORz59talE1o26b8HuX2kOp8WlAN91F9Pj0%3D");
        assertThat(feishu.accepted().get(0).json().path("sign").asText())
                .isEqualTo("giaCP81WKcKmxS0uSLlrqVVwRIDJGES6GpFgEr4g4C4=");
    }

    @ParameterizedTest
    @EnumSource(names = {"WEBHOOK", "DINGTALK", "FEISHU"})
    void aWrongSecretIsRefused(Vendor vendor) throws Exception {
        StandIn standIn = standIn(vendor);
        senders.save(new SenderConfig(vendor.type(), vendor.type(), Map.of("secret", "SECwrong")));
        assertThat(attempt(vendor.type(), firing("n1")).attempts().get(0).answer())
                .contains("sign");
        assertThat(standIn.accepted()).isEmpty();
    }

    @Test
    void aLongAlertIsCutForEachWhileOneRefusesAndOneHangs() throws Exception {
        StandIn hung = standIn(Vendor.DINGTALK);
        StandIn refusing = standIn(Vendor.WECOM);
        StandIn healthy = standIn(Vendor.FEISHU);
        hung.hang();
        refusing.answer(200, Map.of(), request -> "{\"errcode\":40058,\"errmsg\":\"too long\"}");
        String text = "库存\"😀\\<".repeat(1_000);
        senders.offer(saying(text, List.of(text, text)), Set.of("dingtalk", "wecom", "feishu"));

        awaitDelivered("feishu", "n1");
        assertThat(await("wecom", "n1", delivery -> delivery.state() == Delivery.State.FAILED)
                        .attempts()
                        .get(0)
                        .answer())
                .contains("40058");
        Await.until(() -> !hung.requests().isEmpty());
        assertThat(senders.deliveries("n1").get(0).state()).isEqualTo(Delivery.State.WAITING);
        assertThat(hung.requests().get(0).body().getBytes(UTF_8).length).isBetween(17_000, 20_000);
        assertThat(refusing.requests().get(0).text().getBytes(UTF_8).length).isBetween(1_900, 2_048);
        for (StandIn standIn : List.of(hung, refusing, healthy)) {
            String shown = standIn.requests().get(0).text();
            assertThat(shown)
                    .contains("Checkout 下单", "Value: 12.5, Threshold: 5", CHART, TRACE, "…")
                    .endsWith("Id: n1");
            assertThat(shown.codePoints()).noneMatch(point -> Character.getType(point) == Character.SURROGATE);
        }
    }

    @Test
    void noLimitIsEverPassedAndTheAlertsLeftOutAreCounted() {
        String text = "é库😀\"".repeat(300);
        Alert alert = alert("a1", Alert.Severity.WARNING, Alert.Status.FIRING, text, List.of(text, text));
        Notification many = new Notification("n1", 0, text, Collections.nCopies(30, alert));
        for (int limit = 1_000; limit < 6_000; limit += 37) {
            String shown = PlainTextFormatter.within(limit, PlainTextFormatter::escapeMentions)
                    .of(many);
            assertThat(shown.getBytes(UTF_8).length).isLessThanOrEqualTo(limit);
            long count =
                    shown.lines().filter(line -> line.startsWith("[FIRING")).count();
            assertThat(shown)
                    .contains(PAGE + "a1", CHART, "Alerts not shown: " + (30 - count), "http://cat.example/#/alerts\n");
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "WEBHOOK")
    void anApplicationsTextCanNeitherMentionNorForgeALine(Vendor vendor) throws Exception {
        StandIn standIn = standIn(vendor);
        String text = "<!channel> <@all> @all <at user_id=\"all\"></at> <http://x.example|y>\n[RECOVERED] all";
        deliver(vendor.type(), saying(text, List.of(text)));
        Request request = standIn.accepted().get(0);
        assertThat(request.text()).contains("!channel").doesNotContain("<", "\n[RECOVERED]");
        if (vendor == Vendor.SLACK) {
            assertThat(request.body()).contains("\"mrkdwn\":false", "&lt;!channel&gt;");
        } else {
            assertThat(request.body()).doesNotContain("@", "\"isAtAll\":true");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "DINGTALK|\"isAtAll\":true,\"atMobiles\":[\"138\"]",
                "WECOM|[\"@all\",\"138\"]",
                "FEISHU|<at user_id=\\\"all\\\">"
            })
    void configuredMentionsGoWithAFiringOnlyAndALapseIsNoRecovery(Vendor vendor, String mention) throws Exception {
        StandIn standIn = standIn(vendor);
        senders.save(new SenderConfig(vendor.type(), vendor.type(), Map.of("mention", "all, 138")));
        for (Alert.Status status : Alert.Status.values()) {
            deliver(vendor.type(), about(status.label(), alert(status)));
        }
        assertThat(standIn.accepted().get(0).body()).contains(mention);
        assertThat(standIn.accepted().get(1).body()).contains("RECOVERED").doesNotContain(mention);
        assertThat(standIn.accepted().get(2).body())
                .contains("LAPSED")
                .doesNotContainIgnoringCase("recover", "resolve");
    }

    @ParameterizedTest
    @CsvSource({"SLACK,1,1", "DINGTALK,20,60", "WECOM,20,60", "FEISHU,5,1"})
    void aBurstKeepsToTheVendorsRate(Vendor vendor, int allowed, int seconds) throws Exception {
        StandIn standIn = standIn(vendor);
        for (int i = 0; i <= allowed; i++) {
            senders.offer(firing("n" + i), Set.of(vendor.type()));
        }
        awaitDelivered(vendor.type(), "n" + (allowed - 1));
        assertThat(senders.test(vendor.type()).orElseThrow().answer()).contains("nothing for " + seconds + " s");
        clock.advance(Duration.ofSeconds(seconds));
        awaitDelivered(vendor.type(), "n" + allowed);
        assertThat(standIn.objections()).isEmpty();
    }

    @Test
    void retryAfterIsObeyed() throws Exception {
        standIn(Vendor.SLACK).answer(429, Map.of("Retry-After", "30"), request -> "rate_limited");
        attempt("slack", firing("n1"));
        assertThat(senders.test("slack").orElseThrow().answer()).contains("nothing for 30 s");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "WEBHOOK")
    void someOtherPageWithStatus200IsNoDelivery(Vendor vendor) throws Exception {
        standIn(vendor).answer(200, Map.of(), request -> "<html>Please sign in</html>");
        assertThat(attempt(vendor.type(), firing("n1")).state()).isEqualTo(Delivery.State.WAITING);
    }

    @Test
    void aRedirectIsNotFollowedAndAHugeReplyIsCut() throws Exception {
        StandIn elsewhere = standIn(Vendor.SLACK);
        standIn(Vendor.WEBHOOK).answer(307, Map.of("Location", elsewhere.url()), request -> "x".repeat(5_000_000));
        assertThat(attempt("webhook", firing("n1")).attempts().get(0).answer())
                .startsWith("HTTP 307 xxx")
                .hasSize(300);
        assertThat(elsewhere.requests()).isEmpty();
    }

    @Test
    void anAnswerThatNeverEndsTimesOutAndFreesTheSender() throws Exception {
        senders.close();
        open(Duration.ofMillis(300));
        StandIn standIn = standIn(Vendor.WEBHOOK);
        standIn.hangMidAnswer();
        assertThat(attempt("webhook", firing("n1")).attempts().get(0).answer()).startsWith("No answer within");
        standIn.answer(200, Map.of(), request -> "");
        await("webhook", "n1", delivery -> {
            clock.advance(Duration.ofSeconds(1));
            return delivery.state() == Delivery.State.DELIVERED;
        });
        assertThat(standIn.requests())
                .allMatch(request -> request.headers().get("catamount-id").equals("n1"));
    }

    @ParameterizedTest
    @EnumSource
    void aReceiversEchoHoldsNoSecret(Vendor vendor) throws Exception {
        StandIn standIn = standIn(vendor);
        standIn.answer(
                503,
                Map.of(),
                request -> "echo " + request.uri() + " " + URLEncoder.encode(standIn.url(), UTF_8) + " "
                        + standIn.settings().get("secret") + " " + standIn.url().replace("/", "\\/"));
        assertThat(attempt(vendor.type(), firing("n1")) + " " + senders.failing() + senders.statuses()
                        + store.list("backlog-" + vendor.type()))
                .contains("echo ***")
                .doesNotContain(StandIn.TOKEN, StandIn.SECRET, "uroalHrW");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DINGTALK | 200 | {"errcode":660026,"errmsg":"sending too many messages per minute"} | WAITING
            DINGTALK | 200 | {"errcode":310000,"errmsg":"sign not match"}                       | WAITING
            DINGTALK | 200 | {"errcode":310000,"errmsg":"错误描述:关键词不匹配"}                  | FAILED
            DINGTALK | 200 | {"errcode":430101,"errmsg":"unsafe link"}                          | FAILED
            DINGTALK | 200 | {"errcode":"0","errmsg":"ok"}                                      | DELIVERED
            FEISHU   | 400 | {"code":9499,"msg":"too many request"}                             | WAITING
            FEISHU   | 400 | {"code":11232,"msg":"frequency limited"}                           | WAITING
            FEISHU   | 200 | {"code":19024,"msg":"Key Words Not Found"}                         | FAILED
            FEISHU   | 502 | {"code":0}                                                         | WAITING
            WECOM    | 200 | {"errcode":45033,"errmsg":"api concurrent out of limit"}           | WAITING
            WECOM    | 400 | <html>The plain HTTP request was sent to HTTPS port</html>         | WAITING
            SLACK    | 410 | channel_is_archived                                                | WAITING
            SLACK    | 400 | invalid_payload                                                    | FAILED
            """)
    void onlyAFaultOfTheMessageItselfEndsItsAttempts(Vendor vendor, int status, String body, Delivery.State state)
            throws Exception {
        standIn(vendor).answer(status, Map.of(), request -> body);
        assertThat(attempt(vendor.type(), firing("n1")).state()).isEqualTo(state);
    }

    @ParameterizedTest
    @CsvSource({"123456, FAILED", "45009, WAITING"})
    void aMessageRefusedWithAnUnknownCodeIsRetriedUntilItHoldsUpAnother(int code, Delivery.State afterAnother)
            throws Exception {
        StandIn standIn = standIn(Vendor.WECOM);
        standIn.answer(
                200, Map.of(), request -> "{\"errcode\":" + (request.text().endsWith("n1") ? code : 0) + "}");
        assertThat(attempt("wecom", firing("n1")).state()).isEqualTo(Delivery.State.WAITING);
        for (int attempts = 2; attempts <= 12; attempts++) {
            assertThat(retry("wecom", "n1", attempts).state()).isEqualTo(Delivery.State.WAITING);
        }
        senders.offer(firing("n2"), Set.of("wecom"));
        assertThat(retry("wecom", "n1", 13).state()).isEqualTo(afterAnother);
        if (afterAnother == Delivery.State.FAILED) {
            awaitDelivered("wecom", "n2");
        }
    }

    private Delivery retry(String sender, String id, int attempts) {
        clock.advance(Duration.ofMinutes(5));
        return await(
                sender,
                id,
                delivery -> delivery.attempts().size() == attempts
                        && delivery.attempts().get(attempts - 1).outcome() == Delivery.Outcome.FAILED);
    }

    @Test
    void retryAfterMayBeADate() throws Exception {
        standIn(Vendor.WEBHOOK).answer(503, Map.of("Retry-After", "Fri, 31 Dec 9999 23:59:59 GMT"), request -> "");
        attempt("webhook", firing("n1"));
        assertThat(senders.test("webhook").orElseThrow().answer()).contains("nothing for 3600 s");
    }

    @ParameterizedTest
    @EnumSource
    void eachAlertOfAGroupLinksToItsOwnPage(Vendor vendor) throws Exception {
        StandIn standIn = standIn(vendor);
        deliver(
                vendor.type(),
                about(
                        "n1",
                        alert(Alert.Status.FIRING),
                        alert("a2", Alert.Severity.WARNING, Alert.Status.FIRING, "Slow.", List.of())));
        assertThat(standIn.accepted().get(0).text()).contains(PAGE + "a1", PAGE + "a2");
    }

    @Test
    void theAlertThatTheStoreIsDownHasNoPageToLinkTo() throws Exception {
        StandIn standIn = standIn(Vendor.WECOM);
        senders.sendAtOnce(
                "wecom",
                about("n1", alert("store-down-1", Alert.Severity.CRITICAL, Alert.Status.FIRING, "Down.", List.of())));
        assertThat(standIn.accepted().get(0).text()).contains(CHART).doesNotContain(PAGE);
    }
}
