package io.catamount.examples.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.catamount.client.Catamount;
import io.catamount.client.Limit;
import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import io.catamount.client.Transaction;
import io.catamount.spring.CallRefusedException;
import io.catamount.testkit.Api;
import io.catamount.testkit.Await;
import io.catamount.testkit.engines.Program;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.stub.ClientCalls;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.qpid.server.SystemLauncher;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.amqp.rabbit.annotation.Queue;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.config.SimpleRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.grpc.client.GrpcChannelFactory;
import org.springframework.kafka.core.RoutingKafkaTemplate;
import org.springframework.kafka.mock.MockProducerFactory;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** One reactive application with a gateway, R2DBC, and RabbitMQ's client on a real AMQP broker. */
class OtherLibrariesTest {
    private static final int PORT = Program.freePort();
    private static final Recorder RECORDER = new Recorder();
    private static final SystemLauncher BROKER = new SystemLauncher();
    private static ConfigurableApplicationContext shop;

    @EnableAutoConfiguration
    @RestController
    static class Shop {
        private final DatabaseClient database;

        Shop(DatabaseClient database) {
            this.database = database;
        }

        /** Tomcat is here too, and would be preferred. */
        @Bean
        static NettyReactiveWebServerFactory netty() {
            return new NettyReactiveWebServerFactory();
        }

        /** It has no brokers of its own, for an admin client to be made from. */
        @Bean
        static RoutingKafkaTemplate routing() {
            return new RoutingKafkaTemplate(Map.of(
                    Pattern.compile(".*"),
                    new MockProducerFactory<>(
                            () -> new MockProducer<>(true, null, (topic, key) -> null, (topic, value) -> null))));
        }

        @GetMapping("/stock/{item}")
        Mono<String> stock() {
            return database.sql("select 'secret'").mapValue(String.class).one();
        }

        @RabbitListener(queuesToDeclare = @Queue("sales"))
        void sold(String item) {
            RECORDER.catamount().event("Sold", w3cTraceId());
        }

        @RabbitListener(queuesToDeclare = @Queue("audit"), containerFactory = "batches")
        void audit(List<String> items) {
            RECORDER.catamount().event("Audited", items.toString());
        }

        @Bean
        static SimpleRabbitListenerContainerFactory batches(ConnectionFactory connections) {
            SimpleRabbitListenerContainerFactory factory = new SimpleRabbitListenerContainerFactory();
            factory.setConnectionFactory(connections);
            factory.setConsumerBatchEnabled(true);
            factory.setBatchListener(true);
            factory.setBatchSize(1);
            return factory;
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        int amqp = Program.freePort();
        Path settings = Files.writeString(folder.resolve("broker.json"), """
    {"name": "test", "modelVersion": "9.0",
     "authenticationproviders": [{"name": "plain", "type": "Plain", "secureOnlyMechanisms": [], "users": [{"name": "guest", "type": "managed", "password": "guest"}]}],
     "ports": [{"name": "amqp", "port": %d, "bindingAddress": "127.0.0.1", "authenticationProvider": "plain", "protocols": ["AMQP_0_9_1"], "virtualhostaliases": [{"name": "default", "type": "defaultAlias"}]}],
     "virtualhostnodes": [{"name": "default", "type": "Memory", "defaultVirtualHostNode": true, "virtualHostInitialConfiguration": "{\\"type\\": \\"Memory\\"}"}]}""".formatted(amqp));
        BROKER.startup(Map.of(
                "type",
                "Memory",
                "initialConfigurationLocation",
                settings.toUri().toString(),
                "startupLoggedToSystemOut",
                false,
                "context",
                Map.of("qpid.work_dir", folder.toString())));
        String route = "spring.cloud.gateway.server.webflux.routes[0].";
        shop = new SpringApplicationBuilder(Shop.class)
                .web(WebApplicationType.REACTIVE)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=" + PORT,
                        "server.shutdown=immediate",
                        "spring.grpc.server.enabled=false",
                        "spring.cloud.compatibility-verifier.enabled=false",
                        "spring.rabbitmq.addresses=127.0.0.1:" + amqp,
                        "spring.r2dbc.url=r2dbc:h2:mem:///goods",
                        route + "id=goods",
                        route + "uri=http://127.0.0.1:" + PORT,
                        route + "predicates[0]=Path=/api/**",
                        route + "filters[0]=StripPrefix=1")
                .initializers(
                        (GenericApplicationContext beans) -> beans.registerBean(Catamount.class, RECORDER::catamount))
                .run();
    }

    @AfterAll
    static void stop() {
        if (shop != null) {
            shop.close();
        }
        BROKER.shutdown();
    }

    @Test
    void aTraceGoesThroughTheGatewayToTheDatabase() {
        assertThat(new Api(PORT, "").call("/api/stock/pen").body()).isEqualTo("secret");

        assertTrace(
                "goods",
                "URL /api/**",
                "URL /api/** > Call goods",
                "URL /stock/{item}",
                "URL /stock/{item} > SQL select ?");
    }

    @Test
    void aConsumerContinuesItsProducersTraceAndABatchBeginsItsOwn() {
        String trace;
        try (Transaction job = RECORDER.catamount().transaction("Job", "sell")) {
            trace = w3cTraceId();
            shop.getBean(RabbitTemplate.class).convertAndSend("sales", "pen");
            shop.getBean(RabbitTemplate.class).convertAndSend("audit", "pen");
        }

        assertTrace("sell", "Job sell", "Job sell > MQ.send sales", "Job sell > MQ.send audit");
        assertTrace(trace, "MQ sales", "MQ sales > Sold " + trace);
        assertTrace("[pen]", "MQ audit", "MQ audit > Audited [pen]");
    }

    @Test
    void aKafkaSendNeedsNoAdminClient() {
        shop.getBean(RoutingKafkaTemplate.class).send("routed", "pen").join();

        assertTrace("routed", "MQ.send routed");
    }

    @Test
    void aGrpcCallObeysTheRuleOnItsMethod() {
        RECORDER.catamount().limit(Limit.rate("none", 0).on("Call", "shop.Prices/Quote"));
        Channel prices = shop.getBean(GrpcChannelFactory.class).createChannel("127.0.0.1:" + PORT);

        assertThatThrownBy(() -> ClientCalls.blockingUnaryCall(prices, Prices.QUOTE, CallOptions.DEFAULT, "pen"))
                .isInstanceOf(CallRefusedException.class);
    }

    @Test
    void anApplicationsOwnObservationsAndMetersArrive() {
        ObservationRegistry observations = shop.getBean(ObservationRegistry.class);
        Observation.createNotStarted("price", observations)
                .observe(() -> RECORDER.catamount().event("Priced", "ink"));
        shop.getBean(MeterRegistry.class).timer("wrapping").record(Duration.ofMillis(30));

        assertTrace("price", "Internal price", "Internal price > Priced ink");
        assertThat(RECORDER.metrics()).containsEntry("wrapping", 30.0);
    }

    private static void assertTrace(String oneName, String... expected) {
        String id = Await.until(
                        () -> RECORDER.calls().stream()
                                .filter(call -> call.name().equals(oneName))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow()
                .rootTraceId();
        assertThat(Await.until(
                        () -> RECORDER.calls().stream()
                                .filter(call -> call.rootTraceId().equals(id)
                                        && !call.type().matches("RemoteCall|Log"))
                                .map(OtherLibrariesTest::lineage)
                                .toList(),
                        calls -> calls.containsAll(List.of(expected))))
                .containsExactlyInAnyOrder(expected);
    }

    private static String lineage(RecordedCall call) {
        return (call.parent() == null ? "" : lineage(call.parent()) + " > ") + call.type() + " " + call.name();
    }

    private static String w3cTraceId() {
        Map<String, String> headers = new HashMap<>();
        RECORDER.catamount().context().inject(headers::put);
        return headers.get("traceparent").substring(3, 35);
    }
}
