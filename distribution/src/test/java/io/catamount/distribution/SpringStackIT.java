package io.catamount.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.distribution.SpringService.WayIn;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.Kafka;
import io.catamount.testkit.engines.Program;
import io.catamount.testkit.engines.Redis;
import io.catamount.testkit.engines.SharedEngines;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two services with Feign, gRPC, real Redis and real Kafka between them look the same with the starter as with OpenTelemetry's agent. */
@Tag("slow")
class SpringStackIT extends PackagedProduct {
    private static final int SOLD = 8;
    private static final int FAILED = 2;
    private static final int ALL = SOLD + FAILED;

    private final List<SpringService> services = new ArrayList<>();
    private Api api;

    @AfterEach
    void killServices() {
        services.forEach(service -> {
            service.kill();
            System.out.print(service.output());
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"STARTER", "AGENT"})
    void oneTraceOneMapAndExactCounts(WayIn way, @TempDir Path folder) throws Exception {
        SharedEngines.assumeInstalled();
        ServerProcess server = start();
        api = server.api();
        try (Kafka kafka = new Kafka();
                Redis redis = new Redis();
                Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", kafka.address()))) {
            admin.createTopics(List.of(new NewTopic("sales", 1, (short) 1), new NewTopic("audit", 1, (short) 1)))
                    .all()
                    .get();
            int grpc = Program.freePort();
            int http = Program.freePort();
            List<String> options = List.of(
                    "-Dspring.kafka.bootstrap-servers=" + kafka.address(),
                    "-Dspring.data.redis.host=127.0.0.1",
                    "-Dspring.data.redis.password=s3cret",
                    "-Dspring.data.redis.port=" + URI.create(redis.newUrl()).getPort(),
                    "-Dspring.kafka.consumer.max-poll-records=1",
                    "-Dspring.grpc.server.port=" + grpc,
                    "-Dback.grpc=127.0.0.1:" + grpc,
                    "-Dback.url=http://127.0.0.1:" + http);
            SpringService back = new SpringService(
                    "Back",
                    way,
                    server,
                    folder,
                    Stream.concat(options.stream(), Stream.of("-Dserver.port=" + http))
                            .toArray(String[]::new));
            services.add(back);
            SpringService front = new SpringService("Front", way, server, folder, options.toArray(String[]::new));
            services.add(front);
            back.awaitOutput(Pattern.compile("Started Back"));
            for (int i = 0; i < ALL; i++) {
                assertThat(front.get(i < SOLD ? "/buy/pen" : "/buy/yacht")).isEqualTo(i < SOLD ? 200 : 500);
            }

            assertRows(
                    "transaction",
                    "front",
                    "type name count failures",
                    "URL /buy/{item} " + ALL + " " + FAILED,
                    "Cache.redis INCR " + ALL + " 0",
                    "Call shop.Prices/Quote " + ALL + " " + FAILED,
                    "MQ.send sales " + SOLD + " 0",
                    "MQ.send audit " + SOLD + " 0");
            assertRows(
                    "transaction",
                    "back",
                    "type name count failures",
                    "URL /stock/{item} " + ALL + " 0",
                    "Service shop.Prices/Quote " + ALL + " " + FAILED,
                    "MQ sales " + SOLD + " 0",
                    "MQ audit " + SOLD + " 0",
                    "Cache.redis INCR " + SOLD + " 0");
            assertRows(
                    "dependency",
                    "front",
                    "caller callee count failures",
                    "front back " + 2 * ALL + " " + FAILED,
                    "front sales " + SOLD + " 0",
                    "front audit " + SOLD + " 0");
            assertRows(
                    "dependency",
                    "back",
                    "caller callee count failures",
                    "front back " + 2 * ALL + " " + FAILED,
                    "sales back " + SOLD + " 0",
                    "audit back " + SOLD + " 0");
        }

        String sale = api.get("/api/v1/traces?domain=front&type=URL&failed=false")
                .at("/traces/0/id")
                .asText();
        JsonNode trace = api.trace(sale).json();
        assertThat(trace.path("trees")
                        .valueStream()
                        .flatMap(tree -> tree.path("spans")
                                .valueStream()
                                .filter(span -> span.path("kind").asText().equals("transaction"))
                                .map(span -> tree.path("domain").asText() + " "
                                        + span.path("type").asText())))
                .as("%s", trace)
                .containsExactlyInAnyOrder(
                        "front URL",
                        "front Cache.redis",
                        "front Call",
                        "back URL",
                        "front Call",
                        "back Service",
                        "front MQ.send",
                        "back MQ",
                        "back Cache.redis",
                        "front MQ.send");
        assertThat(trace.path("trees"))
                .filteredOn(tree -> tree.path("parent").isNull())
                .hasSize(1);
        assertThat(trace.path("missingCount").asInt()).isZero();
        assertThat(trace.findValue("linkedFrom").findValuesAsText("name")).containsExactly("audit");
    }

    /** Only the agent sees Lettuce greet its server, and only the starter knows the path of a Feign call. */
    private void assertRows(String analyzer, String domain, String fields, String... expected) {
        List<String> rows = Await.until(
                () -> report(
                                api,
                                analyzer,
                                domain,
                                analyzer.equals("transaction") ? new String[] {"by", "type,name"} : new String[0])
                        .path("rows")
                        .valueStream()
                        .map(row -> Stream.of(fields.split(" "))
                                .map(field -> row.path(field).asText())
                                .collect(Collectors.joining(" ")))
                        .toList(),
                found -> found.containsAll(List.of(expected)));

        assertThat(rows)
                .filteredOn(row -> !row.matches(
                        "Cache.redis (CLIENT|HELLO|AUTH) .*|Call (GET |/stock/).* " + ALL + " 0|(front|back) redis .*"))
                .containsExactlyInAnyOrder(expected);
        assertThat(rows).anyMatch(row -> row.contains("redis "));
    }
}
