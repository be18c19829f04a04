package io.catamount.alerting.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.testkit.Call;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules and SLOs that pick a method. */
class HttpRulesTest {
    private AlertingFixture rig;

    @BeforeEach
    void start(@TempDir Path data) throws IOException {
        rig = new AlertingFixture(data);
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "where: {type: URL, name: POST /pay}",
                "where: {name: POST /pay*}, per: [name]",
                "where: {httpMethod: post}",
                "per: [HTTPMETHOD]",
                "except: {name: [GET /pay]}"
            })
    void twoFailedPostsAmongGetsAreTwoOfTwo(String rows) throws IOException {
        rig.rule("source: transaction, domain: shop, " + rows, "{measure: failureRate, atLeast: 0.5}");
        send("/pay");

        assertThat(rig.skip(1).evaluate())
                .extracting(incident -> incident.alert().value())
                .containsExactly(1.0);
    }

    @ParameterizedTest
    @CsvSource({"/pay, httpMethod=POST&name=%2Fpay", "POST /pay, name=POST+%2Fpay"})
    void theChartIsOfTheRowHoweverTheServiceNamesIt(String name, String link) throws IOException {
        rig.rule("source: transaction, domain: shop, where: {name: POST /pay}", "{measure: failures, atLeast: 2}");
        send(name);

        assertThat(rig.skip(1).evaluate().get(0).alert().chartUrl()).contains(link);
    }

    private void send(String name) {
        for (int i = 0; i < 100; i++) {
            rig.add(rig.shop.binary(Call.transaction("URL", name, rig.minute + i, 10_000)
                    .status(i < 2 ? "500" : "0")
                    .with(Call.event("URL.Method", i < 2 ? "POST" : "GET", rig.minute))));
        }
    }
}
