package io.catamount.server;

import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TwoTeams.MARK;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.testkit.Api;
import io.catamount.testkit.Assistant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Through MCP and Jaeger's routes, one team sees nothing of what the other has planted. */
@Tag("slow")
class OtherToolsIsolationTest {
    private static final String SHARED_TRACE = "shop-" + (NOW - MINUTE);

    private static TwoTeams teams;
    private static Api retail;
    private static Assistant retails;
    private static Assistant admins;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        teams = new TwoTeams(data);
        String token = teams.token("'role': 'viewer', 'teams': ['retail']");
        retail = new Api(teams.server.httpPort(), token);
        retails = new Assistant(teams.server.httpPort(), token);
        admins = new Assistant(teams.server.httpPort(), TestServer.TOKEN);
    }

    @AfterAll
    static void stop() {
        retails.close();
        admins.close();
        teams.close();
    }

    /** Each is a tool, and then its arguments' names and values in turn. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "diagnose minutes 4",
                "diagnose domain stock minutes 4",
                "services containing s",
                "report report storage",
                "report domain stock by name",
                "explore",
                "explore by name",
                "find_traces text ebra",
                "trace id TRACE",
                "profile domain stock",
                "alerts",
                "deploys"
            })
    void aToolShowsItOnlyToThoseWhoMaySeeIt(String call) {
        List<String> words = List.of(call.replace("TRACE", SHARED_TRACE).split(" "));
        Object[] arguments = words.subList(1, words.size()).toArray();

        assertThat(admins.ask(words.get(0), arguments).toString()).containsIgnoringCase(MARK);
        assertThat(Assistant.textOf(retails.call(words.get(0), arguments))).doesNotContainIgnoringCase(MARK);
    }

    @Test
    void aToolAnswersForTheCallersOwnServicesAndNamesNoOtherInItsErrors() {
        assertThat(retails.ask("alerts").at("/data/alerts").findValuesAsText("rule"))
                .containsExactly("failing");
        assertThat(retails.ask("trace", "id", SHARED_TRACE).path("completeness").findValuesAsText("reason"))
                .contains("hidden");
        assertThat(retails.ask("alerts").at("/completeness/exact").asBoolean()).isTrue();
        assertThat(retails.refusal("report", "domain", "stock")).contains("not one of your services");
        assertThat(retails.refusal("report", "domain", "shopp")).endsWith("There are: shop.");
    }

    @Test
    void aProfileNamesItsFrames() {
        JsonNode profile = admins.ask("profile", "domain", "stock").path("data");

        assertThat(profile.at("/methods/0/name").asText()).isEqualTo("a.Zebra.run");
        assertThat(profile.at("/stacks/0/innermostFrames")).hasToString("[\"a.Zebra.run\"]");
    }

    @Test
    void jaegersRoutesShowOfTheOtherServiceOnlyItsTimeAndOutcome() {
        assertThat(retail.get("/jaeger/api/services").path("data")).hasToString("[\"shop\"]");
        assertThat(retail.call("/jaeger/api/traces?service=stock").status()).isEqualTo(403);
        assertThat(retail.call("/jaeger/api/services/stock/operations").status())
                .isEqualTo(403);
        assertThat(teams.server.api().call("/jaeger/api/traces?service=shop").body())
                .contains(MARK);
        assertThat(retail.get("/jaeger/api/traces?service=shop").toString())
                .contains("stock")
                .doesNotContainIgnoringCase(MARK);
        assertThat(retail.get("/jaeger/api/traces?service=shop&tag=zebra.key:zebra")
                        .path("data"))
                .isEmpty();

        JsonNode spans = retail.get("/jaeger/api/traces/" + SHARED_TRACE).at("/data/0/spans");

        assertThat(spans.findValuesAsText("operationName")).containsExactly("/pay", "reserve", "(hidden)");
        assertThat(spans.at("/2/references/0/spanID")).isEqualTo(spans.at("/1/spanID"));
        assertThat(spans.at("/2/duration").asInt()).isEqualTo(9_000);
    }
}
