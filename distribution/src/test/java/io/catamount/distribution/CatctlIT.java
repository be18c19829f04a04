package io.catamount.distribution;

import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.distribution.Installation.Outcome;
import io.catamount.testkit.Api;
import io.catamount.testkit.Certificates;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class CatctlIT extends PackagedProduct {
    @Test
    void aFirstStartMakesATokenWithWhichCatctlShowsReportsAndTraces() throws IOException {
        ServerProcess server = launch();
        Path tokenFile = data.resolve("admin-token");
        String token = Files.readString(tokenFile).strip();
        assertThat(server.output()).contains(tokenFile.toString()).doesNotContain(token);
        Sender sender = new Sender("shop");
        send(
                server,
                3,
                i -> sender.binary(transaction("URL", "/订单", now, 25_000)
                        .with(event("Error", "Late\033[2J", now + 5)
                                .status("ERROR")
                                .data("Late\n\tat Pay.run"))));
        new Api(server.httpPort(), token).awaitSettled(3);

        assertThat(catctl(server, "report --domain shop --type URL --name /订单 --last 15m")
                        .out())
                .containsPattern("URL +/订单 +3 +0 ")
                .contains("Complete and exact.");
        assertThat(catctl(server, "trace " + sender.lastId()).out())
                .contains("25.000 * URL /订单", "Error Late\\u001b[2J  FAILED: ERROR", "|     at Pay.run");
        assertThat(catctl(server, "traces --domain shop --last 15m --type Error --failed --limit 2")
                        .out())
                .contains("URL /订单  FAILED Error Late", sender.lastId(), "There are more. To go on, add --next ");
        assertThat(catctl(server, "traces --domain shop --period day --zone +05:30 --date " + now)
                        .out())
                .contains("T00:00:00+05:30 to ", sender.lastId());
        assertThat(catctl(server, "traces --domain shop --next 0_1_0_0_0 --zone Mars")
                        .err())
                .contains("zone must be a name");
        assertThat(catctl(server, "traces --domain shpo").err())
                .contains("no domain is named \"shpo\"; the server has shop");
        assertThat(total(new ObjectMapper()
                        .readTree(catctl(server, "report event --domain shop --json")
                                .out())))
                .isEqualTo(3);
        assertThat(catctl(server, "report state --domain shop").out()).contains("10.0.0.1");
        assertThat(catctl(server, "domains").out()).isEqualTo("shop\n");
        assertThat(catctl(server, "state").out()).contains("received 3, counted 3");
        assertOneLineError(catctl(server, "report"), 2, "the server has shop");
    }

    @Test
    void aPipelineAnnouncesAChangeAndGetsItsVerdictAsAnExitStatus() throws IOException {
        ServerProcess server = launch();
        Api api = new Api(
                server.httpPort(), Files.readString(data.resolve("admin-token")).strip());
        long change = now / 60_000 * 60_000 - 480_000;
        List<Sender> senders = List.of(new Sender("good"), new Sender("bad"));
        send(server, 2_400, i -> {
            long millis = change + (i - 1_200) * 300L;
            return senders.get(i % 2)
                    .binary(transaction("URL", "/pay", millis, 25_000)
                            .status(i % 4 == 1 && millis >= change ? "500" : "0"));
        });
        api.awaitSettled(2_400);
        for (String domain : List.of("good", "bad")) {
            api.call(
                    "POST",
                    "/api/v1/deploys",
                    "{\"domain\":\"%s\",\"description\":\"a larger pool\",\"time\":%d}".formatted(domain, change));
        }

        assertThat(catctl(server, "verdict --domain good").status()).isZero();
        assertThat(catctl(server, "verdict --domain bad")).satisfies(result -> {
            assertThat(result.status()).isEqualTo(3);
            assertThat(result.out())
                    .startsWith("bad: The change to bad is worse than what ran before. URL /pay fails more");
        });
        assertThat(catctl(server, "deploy --domain good --version 2.0").out())
                .isEqualTo("Announced a change to good.\n");
        assertThat(catctl(server, "verdict --domain good --version 2.0").status())
                .isEqualTo(4);
        assertThat(catctl(server, "diagnose --from " + change).out())
                .contains(" 1. bad: URL /pay in bad fails with 500");
    }

    @Test
    void theLoggedLinkCreatesAnAdministratorWhoseLostPasswordCatctlResets() throws Exception {
        ServerProcess server = launch();
        Matcher link =
                Pattern.compile("administrator at (\\S+)/#/setup\\?code=(\\w+)").matcher(server.output());
        assertThat(link.find()).as(server.output()).isTrue();
        assertThat(post(
                        link.group(1) + "/setup",
                        Map.of("code", link.group(2), "name", "小明", "password", "soon forgotten")))
                .isEqualTo(200);
        Path input = data.resolveSibling("input");
        String fromInput = " < '" + input + "'";

        Files.writeString(input, "short\n");
        assertOneLineError(catctl(server, "reset-password 小明" + fromInput), 1, "from 10 to 256 characters");
        assertOneLineError(catctl(server, "reset-password 小明 < /dev/null"), 1, "standard input must be");
        Files.writeString(input, " 新的 \"pass\" word \r\n");
        assertOneLineError(catctl(server, "reset-password nobody" + fromInput), 1, "There is no user \"nobody\"");
        assertThat(catctl(server, "reset-password 小明" + fromInput).out()).startsWith("小明 has a new password");

        String session = link.group(1) + "/session";
        assertThat(post(session, Map.of("name", "小明", "password", "soon forgotten")))
                .isEqualTo(401);
        assertThat(post(session, Map.of("name", "小明", "password", " 新的 \"pass\" word ")))
                .isEqualTo(200);
        assertThat(server.output()).doesNotContain("forgotten", "新的");
    }

    private static int post(String url, Map<String, String> fields) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(new ObjectMapper().writeValueAsBytes(fields)))
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    @Test
    void catctlReachesAServerWithItsOwnCertificate() throws Exception {
        Certificates.Pem pem = Certificates.makePem(data.resolve("..").normalize(), "ip:127.0.0.1");
        ServerProcess server = launch("--https-port=0", "--tls-cert=" + pem.chain(), "--tls-key=" + pem.key());
        Matcher link = Pattern.compile("https://127.0.0.1:(\\d+)").matcher(server.output());
        assertThat(link.find()).as(server.output()).isTrue();
        String state = "state --url " + link.group();
        String trusting = " --ca-file '" + pem.chain() + "'";

        assertThat(catctl(server, state + trusting).out()).contains("received 0");
        assertOneLineError(catctl(server, "state"), 1, "Use https and port " + link.group(1));
        assertOneLineError(catctl(server, state), 1, "give its certificate as --ca-file");
        assertOneLineError(catctl(server, state.replace("127.0.0.1", "localhost") + trusting), 1, "cannot trust");
        assertOneLineError(catctl(server, state + " --ca-file '" + pem.key() + "'"), 1, "must hold PEM certificates");
    }

    @Test
    void everyErrorIsOneLine() throws IOException {
        ServerProcess server = start();
        String token = " --token " + ServerProcess.TOKEN;

        assertOneLineError(catctl(server, "state"), 1, "no token: cannot read " + data);
        assertOneLineError(catctl(server, "state --token wrong"), 1, "The token is not this server's.");
        assertOneLineError(catctl(server, "trace nothing" + token), 1, "The trace nothing is unknown.");
        assertOneLineError(catctl(server, "report --domain shop --last soon" + token), 2, "--last must be like 15m");
        assertOneLineError(catctl(server, "state --url nonsense" + token), 1, "--url must look like");
        assertOneLineError(catctl(server, ""), 2, "subcommand");
        server.kill();
        assertOneLineError(
                catctl(server, "state" + token), 1, "cannot connect to http://127.0.0.1:" + server.httpPort());
    }

    /** Runs in an ASCII locale. The arguments go by way of a script, as this JVM's own locale might mangle them. */
    private Outcome catctl(ServerProcess server, String arguments) throws IOException {
        Map<String, String> variables = Map.of(
                "LC_ALL", "C", "CAT_URL", "http://127.0.0.1:" + server.httpPort(), "CAT_DATA_DIR", data.toString());
        ProcessBuilder command = installation.command("catctl", variables, List.of());
        Path script = Files.writeString(data.resolveSibling("call.sh"), "exec \"$1\" " + arguments, UTF_8);
        Outcome outcome = Installation.run(
                command.command("sh", script.toString(), command.command().get(0)));
        System.out.println("$ catctl " + arguments + "\n" + outcome.out() + outcome.err());
        return outcome;
    }

    private static void assertOneLineError(Outcome outcome, int status, String text) {
        assertThat(outcome.err()).hasLineCount(1).startsWith("catctl: ").contains(text);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.status()).isEqualTo(status);
    }
}
