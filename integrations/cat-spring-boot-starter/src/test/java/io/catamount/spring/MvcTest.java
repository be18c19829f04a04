package io.catamount.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.catamount.client.Limit;
import io.catamount.client.RecordedCall;
import io.catamount.testkit.Await;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.WebApplicationType;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MvcTest {
    Running shop;

    @BeforeAll
    void start() {
        shop = new Running(MvcShop.class, WebApplicationType.SERVLET, settings());
    }

    String[] settings() {
        return new String[] {Running.NO_REGISTRY};
    }

    @AfterAll
    void stop() {
        shop.close();
    }

    @Test
    void runsOnTheBootThatTheModuleIsFor() {
        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("boot.version"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RestClient.Builder",
                "RestClient",
                "RestTemplateBuilder",
                "RestTemplate",
                "WebClient.Builder",
                "WebClient"
            })
    void bothSidesOfACallHaveOneNameAndKnowEachOther(String client) throws Exception {
        List<RecordedCall> calls = shop.assertTrace(
                "/via/" + client,
                200,
                "URL /via/{client}",
                "URL /via/{client} > Call /stock/{item}",
                "URL /stock/{item}",
                "URL /stock/{item} > SQL select ?");

        assertThat(calls).extracting(RecordedCall::peer).containsExactly("", "test", "test", "");
        assertThat(calls.get(1).host()).startsWith("127.0.0.1:");
        assertThat(calls.get(1).data()).isEqualTo("method=GET&path=/stock/pen&status=200");
        assertThat(calls.get(3).database()).isEqualTo("shop");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RestClient", "RestTemplate", "WebClient"})
    void anOutgoingCallObeysARuleThatNamesIt(String client) throws Exception {
        try {
            shop.recorder.catamount().limit(Limit.rate("none", 0).on("Call", "/stock/{item}"));
            List<RecordedCall> calls = shop.assertTrace(
                    "/via/" + client,
                    503,
                    "URL /via/{client} !io.catamount.spring.CallRefusedException",
                    "URL /via/{client} > RuntimeException io.catamount.spring.CallRefusedException",
                    "URL /via/{client} > Call /stock/{item}",
                    "URL /via/{client} > Call /stock/{item} > Limit.blocked none");

            assertThat(calls).filteredOn(RecordedCall::blocked).hasSize(1);
        } finally {
            shop.recorder.catamount().limit();
        }
    }

    @Test
    void aRuleWithNoTypeIsNotSpentOnTheOutgoingCallOfTheSameName() throws Exception {
        try {
            shop.recorder.catamount().limit(Limit.concurrency("one", 1).on("", "/stock/{item}"));
            shop.assertTrace(
                    "/via/RestClient",
                    200,
                    "URL /via/{client}",
                    "URL /via/{client} > Call /stock/{item}",
                    "URL /stock/{item}",
                    "URL /stock/{item} > SQL select ?");
        } finally {
            shop.recorder.catamount().limit();
        }
    }

    @Test
    void aRefusalFailsTheCallerButNotTheServer() throws Exception {
        shop.assertTrace(
                "/untemplated", 200, "URL /untemplated", "URL /untemplated > Call GET 127.0.0.1 !410", "URL /gone");
    }

    @Test
    void anExceptionFailsTheRequestUnderItsOwnRoute() throws Exception {
        shop.assertTrace(
                "/broken/x",
                500,
                "URL /broken/{word} !IllegalStateException",
                "URL /broken/{word} > RuntimeException IllegalStateException");
        shop.assertTrace(
                "/handled",
                502,
                "URL /handled !ArithmeticException",
                "URL /handled > RuntimeException ArithmeticException");
    }

    @Test
    void namesFunctionalRoutesAndUnknownPaths() throws Exception {
        shop.assertTrace("/functional/x", 200, "URL /functional/{word}");
        shop.assertTrace("/wp-login.php", 404, "URL /**");
    }

    @Test
    void followsWorkToOtherThreads() throws Exception {
        shop.assertTrace(
                "/callable/x",
                200,
                "URL /callable/{word}",
                "URL /callable/{word} > Method Work.price",
                "URL /callable/{word} > Method Work.price > SQL select ?");
        shop.assertTrace(
                "/mail", 200, "URL /mail", "URL /mail > Async Work.mail", "URL /mail > Async Work.mail > SQL select ?");
        shop.assertTrace(
                "/charge",
                200,
                "URL /charge",
                "URL /charge > Payment charge !IllegalStateException",
                "URL /charge > Payment charge > RuntimeException IllegalStateException");
    }

    @Test
    void aScheduledRunIsATrace() {
        List<String> run = Await.until(
                () -> Running.describe(shop.recorder.calls()).stream()
                        .filter(call -> call.startsWith("Task") && !call.contains("> Log"))
                        .toList(),
                calls -> !calls.isEmpty());

        assertThat(run)
                .containsExactly(
                        "Task MvcShop.sweep !IllegalStateException",
                        "Task MvcShop.sweep > SQL select ?",
                        "Task MvcShop.sweep > RuntimeException IllegalStateException");
    }

    @Test
    void aRuleHoldsForTheRouteThatItNamesAndForNoOtherThatItsTemplateFits() throws Exception {
        shop.recorder
                .catamount()
                .limit(
                        Limit.rate("none", 0).on("URL", "/functional/{word}"),
                        Limit.rate("other", 0).on("URL", "/{page}"));
        try {
            shop.assertTrace(
                    "/functional/x", 429, "URL /functional/{word}", "URL /functional/{word} > Limit.blocked none");
            shop.assertTrace("/gone", 410, "URL /gone");
        } finally {
            shop.recorder.catamount().limit();
        }
    }

    @Test
    void thePoolKeepsItsType() {
        assertThat(shop.context.getBean(HikariDataSource.class).getJdbcUrl()).isEqualTo("jdbc:h2:mem:shop");
    }
}
