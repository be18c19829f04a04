package io.catamount.server.internal.prometheus;

import static io.catamount.server.TestServer.HOUR;
import static io.catamount.server.TestServer.MINUTE;
import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.TestServer.TEN;
import static io.catamount.server.TestServer.TOKEN;
import static io.catamount.server.internal.prometheus.RemoteReads.compress;
import static io.catamount.server.internal.prometheus.RemoteReads.labels;
import static io.catamount.server.internal.prometheus.RemoteReads.query;
import static io.catamount.server.internal.prometheus.RemoteReads.request;
import static io.catamount.server.internal.prometheus.RemoteReads.samples;
import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.Otlp;
import io.catamount.server.TestServer;
import io.catamount.server.internal.prometheus.schema.Hints;
import io.catamount.server.internal.prometheus.schema.LabelPair;
import io.catamount.server.internal.prometheus.schema.Query;
import io.catamount.server.internal.prometheus.schema.QueryResult;
import io.catamount.server.internal.prometheus.schema.ReadRequest;
import io.catamount.server.internal.prometheus.schema.TimeSeries;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemoteReadApiTest {
    private static final String CALLS = "__name__=catamount_report_calls_total";

    /** Its clock stands at 10:31:30. */
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        server = new TestServer(data, NOW);
        server.deliver(
                new Sender("shop"),
                transaction("URL", "/pay", at(20), 250_000),
                transaction("URL", "/pay", at(26), 250_000).with(transaction("SQL", "two\nlines", at(26), 10)),
                transaction("URL", "/pay", at(27) - 1, 250_000).status("ERROR"),
                transaction("URL", "/pay", at(29), 250_000).with(event("Coupon", "used", at(29))),
                transaction("URL", "/pay/later", at(29), 200_000_000),
                transaction("URL", "/pay", at(31), 250_000));
        server.deliver(new Sender("shop", "10.0.0.2"), transaction("URL", "/cart", at(28), 1_000));
        server.deliver(new Sender("bank"), transaction("URL", "/secret", at(28), 1_000));
        server.deliver(List.of(
                LoneRecords.heartbeat("shop", "10.0.0.1", at(22), "<status><thread count='7'/></status>"),
                LoneRecords.heartbeat("shop", "10.0.0.1", at(24), "<status><thread count='9'/></status>"),
                LoneRecords.metric("shop", at(26), "stock", "C", "5"),
                LoneRecords.metric("shop", at(27), "stock", "C", "-2"),
                LoneRecords.metric("shop", at(27), "orders", "TC", "3,3,pay.by=card&tier=gold"),
                LoneRecords.metric("shop", at(27), "orders", "TC", "4,4,pay.by=cash"),
                LoneRecords.metric("shop", at(28), "wait", "T", "41"),
                new Sender("bank").binary(transaction("URL", "/early", NOW + 48 * HOUR, 1))));
        Otlp.export(
                server,
                "traces",
                Otlp.traces(
                        Otlp.resource("bank", "deployment.environment.name", "production"),
                        Otlp.url(1, 1, 0, "/secret")));
        server.clock.advance(Duration.ofSeconds(90));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static long at(int minute) {
        return TEN + minute * MINUTE;
    }

    @Test
    void aCounterHasASampleAtTheEndOfEachMinuteThatIsOverAndStartsBeforeTheRange() throws IOException {
        assertThat(samples(one(query(at(25) - 1, at(40), CALLS, "name=/pay"))))
                .isEqualTo("25=1.0 26=1.0 27=3.0 28=3.0 29=3.0 30=4.0 31=4.0");
    }

    @Test
    void aNewSeriesBeginsWithZerosSoThatItsFirstCallsAreInARate() throws IOException {
        assertThat(samples(one(query(at(0), at(29), CALLS, "name=/cart"))))
                .isEqualTo("23=0.0 24=0.0 25=0.0 26=0.0 27=0.0 28=0.0 29=1.0");
    }

    @Test
    void daysWithoutCallsChangeNoSampleWhereverTheyEnd() throws IOException {
        String expected = samples(one(query(at(0), at(40), CALLS, "name=/pay")));
        for (int minute = 24; minute <= 36; minute++) {
            assertThat(samples(one(query(at(minute) - 72 * HOUR, at(40), CALLS, "name=/pay"))))
                    .isEqualTo(expected);
        }
    }

    @Test
    void oneRateOverALongWindowNeedsOnlyItsEnds() throws IOException {
        Hints.Builder hints = Hints.newBuilder()
                .setFunction("increase")
                .setStartMillis(at(21))
                .setEndMillis(at(30))
                .setWindowMillis(9 * MINUTE);
        Query.Builder query = query(0, at(31), CALLS, "name=/pay").toBuilder();

        assertThat(samples(one(query.setHints(hints).build()))).isEqualTo("21=1.0 30=4.0");
        assertThat(one(query.setHints(hints.setWindowMillis(5 * MINUTE)).build())
                        .getSamplesCount())
                .isEqualTo(10);
    }

    @Test
    void aListOfSeriesMayAskForAllTime() throws IOException {
        Query all = query(Long.MIN_VALUE, Long.MAX_VALUE, CALLS, "type=URL", "domain=shop").toBuilder()
                .setHints(Hints.newBuilder().setFunction("series"))
                .build();

        assertThat(series(all))
                .extracting(found -> labels(found, "name"))
                .containsExactlyInAnyOrder("/pay", "/pay/later", "/cart");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "name=/pay; /pay",
                "name!=/pay; /cart /pay/later",
                "name=~/pay; /pay",
                "name=~pay; ''",
                "name=~/cart|/pay; /cart /pay",
                "name=~(?i)/PAY.*; /pay /pay/later",
                "name!~/pay.+; /cart /pay",
                "name=; ''",
                "job=node; ''",
                "job=; /cart /pay /pay/later",
                "host=~.+; ''",
                "le=1.0; ''",
                "environment=production; ''",
                "namespace!~.+; /cart /pay /pay/later",
                "domain=~s.o.; /cart /pay /pay/later"
            })
    void matchersMeanWhatTheyDoInPromQl(String matcher, String names) throws IOException {
        assertThat(series(query(at(25), at(30), CALLS, "domain!=bank", "type=URL", matcher)).stream()
                        .map(found -> labels(found, "name"))
                        .sorted())
                .containsExactly(names.isEmpty() ? new String[0] : names.split(" ", -1));
    }

    @Test
    void aDotMatchesALineBreakAndNoExpressionBacktracks() throws IOException {
        assertThat(labels(one(query(at(25), at(30), CALLS, "name=~two.*")), "name"))
                .isEqualTo("two\nlines");
        assertThat(series(query(at(25), at(30), CALLS, "name=~(.*.*){40}!"))).isEmpty();
    }

    @Test
    void everySeriesIsOneOfAKindWithSortedLabelsAndNoneHasTheScrapesName() throws IOException {
        List<TimeSeries> all = series(query(at(0), at(31), "__name__=~.+"));

        assertThat(all)
                .extracting(TimeSeries::getLabelsList)
                .hasSizeGreaterThan(1_000)
                .doesNotHaveDuplicates();
        assertThat(all).allSatisfy(found -> {
            assertThat(found.getLabelsList().stream().map(LabelPair::getName).toList())
                    .isSorted()
                    .allMatch(name -> name.matches("[a-z_]\\w*"));
            assertThat(found.getLabelsList())
                    .noneMatch(label -> label.getValue().isEmpty());
            assertThat(labels(found, "__name__")).startsWith("catamount_report_");
        });
    }

    @Test
    void requestsHostsAndEventsHaveMetricsOfTheirOwn() throws IOException {
        assertThat(latest("requests_total", "host")).containsExactly("- 30=6.0");
        assertThat(latest("request_failures_total", "host")).containsExactly("- 30=1.0");
        assertThat(latest("host_requests_total", "host")).containsExactly("10.0.0.1 30=5.0", "10.0.0.2 30=1.0");
        assertThat(latest("host_calls_total", "type", "host"))
                .containsExactly("SQL 10.0.0.1 30=1.0", "URL 10.0.0.1 30=5.0", "URL 10.0.0.2 30=1.0");
        assertThat(latest("events_total", "type", "name")).containsExactly("Coupon used 30=1.0");
    }

    @Test
    void aHistogramHasEveryBoundAndACallOnABoundIsWithinIt() throws IOException {
        assertThat(latest("call_duration_seconds_bucket", "name", "le"))
                .hasSize(4 * 80)
                .contains("/pay 0.2 30=0.0", "/pay 0.25 30=4.0", "/cart 0.0001 30=0.0", "/cart 0.001 30=1.0")
                .contains("/pay/later 100.0 30=0.0", "/pay/later +Inf 30=1.0");
        assertThat(latest("call_duration_seconds_sum", "name")).contains("/pay 30=1.0");
    }

    @Test
    void aGaugeOutlastsOneMissedMinuteAndThenEnds() throws IOException {
        TimeSeries threads = one(query(at(20), at(30), "__name__=catamount_report_heartbeat", "name=threads"));

        assertThat(labels(threads, "group", "host") + " " + samples(threads))
                .isEqualTo("(common) 10.0.0.1 23=7.0 25=9.0 27=stale");
    }

    @Test
    void businessMetricsHaveTheirTagsAndCountFallsApart() throws IOException {
        assertThat(latest("business_total", "name", "tag_pay_by", "tag_tier"))
                .containsExactly(
                        "orders card gold 30=3.0", "orders cash - 30=4.0", "stock - - 30=5.0", "wait - - 30=41.0");
        assertThat(latest("business_decreases_total", "name")).contains("stock 30=2.0", "wait 30=0.0");
        assertThat(latest("business_observations_total", "name")).containsExactly("wait 30=1.0");
        assertThat(labels(
                        one(query(
                                at(29),
                                at(30),
                                "__name__=catamount_report_business_total",
                                "name=orders",
                                "tag_tier=")),
                        "tags"))
                .isEqualTo("pay.by=cash");
    }

    @Test
    void aServicesPastStaysUnderItsEarlierLabelsSoThatASumHasItOnce() throws IOException {
        assertThat(series(query(at(31), at(31), CALLS, "domain=bank")))
                .extracting(found -> labels(found, "environment") + " " + samples(found))
                .containsExactlyInAnyOrder("- 31=1.0", "production 31=1.0");
    }

    @Test
    void aReportsCaveatsAreAMetric() throws IOException {
        assertThat(series(query(at(31), at(31), "__name__=catamount_report_caveat", "reason=refused")))
                .isNotEmpty()
                .allSatisfy(found -> assertThat(labels(found, "domain") + " " + samples(found))
                        .isEqualTo("bank 31=1.0"));
    }

    @Test
    void aViewerSeesOnlyItsOwnServicesAndIsNotAudited() throws IOException {
        String token = server.api()
                .call("POST", "/api/v1/tokens", "{\"name\":\"shop\",\"role\":\"viewer\",\"domains\":[\"sh*\"]}")
                .json()
                .path("secret")
                .asText();
        String audit = server.api().call("/api/v1/audit").body();

        List<QueryResult> results = RemoteReads.read(
                server, token, query(at(0), at(31), "domain=bank"), query(at(0), at(31), "__name__=~.+"));

        assertThat(results.get(0).getSeriesList()).isEmpty();
        assertThat(results.get(1).getSeriesList())
                .extracting(found -> labels(found, "domain"))
                .containsOnly("shop");
        assertThat(server.api().call("/api/v1/audit").body()).isEqualTo(audit);
    }

    @Test
    void whereOnlyHoursAreKeptTheSamplesAreAtTheirEnds(@TempDir Path data) throws IOException {
        try (TestServer own = new TestServer(data, NOW, "--minute-retention=1h")) {
            own.deliver(
                    new Sender("shop"),
                    transaction("URL", "/pay", at(-170), 1_000),
                    transaction("URL", "/pay", at(-70), 1_000),
                    transaction("URL", "/pay", at(-65), 1_000),
                    transaction("URL", "/pay", at(-59), 1_000));
            own.restartAfter(Duration.ZERO);
            Await.until(() -> Api.reasons(own.api().report("transaction", "shop", at(-70), at(-69)))
                    .contains("widened"));

            for (String metric : List.of("calls_total", "call_duration_seconds_bucket")) {
                assertThat(RemoteReads.read(
                                        own,
                                        TOKEN,
                                        query(at(-200), at(-57), "__name__=catamount_report_" + metric, "le=~|0.001"))
                                .get(0)
                                .getSeriesList())
                        .extracting(RemoteReads::samples)
                        .containsExactly("-180=0.0 -120=1.0 -60=3.0 -59=3.0 -58=4.0 -57=4.0");
            }
        }
    }

    @Test
    void anHourThatWasImportedWithoutItsMinutesIsOneStep(@TempDir Path data) throws IOException {
        try (TestServer own = new TestServer(data, NOW)) {
            own.deliver(
                    new Sender("shop"),
                    transaction("URL", "/pay", at(-122), 1_000),
                    transaction("URL", "/pay", at(-59), 1_000));
            own.deliver(new Sender("bank"), transaction("URL", "/pay", at(-90), 1_000));
            String hour = """
                    {"domain":"shop","report":"transaction","hour":%d,
                    "rows":[{"type":"URL","name":"/pay","host":"a","count":100,"durationsMs":[100,1,1,100]}]}""".formatted(at(-120));
            assertThat(own.api().call("POST", "/api/v1/imports", hour).body()).contains("imported");
            Query oneRate = query(at(-90), at(-57), CALLS, "domain=shop").toBuilder()
                    .setHints(Hints.newBuilder().setFunction("increase").setWindowMillis(33 * MINUTE))
                    .build();

            assertThat(RemoteReads.read(
                            own,
                            TOKEN,
                            query(at(-122), at(-57), CALLS, "domain=shop", "name=~/p.*"),
                            query(at(-90), at(-88), CALLS),
                            oneRate))
                    .extracting(result -> result.getSeriesList().stream()
                            .map(found -> labels(found, "domain") + " " + samples(found))
                            .toList())
                    .containsExactly(
                            List.of("shop -122=0.0 -121=1.0 -120=1.0 -60=101.0 -59=101.0 -58=102.0 -57=102.0"),
                            List.of("bank -90=0.0 -89=1.0 -88=1.0"),
                            List.of("shop -60=100.0 -57=101.0"));
            assertThat(RemoteReads.read(
                                    own,
                                    TOKEN,
                                    query(at(-90), at(-88), "__name__=catamount_report_caveat", "domain=shop"))
                            .get(0)
                            .getSeriesList())
                    .extracting(found -> labels(found, "reason"))
                    .contains("imported", "notImported");
        }
    }

    @Test
    void aBadRequestIsToldWhatIsWrong() {
        Query sound = query(at(0), at(30), CALLS);
        assertRefused(request(sound), 400, "Snappy");
        assertRefused(compress(new byte[] {-1}), 400, "no ReadRequest");
        assertRefused(compress(new byte[(1 << 20) + 1]), 400, "over 1024 KB");
        assertRefused(new byte[(256 << 10) + 1], 413, "256 KB");
        assertRefused(compress(request(Collections.nCopies(101, sound).toArray(Query[]::new))), 400, "100 queries");
        assertRefused(
                compress(ReadRequest.newBuilder()
                        .addAcceptedResponseTypes(ReadRequest.ResponseType.STREAMED_XOR_CHUNKS)
                        .build()
                        .toByteArray()),
                400,
                "SAMPLES");
        assertRefused(query(0, NOW, Collections.nCopies(101, CALLS).toArray(String[]::new)), 400, "100 matchers");
        assertRefused(query(0, NOW, "name=~(a"), 400, "missing closing )");
        assertRefused(query(0, NOW, "name=~(a)\\1"), 400, "invalid escape");
        assertRefused(query(0, NOW, "name=~((a{1000}){1000}){1000}"), 400, "repetitions");
        assertRefused(query(0, NOW, "name=~" + "(".repeat(40_000) + ")".repeat(40_000)), 400, "nests too deeply");
        assertRefused(query(Long.MIN_VALUE, Long.MAX_VALUE, CALLS), 422, "shorten the range");
    }

    private static void assertRefused(Query query, int status, String detail) {
        assertRefused(compress(request(query)), status, detail);
    }

    private static void assertRefused(byte[] body, int status, String detail) {
        HttpResponse<byte[]> response = RemoteReads.post(server, TOKEN, body);
        assertThat(response.statusCode() + " " + new String(response.body(), UTF_8))
                .startsWith(status + " ")
                .contains(detail);
    }

    /** The shop's series of a metric from ten o'clock, each as these labels and its sample at half past. */
    private static Stream<String> latest(String metric, String... labels) throws IOException {
        return series(query(at(0), at(30), "__name__=catamount_report_" + metric, "domain=shop")).stream()
                .map(found -> labels(found, labels) + " " + samples(found).replaceFirst(".* ", ""))
                .sorted();
    }

    private static TimeSeries one(Query query) throws IOException {
        List<TimeSeries> found = series(query);
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    private static List<TimeSeries> series(Query query) throws IOException {
        return RemoteReads.read(server, TOKEN, query).get(0).getSeriesList();
    }
}
