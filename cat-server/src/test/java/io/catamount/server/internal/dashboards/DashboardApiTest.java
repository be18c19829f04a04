package io.catamount.server.internal.dashboards;

import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.server.TestServer;
import io.catamount.testkit.Api;
import io.catamount.testkit.Call;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dashboards by their own routes, and as a section of the file of definitions. */
class DashboardApiTest {
    private static final String FILE = """
            dashboards:
              - name: checkout
                title: 结算
                service: shop
                range: 3h
                panels:
                  - page: transactions
                    panel: latency
                    width: half
                    params:
                      type: URL
                      name: /订单/{id}
                      compare: day
                  - {page: events, panel: table, params: {type: Cache, by: name}}
                  - {page: business, panel: sum, service: pay, params: {name: 1.10, tags: ''}}
                  - {page: explore, panel: heat-map, service: '*', params: {where.tenant.id: acme}}
            """;

    @TempDir
    static Path data;

    private static TestServer server;

    @BeforeAll
    static void start() throws IOException {
        server = new TestServer(data, NOW);
        server.deliver(new Sender("shop"), Call.transaction("URL", "/pay", NOW, 1));
        addTeam("retail", "shop");
        addTeam("depot", "stock");
    }

    @BeforeEach
    void removeAll() {
        names(server.api()).forEach(name -> call(server.api(), "DELETE", "dashboards/" + name, ""));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void whatIsExportedAppliesAsItIsAndOutlivesARestart() {
        assertThat(apply(server.api(), FILE)).containsExactly("add dashboard checkout");
        JsonNode stored = server.api().get("/api/v1/dashboards");
        String yaml = exported(server.api(), "");

        assertThat(stored.at("/dashboards/0/panels/2/params").toString())
                .isEqualTo("{\"name\":\"1.10\",\"tags\":\"\"}");
        assertThat(apply(server.api(), "\uFEFF" + FILE.replace("\n", "\r\n"))).isEmpty();
        assertThat(apply(server.api(), "slos: []")).isEmpty();
        assertThat(apply(server.api(), "dashboards: []")).containsExactly("remove dashboard checkout");
        assertThat(apply(server.api(), yaml)).containsExactly("add dashboard checkout");
        server.restartAfter(Duration.ZERO);
        assertThat(server.api().get("/api/v1/dashboards")).isEqualTo(stored);
    }

    @Test
    void aDryRunListsTheChangesAndMakesNone() {
        apply(server.api(), FILE);
        String before = exported(server.api(), "");

        Api.Reply reply = post(server.api(), FILE.replace("3h", "6h") + "  - {name: b, title: B, panels: []}", true);

        assertThat(changes(reply)).containsExactly("change dashboard checkout", "add dashboard b");
        assertThat(exported(server.api(), "")).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            name: checkout     | name: check out   | 2  | up to 64 letters
            title: 结算         | titel: 结算        | 3  | no field
            service: shop      | team: nobody      | 4  | no team "nobody"
            service: shop      | service: '*'      | 4  | name one service
            range: 3h          | range: 2h         | 5  | one of 15m, 1h
            page: transactions | page: transaction | 7  | and no "transaction"
            panel: latency     | panel: p99        | 8  | transactions has totals, rate, latency
            width: half        | width: 6          | 9  | one of third, half, full
            type: URL          | typ: URL          | 11 | transactions has type, name
            type: URL          | type:             | 11 | must be a string
            compare: day       | compare: month    | 13 | day or week
            by: name           | by: type          | 14 | one of name; host
            name: 1.10,        | host: a,          | 15 | needs the parameter name
            service: pay       | service: '*'      | 15 | one service at a time
            where.tenant.id    | tenant.id         | 16 | where.KEY
            """)
    void aBadFileNamesItsLineAndChangesNothing(String good, String bad, int line, String cause) {
        Api.Reply reply = post(server.api(), FILE.replace(good, bad), false);

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().path("detail").asText())
                .startsWith("line " + line + ": ")
                .contains(cause);
        assertThat(names(server.api())).isEmpty();
    }

    @Test
    void whatIsPastALimitOrThereTwiceIsRefused() {
        String panel = "{page: slos, panel: table, title: " + "t".repeat(1_024) + ", params: {sort: "
                + "s".repeat(1_024) + "}}";
        Map.of(
                        withPanels(61, "{page: slos, panel: table}"),
                        "at most 60",
                        withPanels(40, panel),
                        "at most 65536 characters",
                        withDashboards(1_001),
                        "at most 1000",
                        FILE + "  - {name: checkout, title: B, panels: []}",
                        "there twice")
                .forEach((yaml, cause) ->
                        assertThat(post(server.api(), yaml, true).body()).contains(cause));
        assertThat(changes(post(server.api(), withPanels(60, "{page: slos, panel: table}"), true)))
                .hasSize(1);
        assertThat(changes(post(server.api(), withDashboards(1_000), true))).hasSize(1_000);
    }

    private static String withPanels(int count, String panel) {
        return "dashboards: [{name: a, title: A, panels: " + Collections.nCopies(count, panel) + "}]";
    }

    private static String withDashboards(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{name: d" + i + ", title: A, panels: []}")
                .collect(Collectors.joining(", ", "dashboards: [", "]"));
    }

    @Test
    void aSaveOverANewerRevisionIsRefusedAndChangesAreAudited() {
        Api admin = server.api();
        String first = save(admin, "a?new=true", "'title': 'One'")
                .json()
                .path("revision")
                .asText();
        String second = save(admin, "a?revision=" + first, "'title': 'Two'")
                .json()
                .path("revision")
                .asText();

        assertThat(save(admin, "a?revision=" + first, "'title': 'Lost'").body()).contains("\"conflict\"");
        assertThat(save(admin, "a?new=true", "'title': 'Lost'").body()).contains("\"taken\"");
        assertThat(call(admin, "DELETE", "dashboards/a?revision=" + first, "").status())
                .isEqualTo(409);
        assertThat(call(admin, "PUT", "dashboards/a", "{'name': 'b', 'title': 'B', 'panels': []}")
                        .status())
                .isEqualTo(400);
        JsonNode found = admin.get("/api/v1/dashboards?name=a");
        assertThat(found.at("/dashboards/0/title").asText()).isEqualTo("Two");
        assertThat(found.at("/revisions/a").asText()).isEqualTo(second);
        assertThat(admin.get("/api/v1/dashboards?name=b").path("dashboards")).isEmpty();

        assertThat(call(admin, "DELETE", "dashboards/a?revision=" + second, "").status())
                .isEqualTo(204);
        assertThat(save(admin, "a?revision=" + second, "'title': 'Lost'").status())
                .isEqualTo(409);
        assertThat(admin.get("/api/v1/audit").findValuesAsText("action"))
                .startsWith("dashboard.remove", "dashboard.save", "dashboard.save");
    }

    @Test
    void oneIsReadAndSavedWithoutReadingTheOthers() throws SQLException {
        save(server.api(), "mine", "'title': 'A'");
        save(server.api(), "damaged", "'title': 'B'");
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:sqlite:" + data.resolve("reports.db").toUri());
                Statement sql = connection.createStatement()) {
            sql.execute("update cat_document set content = cast('{' as blob) where cast(name as text) = 'damaged'");
            Api.Reply all = server.api().call("/api/v1/dashboards");
            Api.Reply saved = save(server.api(), "mine", "'title': 'Read alone'");
            Api.Reply one = server.api().call("/api/v1/dashboards?name=mine");
            sql.execute("delete from cat_document where cast(name as text) = 'damaged'");

            assertThat(all.status()).isEqualTo(503);
            assertThat(saved.status()).isEqualTo(200);
            assertThat(one.body()).contains("Read alone");
        }
    }

    @Test
    void thePagesThatAreListedAsAcrossServicesTakeAPanelOfAll() {
        List<String> pages = server.api()
                .get("/api/v1/dashboards")
                .path("pagesAcrossServices")
                .valueStream()
                .map(JsonNode::asText)
                .toList();

        assertThat(pages).containsExactly("storage", "overview", "slos", "explore");
        assertThat(pages)
                .allSatisfy(page -> assertThat(changes(post(
                                server.api(), withPanels(1, "{page: " + page + ", panel: table, service: '*'}"), true)))
                        .hasSize(1));
    }

    @Test
    void aCallerSeesTheirTeamsAndTheSharedOnesThatNameOnlyTheirServices() {
        apply(server.api(), """
                dashboards:
                  - {name: any, title: A, panels: [{page: slos, panel: table, service: '*'}]}
                  - {name: depots, title: A, team: depot, panels: []}
                  - {name: mixed, title: A, service: shop, panels: [{page: events, panel: rate, service: stock}]}
                  - {name: of-shop, title: A, service: shop, panels: []}
                  - {name: of-stock, title: A, service: stock, panels: []}
                  - {name: retails, title: A, team: retail, panels: []}
                """);

        assertThat(names(as("'teams': ['retail']"))).containsExactly("any", "of-shop", "retails");
        assertThat(names(as("'domains': ['shop'], 'environments': ['(none)']"))).containsExactly("any", "of-shop");
        assertThat(names(as("'domains': ['billing/*']"))).containsExactly("any");
        assertThat(as("'teams': ['retail']")
                        .get("/api/v1/dashboards?name=depots")
                        .toString())
                .doesNotContain("depots");
    }

    @Test
    void aSharedOneIsHiddenFromThoseWhoLackItsEnvironmentOrAServiceInItsFilters() {
        apply(server.api(), """
                dashboards:
                  - {name: live, title: A, environment: production, panels: [{page: slos, panel: table, service: '*'}]}
                  - {name: live-shop, title: A, service: shop, environment: production, panels: []}
                  - {name: plain-shop, title: A, service: shop, environment: (none), panels: []}
                  - name: shops-sql
                    title: A
                    panels: [{page: storage, panel: table, service: '*', params: {caller: shop}}]
                  - name: stocks-spans
                    title: A
                    panels: [{page: explore, panel: table, service: '*', params: {where.domain: stock}}]
                  - name: stocks-sql
                    title: A
                    panels: [{page: storage, panel: table, service: '*', params: {caller: stock}}]
                """);

        assertThat(names(as("'domains': ['shop'], 'environments': ['(none)']")))
                .containsExactly("plain-shop", "shops-sql");
        assertThat(names(as("'teams': ['retail']"))).containsExactly("live-shop", "plain-shop", "shops-sql");
    }

    @Test
    void aMemberChangesOnlyTheirTeams() {
        Api retail = as("'teams': ['retail']");
        save(server.api(), "shared", "'title': 'A'");
        save(server.api(), "depots", "'title': 'A', 'team': 'depot'");
        JsonNode before = server.api().get("/api/v1/dashboards");

        assertThat(List.of(
                        save(retail, "shared", "'title': 'B'"),
                        save(retail, "depots", "'title': 'B', 'team': 'retail'"),
                        save(retail, "new", "'title': 'B', 'team': 'depot'"),
                        call(retail, "DELETE", "dashboards/shared", ""),
                        call(retail, "DELETE", "dashboards/depots", ""),
                        save(as("'teams': ['retail', 'depot']"), "new", "'title': 'B'"),
                        save(as("'domains': ['shop']"), "new", "'title': 'B'")))
                .extracting(Api.Reply::status)
                .containsOnly(403);
        assertThat(server.api().get("/api/v1/dashboards")).isEqualTo(before);
        assertThat(save(retail, "new", "'title': 'B'")
                        .json()
                        .at("/dashboard/team")
                        .asText())
                .isEqualTo("retail");
    }

    @Test
    void aFileReplacesOnlyTheDashboardsOfItsTeam() {
        Api retail = as("'teams': ['retail']");
        Api held = as("'domains': ['shop']");
        apply(server.api(), FILE);
        apply(server.api(), "{team: depot, dashboards: [{name: depots, title: A, panels: []}]}");
        apply(retail, "dashboards: [{name: retails, title: A, panels: []}]");

        assertThat(exported(retail, "")).contains("retails").doesNotContain("depots", "checkout");
        assertThat(exported(server.api(), "depot")).contains("depots").doesNotContain("retails", "checkout");
        assertThat(exported(server.api(), "")).contains("checkout").doesNotContain("retails", "depots");
        assertThat(apply(held, exported(held, ""))).isEmpty();
        assertThat(post(retail, FILE, false).body()).contains("line 2", "somebody else has one");
        assertThat(post(retail, "dashboards: [{name: x, title: A, team: depot, panels: []}]", false)
                        .body())
                .contains("the file's own");
        assertThat(post(held, "dashboards: [{name: x, title: A, panels: []}]", false)
                        .body())
                .contains("only a team's file");

        assertThat(apply(retail, "dashboards: []")).containsExactly("remove dashboard retails");
        assertThat(apply(server.api(), "dashboards: [{name: depots, title: B, panels: []}]"))
                .containsExactly("change dashboard depots", "remove dashboard checkout");
        assertThat(server.api().get("/api/v1/dashboards").findValuesAsText("team"))
                .containsExactly("depot");
    }

    @Test
    void theDashboardOfATeamThatIsGoneIsInTheFileOfNoTeam() {
        addTeam("old", "legacy");
        Api member = as("'teams': ['old']");
        save(member, "left", "'title': 'A'");
        call(server.api(), "DELETE", "teams/old", "");

        assertThat(names(member)).isEmpty();
        assertThat(apply(server.api(), exported(server.api(), ""))).isEmpty();
        assertThat(apply(server.api(), "dashboards: []")).containsExactly("remove dashboard left");
    }

    /** The JSON has single quotes. */
    private static Api.Reply call(Api caller, String method, String path, String json) {
        return caller.call(method, "/api/v1/" + path, json.replace('\'', '"'));
    }

    private static void addTeam(String name, String service) {
        String team = "{'name': '" + name + "', 'domains': ['" + service + "']}";
        assertThat(call(server.api(), "PUT", "teams/" + name, team).status()).isEqualTo(204);
    }

    private static Api as(String heldTo) {
        String token = "{'name': '" + UUID.randomUUID() + "', 'role': 'editor', " + heldTo + "}";
        return new Api(
                server.httpPort(),
                call(server.api(), "POST", "tokens", token)
                        .json()
                        .path("secret")
                        .asText());
    }

    private static Api.Reply save(Api caller, String nameAndQuery, String fields) {
        String name = nameAndQuery.replaceFirst("\\?.*", "");
        return call(
                caller, "PUT", "dashboards/" + nameAndQuery, "{'name': '" + name + "', 'panels': [], " + fields + "}");
    }

    private static List<String> names(Api caller) {
        return caller.get("/api/v1/dashboards")
                .path("dashboards")
                .valueStream()
                .map(dashboard -> dashboard.path("name").asText())
                .toList();
    }

    private static String exported(Api caller, String team) {
        return caller.get("/api/v1/alerting?team=" + team).path("yaml").asText();
    }

    private static Api.Reply post(Api caller, String yaml, boolean dryRun) {
        return caller.call(
                "POST",
                "/api/v1/alerting",
                new ObjectMapper()
                        .createObjectNode()
                        .put("yaml", yaml)
                        .put("dryRun", dryRun)
                        .toString());
    }

    private static List<String> apply(Api caller, String yaml) {
        return changes(post(caller, yaml, false));
    }

    private static List<String> changes(Api.Reply reply) {
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        return reply.json().path("changes").valueStream().map(JsonNode::asText).toList();
    }
}
