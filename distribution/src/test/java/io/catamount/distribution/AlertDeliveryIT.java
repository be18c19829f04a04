package io.catamount.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import io.catamount.common.time.ManualClock;
import io.catamount.server.Server;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import io.catamount.testkit.receivers.Alertmanager;
import io.catamount.testkit.receivers.StandIn;
import io.catamount.testkit.receivers.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A rule applied with catctl, to every kind of receiver, through a kill in the middle of the deliveries. */
@Tag("slow")
class AlertDeliveryIT extends PackagedProduct {
    private static final long MINUTE = 60_000;

    @Test
    void deadReceiversDelayNoOtherAndGetTheAlertWhenTheyReturn(@TempDir Path folder) throws Exception {
        org.junit.jupiter.api.Assumptions.assumeTrue(
                Alertmanager.isInstalled(), "ALERTMANAGER names no program; ./test.sh sets it");
        GreenMail mail = new GreenMail(new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP).dynamicPort());
        mail.start();
        try (Alertmanager alertmanager = new Alertmanager(folder);
                StandIn hanging = new StandIn(Vendor.WEBHOOK);
                StandIn failing = new StandIn(Vendor.DINGTALK);
                StandIn slack = new StandIn(Vendor.SLACK);
                StandIn wecom = new StandIn(Vendor.WECOM);
                StandIn feishu = new StandIn(Vendor.FEISHU)) {
            List<StandIn> standIns = List.of(hanging, failing, slack, wecom, feishu);
            hanging.hang();
            failing.answerErrors();
            leaveMinutesToEvaluate();
            ServerProcess server = start();
            send(
                    server,
                    1,
                    i -> new Sender("商店")
                            .binary(Call.transaction("URL", "/pay", now - 2 * MINUTE, 1_000)
                                    .status("500")));
            StringBuilder yaml = new StringBuilder(
                    """
                    \uFEFFrules:
                    - {name: 支付失败, source: requests, conditions: [{measure: failures, atLeast: 1, minutes: 30, over: whole}]}
                    senders:
                    - {name: am, type: alertmanager, settings: {url: '%s'}}
                    - {name: mail, type: smtp, settings: {host: 127.0.0.1, port: '%d', security: plain, from: cat@example.org, to: ops@example.org}}
                    """.formatted(alertmanager.url(), mail.getSmtp().getPort()));
            standIns.forEach(one -> yaml.append("- {name: " + one.type() + ", type: " + one.type() + ", settings: "
                    + new ObjectMapper().valueToTree(one.settings()) + "}\n"));
            Path file = Files.writeString(
                    folder.resolve("alerts.yaml"), yaml.toString().replace("\n", "\r\n"));
            assertThat(catctl(server, "apply", "--dry-run", file.toString())).contains("add rule 支付失败", "dry run");
            assertThat(catctl(server, "apply", file.toString())).contains("add sender mail", "Applied.");
            assertThat(catctl(server, "export")).contains("支付失败").doesNotContain(StandIn.TOKEN, StandIn.SECRET);

            Await.until(() -> standIns.stream().noneMatch(one -> one.requests().isEmpty()));
            Await.until(() -> !alertmanager.firing().isEmpty() && mail.getReceivedMessages().length > 0);
            JsonNode alert = server.api().get("/api/v1/alerts").at("/alerts/0");
            assertThat(List.of(slack, wecom, feishu))
                    .allSatisfy(one -> assertThat(one.accepted()).hasSize(1));
            assertThat(List.of(hanging, failing))
                    .allSatisfy(one -> assertThat(one.accepted()).isEmpty());

            server.kill();
            hanging.recover();
            failing.recover();
            ServerProcess restarted = start();

            Await.until(() -> standIns.stream().noneMatch(one -> one.accepted().isEmpty()));
            assertThat(standIns).allSatisfy(one -> {
                assertThat(one.objections()).isEmpty();
                assertThat(one.accepted().get(0).text()).contains("支付失败", "商店");
            });
            assertThat(hanging.requests().stream()
                            .map(request -> request.json().path("id").asText())
                            .distinct())
                    .singleElement()
                    .asString()
                    .isNotEmpty();
            assertThat(restarted.api().get("/api/v1/alerts").path("alerts").findValuesAsText("id"))
                    .containsExactly(alert.path("id").asText());
            assertThat(server.output() + restarted.output()).doesNotContain(StandIn.TOKEN, StandIn.SECRET);
        } finally {
            mail.stop();
        }
    }

    /** Leaves the data of a server that stopped some minutes ago, so that the next need not wait for a minute to end. */
    private void leaveMinutesToEvaluate() {
        ManualClock clock = new ManualClock(now - 6 * MINUTE);
        try (Server earlier = new Server(
                List.of("--data-dir=" + data, "--port=0", "--http-port=0"),
                Map.of("CAT_ADMIN_TOKEN", ServerProcess.TOKEN),
                clock)) {
            earlier.start();
            Api api = new Api(earlier.httpPort(), ServerProcess.TOKEN);
            api.awaitReady();
            clock.advance(Duration.ofMinutes(2));
            Await.until(() -> api.get("/api/v1/alerts").path("judgedUntil").asLong() > now - 6 * MINUTE);
        }
    }

    private static String catctl(ServerProcess server, String... arguments) throws IOException, InterruptedException {
        Process process = installation
                .command(
                        "catctl",
                        Map.of(
                                "CAT_ADMIN_TOKEN",
                                ServerProcess.TOKEN,
                                "CAT_URL",
                                "http://127.0.0.1:" + server.httpPort()),
                        List.of(arguments))
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
