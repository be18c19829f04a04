package io.catamount.server;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TwoTeams.MARK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Walks every route of the OpenAPI document as one team, and looks for the text that the other has planted. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TeamIsolationTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String RULE =
            "{'name':'mine','source':'transaction','domain':'%s','per':['name'],'conditions':[{'measure':'count','atLeast':1}]}";

    /** How to call each route that is no GET, with %s for a service: the last segment of its path, and its body. */
    private static final Map<String, String> CHANGES =
            """
   announceDeploy - {'domain':'%s','description':'x'}
   prometheusRead - {}
   applyAlerting - {'yaml':'rules: [{name: x, source: requests, domain: %s, conditions: [{measure: count, atLeast: 1}]}]','dryRun':true}
   saveLimits - {'domain':'%s','rules':[]}
   rollBackLimits - {'domain':'%s','to':1}
   convertSentinelRules - {'json':'[]','domain':'%s'}
   acknowledgeAlert ALERT {}
   closeAlert none
   silence - {'domain':'%s','rule':'none','to':%d}
   unsilence SILENCE
   saveRule mine RULE
   removeRule mine
   saveSlo mine {'name':'mine','domain':'%s','percent':99}
   removeSlo mine
   saveDashboard mine {'name':'mine','title':'x','service':'%s','panels':[]}
   removeDashboard mine
   saveRoutes - {'routes':[{'domain':'%s','senders':['nobody']}]}
   saveSender mine {'type':'slack','settings':{'url':'http://127.0.0.1:1/'}}
   removeSender mine
   testSender retail {}
   saveTeam x {'name':'x','domains':['*']}
   removeTeam depot
   addUser - {'name':'x','role':'admin','password':'long enough password'}
   changeUser x {'role':'admin'}
   removeUser x
   changeOwnPassword - {'current':'x','password':'long enough password'}
   issueToken - {'name':'x','role':'admin'}
   revokeToken x
   retireServer 2
   importHour - {'domain':'%s','report':'event','hour':0,'rows':[]}
   removeImportedHour -
   saveSampling - {'share':1,'domains':[]}
   resetSampling -
   saveSlowCalls - {'ms':{},'domains':[]}
   resetSlowCalls -
   saveNameRules - {'paths':true,'sql':true,'patterns':[]}
   resetNameRules -
   signIn - {'name':'x','password':'x'}
   signOut -
   mcp - {'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'explore','arguments':{'domain':'%s','by':'name'}}}
   setUp - {'code':'x','name':'x','password':'long enough password'}
   """.lines().map(line -> line.split(" ", 2)).collect(Collectors.toMap(words -> words[0], words -> words[1]));

    private static final Set<String> ONLY_FOR_ALL_SERVICES = Set.of(
            "users",
            "tokens",
            "audit",
            "backup",
            "imports",
            "importHour",
            "removeImportedHour",
            "saveTeam",
            "removeTeam",
            "addUser",
            "changeUser",
            "removeUser",
            "issueToken",
            "revokeToken",
            "retireServer",
            "saveSampling",
            "resetSampling",
            "saveSlowCalls",
            "resetSlowCalls",
            "saveNameRules",
            "resetNameRules",
            "setUp");

    private TwoTeams teams;
    private JsonNode paths;
    private List<String> alertIds;
    private List<String> notifications;

    private record Call(String operation, String method, String uri, String body) {}

    private record Answer(int status, String text) {}

    @BeforeAll
    void start(@TempDir Path data) throws IOException {
        teams = new TwoTeams(data);
        paths = teams.server.api().get("/api/v1/openapi.json").path("paths");
        alertIds = teams.server.api().get("/api/v1/alerts").findValuesAsText("id");
        notifications = Stream.of(teams.retailsHook, teams.depotsHook)
                .map(hook -> hook.requests().get(0).json().path("id").asText())
                .toList();
    }

    @AfterAll
    void stop() {
        teams.close();
    }

    @Test
    void noRouteShowsWhatTheOtherTeamPlanted() {
        assertNoLeakTo("'teams': ['retail']");
    }

    @Tag("long")
    @Test
    void norDoesAnyToATokenThatIsHeldToPatterns() {
        assertNoLeakTo("'domains': ['shop*']");
    }

    private void assertNoLeakTo(String heldTo) {
        String token = teams.token("'role': 'admin', " + heldTo);
        Map<String, Integer> bestStatus = new TreeMap<>();
        Set<String> leaks = new TreeSet<>();
        for (Call call : calls()) {
            Answer answer = send(call, token);
            assertThat(answer.status).as("%s %s", call, answer).isLessThan(500);
            bestStatus.merge(call.operation + (call.method.equals("GET") ? "" : "!"), answer.status, Math::min);
            int at = answer.text.toLowerCase(Locale.ROOT).indexOf(MARK);
            if (at >= 0) {
                leaks.add(call.uri + " " + answer.text.substring(Math.max(0, at - 60), at + MARK.length()));
            }
        }

        assertThat(leaks).isEmpty();
        bestStatus.forEach((operation, status) -> {
            if (ONLY_FOR_ALL_SERVICES.contains(operation.replace("!", ""))) {
                assertThat(status).as(operation).isEqualTo(403);
            } else if (!operation.endsWith("!")) {
                assertThat(status)
                        .as("%s was never called in a way that works", operation)
                        .isLessThan(400);
            }
        });
    }

    @Test
    void theSameWalkFindsItForSomebodyWhoIsHeldToNothing() {
        Set<String> found = new TreeSet<>();
        for (Call call : calls()) {
            if (call.method.equals("GET")
                    && !found.contains(call.operation)
                    && send(call, TestServer.TOKEN)
                            .text
                            .toLowerCase(Locale.ROOT)
                            .contains(MARK)) {
                found.add(call.operation);
            }
        }

        assertThat(found)
                .contains(
                        "report-transaction",
                        "report-cross",
                        "report-dependency",
                        "report-storage",
                        "report-top",
                        "report-problem",
                        "report-business",
                        "report-state",
                        "diagnosis",
                        "changes",
                        "explore",
                        "profiles",
                        "hanging",
                        "trace",
                        "traceProfile",
                        "jaegerSearch",
                        "jaegerTrace",
                        "jaegerOperations",
                        "searchTraces",
                        "live",
                        "liveStream",
                        "applicationMetrics",
                        "catPage",
                        "catModel",
                        "backTest",
                        "alerts",
                        "alert",
                        "rules",
                        "slos",
                        "routes",
                        "silences",
                        "listSenders",
                        "listDeliveries",
                        "exportAlerting",
                        "limits",
                        "deploys",
                        "dashboards",
                        "instances",
                        "teams",
                        "getNameRules");
    }

    @Test
    void aSharedTraceAndTheMapShowTheOtherServicesTimeAndOutcome() {
        Api retail = teams.as("'role': 'viewer', 'teams': ['retail']");
        JsonNode other = retail.trace("shop-" + (NOW - MINUTE)).json().at("/trees/1");

        assertThat(other.path("domain").asText() + " " + other.path("parent").isObject())
                .isEqualTo("stock true");
        assertThat(other.path("spans"))
                .singleElement()
                .satisfies(span -> assertThat(span.path("durationMs").asInt() + " " + span.path("failed"))
                        .isEqualTo("9 true"));
        assertThat(retail.get("/api/v1/reports/dependency")
                        .path("rows")
                        .valueStream()
                        .map(row -> row.path("caller").asText() + ">"
                                + row.path("callee").asText()))
                .containsExactlyInAnyOrder("shop>stock", "stock>shop", "shop>orders");
        assertThat(retail.get("/api/v1/reports/top").path("rows").findValuesAsText("domain"))
                .containsExactly("shop");
        assertThat(retail.get("/api/v1/explore").at("/total/count").asInt()).isEqualTo(41 * 30);
        assertThat(retail.call("/api/v1/reports/transaction?domain=stock")
                        .json()
                        .path("reason")
                        .asText())
                .isEqualTo("services");
    }

    @Test
    void eachTeamIsNotifiedOfItsOwnWithItsRunbookAndNoneOfTheOthersText() {
        JsonNode alert = teams.retailsHook.requests().get(0).json().at("/alerts/0");

        assertThat(Stream.of("domain", "owner", "runbookUrl")
                        .map(field -> alert.path(field).asText()))
                .containsExactly("shop", "retail", "https://wiki.example/shop");
        assertThat(alert.path("findings")).isNotEmpty();
        assertThat(teams.retailsHook.requests())
                .allSatisfy(request -> assertThat(request.body()).doesNotContainIgnoringCase(MARK));
        assertThat(teams.depotsHook.requests())
                .allSatisfy(request ->
                        assertThat(request.json().findValuesAsText("domain")).containsOnly("stock"));
    }

    private List<Call> calls() {
        List<Call> calls = new ArrayList<>();
        paths.properties()
                .forEach(path -> path.getValue().properties().stream()
                        .filter(method -> !method.getKey().equals("parameters"))
                        .forEach(method -> {
                            String operation =
                                    method.getValue().path("operationId").asText();
                            if (method.getKey().equals("get")) {
                                uris(path.getKey(), operation, method.getValue())
                                        .forEach(uri -> calls.add(new Call(operation, "GET", uri, "")));
                            } else {
                                calls.addAll(
                                        changes(path.getKey(), method.getKey().toUpperCase(Locale.ROOT), operation));
                            }
                        }));
        return calls;
    }

    private List<Call> changes(String path, String method, String operation) {
        assertThat(CHANGES).as("how to call %s %s", method, path).containsKey(operation);
        String[] words = (CHANGES.get(operation) + " ").split(" ", 2);
        List<String> segments = switch (words[0]) {
            case "ALERT" -> alertIds;
            case "SILENCE" -> teams.server.api().get("/api/v1/silences").findValuesAsText("id");
            default -> List.of(words[0]);
        };
        return segments.stream()
                .flatMap(segment -> Stream.of("shop", "stock")
                        .map(service -> new Call(
                                operation,
                                method,
                                path.replaceFirst("\\{\\w+}", segment),
                                words[1].strip()
                                        .replace("RULE", RULE)
                                        .replace("%s", service)
                                        .replace("%d", Long.toString(NOW + 9 * MINUTE))
                                        .replace('\'', '"'))))
                .toList();
    }

    /** For each service and for none: the route as it is, and with each other parameter that it has, one at a time. */
    private List<String> uris(String path, String operation, JsonNode described) {
        List<String> uris = List.of(path + "?");
        List<String> options = new ArrayList<>(List.of(""));
        for (JsonNode parameter : described.path("parameters")) {
            String name = parameter.path("name").asText();
            List<String> values = valuesOf(operation, name, parameter);
            if (parameter.path("in").asText().equals("path")
                    || parameter.path("required").asBoolean()
                    || name.equals("domain")) {
                assertThat(values).as("a value for %s of %s", name, path).isNotEmpty();
                boolean inPath = parameter.path("in").asText().equals("path");
                uris = uris.stream()
                        .flatMap(uri -> values.stream()
                                .filter(value -> !inPath || !value.isEmpty())
                                .map(value -> inPath
                                        ? uri.replace("{" + name + "}", Api.escape(value))
                                        : uri + name + "=" + Api.escape(value) + "&"))
                        .toList();
            } else {
                values.forEach(value -> options.add(name + "=" + Api.escape(value)));
            }
        }
        if (path.contains("{id}") && uris.get(0).contains("{id}")) {
            uris = valuesOf(operation, "id", described).stream()
                    .map(id -> path.replace("{id}", id) + "?")
                    .toList();
        }

        assertThat(uris).as("how to call %s", path).isNotEmpty().noneMatch(uri -> uri.contains("{"));
        return uris.stream()
                .flatMap(uri -> (operation.endsWith("Stream")
                                ? List.of("seconds="
                                        + described.findParents("maximum").stream()
                                                .mapToInt(schema ->
                                                        schema.path("maximum").asInt())
                                                .min()
                                                .orElseThrow())
                                : options)
                        .stream().map(option -> uri + option))
                .toList();
    }

    private List<String> valuesOf(String operation, String name, JsonNode parameter) {
        JsonNode choices = parameter.at("/schema/enum");
        return switch (name) {
            case "domain" -> List.of("shop", "stock", "");
            case "id" ->
                operation.equals("alert")
                        ? alertIds
                        : List.of(
                                "shop-" + (NOW - MINUTE),
                                "stock-" + (NOW - MINUTE),
                                "shop-" + (NOW - MINUTE + 1),
                                "%016x%016x".formatted(1, NOW - MINUTE));
            case "service" -> List.of("shop", "stock");
            case "namespace" -> operation.startsWith("jaeger") ? List.of("(none)") : List.of();
            case "tree" -> List.of("1");
            case "team" -> List.of("depot", "retail");
            case "text" -> List.of("ebra", "stock-" + (NOW - MINUTE));
            case "notification" -> notifications;
            case "rule" ->
                Stream.of("shop", "stock", "*")
                        .map(service -> RULE.formatted(service).replace('\'', '"'))
                        .toList();
            case "days" -> List.of("1");
            case "seconds" -> List.of("60");
            case "type" -> List.of("URL", "SQL");
            case "name" ->
                operation.equals("proposeLimit")
                        ? List.of("/pay")
                        : parameter.path("in").asText().equals("path") && operation.startsWith("console")
                                ? Pattern.compile("console/([\\w.-]+\\.css)")
                                        .matcher(teams.server.api().call("/").body())
                                        .results()
                                        .map(found -> found.group(1))
                                        .toList()
                                : List.of();
            case "by" ->
                operation.startsWith("report-")
                        ? teams.server
                                .api()
                                .get("/api/v1/reports")
                                .path("reports")
                                .valueStream()
                                .filter(report -> operation.equals(
                                        "report-" + report.path("name").asText()))
                                .flatMap(report ->
                                        report.path("dimensions").valueStream().map(JsonNode::asText))
                                .toList()
                        : List.of("name", "host", "version", "type,status");
            default ->
                choices.isArray()
                        ? choices.valueStream().map(JsonNode::asText).toList()
                        : parameter.at("/schema/type").asText().equals("boolean") ? List.of("true") : List.of();
        };
    }

    private Answer send(Call call, String token) {
        try {
            HttpResponse<InputStream> response = HTTP.send(
                    HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + teams.server.httpPort() + call.uri))
                            .headers("Authorization", "Bearer " + token, "Content-Type", "application/json")
                            .method(call.method, HttpRequest.BodyPublishers.ofString(call.body))
                            .build(),
                    HttpResponse.BodyHandlers.ofInputStream());
            try (InputStream body =
                    response.headers().firstValue("Content-Encoding").isPresent()
                            ? new GZIPInputStream(response.body())
                            : response.body()) {
                String text =
                        response.headers().firstValue("Content-Type").orElse("").startsWith("text/event-stream")
                                ? new BufferedReader(new InputStreamReader(body, UTF_8)).readLine()
                                : new String(body.readAllBytes(), UTF_8);
                return new Answer(response.statusCode(), response.headers().map() + text);
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(call.toString(), e);
        }
    }
}
