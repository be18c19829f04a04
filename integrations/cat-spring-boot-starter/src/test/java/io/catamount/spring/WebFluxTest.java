package io.catamount.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.Limit;
import io.catamount.client.RecordedCall;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class WebFluxTest {
    private static Running shop;

    @EnableAutoConfiguration
    @RestController
    static class Shop {
        private final Work work;
        private final WebClient client;
        private final Sinks.Empty<Void> arrived = Sinks.empty();

        Shop(Work work, WebClient.Builder client) {
            this.work = work;
            this.client = client.build();
        }

        @Bean
        static RouterFunction<ServerResponse> routes() {
            return RouterFunctions.route()
                    .GET("/functional/{word}", request -> ServerResponse.ok().build())
                    .build();
        }

        @GetMapping("/stock/{item}")
        Mono<String> stock() {
            return work.lookUp();
        }

        @GetMapping("/orders/{id}")
        Mono<String> order() {
            return Mono.delay(Duration.ofMillis(1))
                    .then(get("/stock/{item}"))
                    .flatMap(first -> get("/functional/{word}"));
        }

        @GetMapping("/list")
        Mono<List<String>> list() {
            return work.list().collectList();
        }

        @GetMapping("/impatient")
        Mono<String> impatient() {
            return get("/never/{word}").takeUntilOther(arrived.asMono());
        }

        @GetMapping("/never/{word}")
        Mono<String> never() {
            arrived.tryEmitEmpty();
            return Mono.never();
        }

        private Mono<String> get(String path) {
            return client.get().uri(work.url() + path, "pen").retrieve().bodyToMono(String.class);
        }
    }

    @BeforeAll
    static void start() {
        // Tomcat is here too, and would be preferred.
        String netty = SpringBootVersion.getVersion().startsWith("3.") ? "web.embedded.netty" : "reactor.netty";
        shop = new Running(
                Shop.class,
                WebApplicationType.REACTIVE,
                Running.NO_REGISTRY,
                "spring.main.sources=org.springframework.boot." + netty + ".NettyReactiveWebServerFactory");
        assertThat(shop.context.getBeanDefinitionNames()).contains("nettyReactiveWebServerFactory");
    }

    @AfterAll
    static void stop() {
        shop.close();
    }

    @Test
    void aTraceFollowsItsRequestAcrossThreadsAndServices() throws Exception {
        List<RecordedCall> calls = shop.assertTrace(
                "/orders/first",
                200,
                "URL /orders/{id}",
                "URL /orders/{id} > Call /stock/{item}",
                "URL /stock/{item}",
                "URL /stock/{item} > Method Work.lookUp",
                "URL /stock/{item} > Method Work.lookUp > SQL select ?",
                "URL /orders/{id} > Call /functional/{word}",
                "URL /functional/{word}");

        assertThat(calls).extracting(RecordedCall::peer).containsExactly("", "test", "test", "", "", "test", "test");
    }

    @Test
    void anErrorSignalFailsTheMethodAndTheRequest() throws Exception {
        shop.assertTrace(
                "/list",
                500,
                "URL /list !IllegalStateException",
                "URL /list > Method Work.list !IllegalStateException",
                "URL /list > Method Work.list > RuntimeException IllegalStateException");
    }

    @Test
    void aCallerThatGivesUpFailsAndBothSidesAreCounted() throws Exception {
        shop.assertTrace(
                "/impatient",
                200,
                "URL /impatient",
                "URL /impatient > Call /never/{word} !cancelled",
                "URL /never/{word} !cancelled");
    }

    @Test
    void aRequestIsRefusedOrWaitsItsTurn() throws Exception {
        Limit rate = Limit.rate("rate", 0).on("URL", "/functional/{word}");
        try {
            shop.recorder.catamount().limit(rate);
            shop.assertTrace(
                    "/functional/x", 429, "URL /functional/{word}", "URL /functional/{word} > Limit.blocked rate");

            shop.recorder
                    .catamount()
                    .limit(Limit.rate("pace", 5).on("URL", "/functional/{word}").paced(Duration.ofSeconds(5)));
            long start = System.nanoTime();
            shop.assertTrace("/functional/x", 200, "URL /functional/{word}");
            shop.assertTrace("/functional/x", 200, "URL /functional/{word}");
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(200));
        } finally {
            shop.recorder.catamount().limit();
        }
    }

    @Test
    void anUnknownPathGetsNoNameOfItsOwn() throws Exception {
        shop.assertTrace("/wp-login.php", 404, "URL /**");
    }
}
