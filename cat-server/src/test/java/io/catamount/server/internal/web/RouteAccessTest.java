package io.catamount.server.internal.web;

import static io.catamount.server.TestServer.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Walks every route as every kind of caller. A new route fails here until it is in the table. */
class RouteAccessTest {
    private static final List<String> RANKS = List.of("anyone", "viewer", "editor", "admin");

    /** HEAD goes with GET. */
    private static final Map<String, String> LEAST_ROLES =
            """
            anyone GET /
            anyone GET /console/:name
            anyone GET /healthz
            anyone GET /readyz
            anyone GET /cat/s/router
            anyone GET /session
            anyone POST /session
            anyone DELETE /session
            anyone POST /setup
            viewer GET /metrics
            viewer GET /metrics/applications
            viewer GET /cat/r/:page
            viewer GET /cat/r/m/:id
            viewer GET /cat/r/model/:report/:domain/:period
            viewer GET /api/v1/openapi.json
            viewer GET /api/v1/state
            viewer GET /api/v1/domains
            viewer GET /api/v1/reports
            viewer GET /api/v1/reports/:name
            viewer GET /api/v1/changes
            viewer GET /api/v1/diagnosis
            viewer GET /api/v1/explore
            viewer GET /api/v1/explore/attributes
            viewer GET /api/v1/profiles
            viewer GET /api/v1/hanging
            viewer GET /api/v1/traces/:id/profile
            viewer GET /api/v1/deploys
            viewer GET /api/v1/deploys/verdict
            editor POST /api/v1/deploys
            viewer GET /api/v1/dashboards
            editor PUT /api/v1/dashboards/:name
            editor DELETE /api/v1/dashboards/:name
            viewer GET /api/v1/instances
            viewer POST /api/v1/prometheus/read
            viewer GET /api/v1/live
            viewer GET /api/v1/live/stream
            viewer GET /api/v1/live/tree
            viewer GET /api/v1/live/tree/stream
            viewer GET /api/v1/traces
            viewer GET /api/v1/traces/:id
            viewer GET /jaeger/api/services
            viewer GET /jaeger/api/services/:service/operations
            viewer GET /jaeger/api/services/:namespace/:service/operations
            viewer GET /jaeger/api/operations
            viewer GET /jaeger/api/traces
            viewer GET /jaeger/api/traces/:id
            viewer GET /jaeger/api/dependencies
            viewer POST /mcp
            viewer GET /api/v1/clients
            viewer GET /api/v1/intake
            viewer GET /api/v1/settings/sampling
            viewer GET /api/v1/settings/slow-calls
            viewer GET /api/v1/settings/names
            viewer PUT /api/v1/me/password
            editor PUT /api/v1/settings/sampling
            editor DELETE /api/v1/settings/sampling
            editor PUT /api/v1/settings/slow-calls
            editor DELETE /api/v1/settings/slow-calls
            editor PUT /api/v1/settings/names
            editor DELETE /api/v1/settings/names
            viewer GET /api/v1/alerts
            viewer GET /api/v1/alert-history
            viewer GET /api/v1/alerts/:id
            viewer GET /api/v1/silences
            viewer GET /api/v1/rules
            viewer GET /api/v1/slos
            viewer GET /api/v1/routes
            viewer GET /api/v1/back-test
            viewer GET /api/v1/rule-coverage
            viewer GET /api/v1/alerting
            editor POST /api/v1/alerting
            viewer GET /api/v1/limits
            viewer GET /api/v1/limits/versions
            viewer GET /api/v1/limits/proposal
            editor PUT /api/v1/limits
            editor POST /api/v1/limits/rollback
            editor POST /api/v1/limits/sentinel
            editor POST /api/v1/alerts/:id/acknowledgement
            editor DELETE /api/v1/alerts/:id
            editor POST /api/v1/silences
            editor DELETE /api/v1/silences/:id
            editor PUT /api/v1/rules/:name
            editor DELETE /api/v1/rules/:name
            editor PUT /api/v1/slos/:name
            editor DELETE /api/v1/slos/:name
            editor PUT /api/v1/routes
            viewer GET /api/v1/senders
            viewer GET /api/v1/deliveries
            editor POST /api/v1/senders/:name/test
            admin PUT /api/v1/senders/:name
            admin DELETE /api/v1/senders/:name
            admin GET /api/v1/users
            admin POST /api/v1/users
            admin PUT /api/v1/users/:name
            admin DELETE /api/v1/users/:name
            admin GET /api/v1/tokens
            admin POST /api/v1/tokens
            admin DELETE /api/v1/tokens/:id
            viewer GET /api/v1/teams
            admin PUT /api/v1/teams/:name
            admin DELETE /api/v1/teams/:name
            admin GET /api/v1/audit
            admin GET /api/v1/backup
            admin GET /api/v1/imports
            admin POST /api/v1/imports
            admin DELETE /api/v1/imports
            admin DELETE /api/v1/servers/:node
            """.lines().map(line -> line.split(" ", 2)).collect(Collectors.toMap(row -> row[1], row -> row[0]));

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = new TestServer(data, NOW);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theTableHasEveryRoute(@TempDir Path data) throws IOException {
        assertThat(TestServer.mountedRoutes(data).stream()
                        .map(route -> route.replaceFirst("^HEAD", "GET"))
                        .map(route -> route.replaceFirst("/reports/\\w+$", "/reports/:name"))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(LEAST_ROLES.keySet());
    }

    @Test
    void aStrangerReachesOnlyTheOpenRoutes() {
        walk(new Visitor(server), "anyone");
        walk(Visitor.withToken(server, "wrong"), "anyone");
    }

    @Test
    void anEditedCookieIsAStrangersWhateverAddressItClaims() {
        Visitor forger = Visitor.user(server, "forged", "admin");
        forger.cookies.replaceAll((name, value) -> (value.startsWith("0") ? "1" : "0") + value.substring(1));
        walk(forger, "anyone");
        walk(forger.header("X-Forwarded-For", "127.0.0.1").header("X-Real-IP", "127.0.0.1"), "anyone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"viewer", "editor", "admin"})
    void aRoleReachesWhatTheTableSaysByCookieAndByToken(String role) {
        walk(Visitor.user(server, role, role), role);
        Visitor.Answer token = Visitor.root(server).post("/api/v1/tokens", "name", role, "role", role);
        walk(Visitor.withToken(server, token.json().path("secret").asText()), role);
    }

    @Test
    void theAdminTokenReachesEverything() {
        walk(Visitor.root(server), "admin");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "wrong", "null"})
    void everyChangeByCookieNeedsTheCsrfToken(String given) {
        Visitor admin = Visitor.user(server, "csrf" + given, "admin").header(Visitor.CSRF, given);
        List<String> changes = LEAST_ROLES.keySet().stream()
                .filter(route -> !route.matches("GET .*|POST /session|POST /setup"))
                .toList();
        assertThat(changes)
                .isNotEmpty()
                .allSatisfy(route -> assertThat(outcome(admin, route)).as(route).isEqualTo("403 csrf"));
        assertThat(admin.readStatus()).isEqualTo(200);
    }

    @Test
    void aRouteThatIsNotThereIsClosedToo() {
        for (String route :
                List.of("GET /api/v2/state", "PATCH /api/v1/users", "OPTIONS /api/v1/users", "PUT /session")) {
            assertThat(outcome(new Visitor(server), route)).as(route).isEqualTo("401");
        }
    }

    private static void walk(Visitor visitor, String role) {
        LEAST_ROLES.forEach((route, least) -> {
            if (route.equals("DELETE /session") && !role.equals("anyone")) {
                return; // It would end the walk, so it comes last.
            }
            String expected =
                    RANKS.indexOf(role) >= RANKS.indexOf(least) ? "let in" : role.equals("anyone") ? "401" : "403 role";
            assertThat(outcome(visitor, route)).as("%s as %s", route, role).isEqualTo(expected);
            if (route.startsWith("GET")) {
                assertThat(outcome(visitor, route.replaceFirst("GET", "HEAD")))
                        .as("HEAD for %s as %s", route, role)
                        .isEqualTo(expected.replace(" role", ""));
            }
        });
        assertThat(outcome(visitor, "DELETE /session")).isEqualTo("let in");
    }

    /** The request names nothing that exists and has no fields, so a route that lets it in harms no later step. */
    private static String outcome(Visitor visitor, String route) {
        String[] parts = route.replaceAll(":\\w+", "nothing").split(" ", 2);
        Visitor.Answer answer = visitor.send(parts[0], parts[1], parts[0].startsWith("P") ? "[]" : "");
        assertThat(answer.status()).as("%s: %s", route, answer).isLessThan(500);
        return answer.status() == 401 || answer.status() == 403
                ? (answer.status() + " " + answer.json().path("reason").asText()).strip()
                : "let in";
    }
}
