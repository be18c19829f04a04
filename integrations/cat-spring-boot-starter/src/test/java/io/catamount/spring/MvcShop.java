package io.catamount.spring;

import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;
import reactor.core.publisher.Mono;

/** A servlet application that calls itself. */
@EnableAutoConfiguration
@EnableAsync
@EnableScheduling
@RestController
@SuppressWarnings("removal") // Spring 7.1 says so of RestTemplate.
class MvcShop {
    private final Work work;
    private final ApplicationContext beans;

    MvcShop(Work work, ApplicationContext beans) {
        this.work = work;
        this.beans = beans;
    }

    @Bean
    static RestTemplate handMadeTemplate() {
        return new RestTemplate();
    }

    @Bean
    static RestClient handMadeClient() {
        return RestClient.create();
    }

    @Bean
    static WebClient handMadeWebClient() {
        return WebClient.create();
    }

    @Bean
    static RouterFunction<ServerResponse> routes() {
        return RouterFunctions.route()
                .GET("/functional/{word}", request -> ServerResponse.ok().build())
                .build();
    }

    @GetMapping("/stock/{item}")
    String stock() {
        return work.query();
    }

    @GetMapping("/via/{client}")
    Object via(@PathVariable("client") String client) throws ReflectiveOperationException {
        String uri = work.url() + "/stock/{item}?key=secret";
        return switch (client) {
            case "RestClient.Builder" ->
                get(beans.getBean(RestClient.Builder.class).build(), uri);
            case "RestClient" -> get(beans.getBean(RestClient.class), uri);
            case "RestTemplateBuilder" -> builtTemplate().getForObject(uri, String.class, "pen");
            case "RestTemplate" -> beans.getBean(RestTemplate.class).getForObject(uri, String.class, "pen");
            case "WebClient.Builder" ->
                get(beans.getBean(WebClient.Builder.class).build(), uri).block();
            default ->
                Mono.delay(Duration.ofMillis(1))
                        .then(get(beans.getBean(WebClient.class), uri))
                        .block();
        };
    }

    private static String get(RestClient client, String uri) {
        return client.get().uri(uri, "pen").retrieve().body(String.class);
    }

    private static Mono<String> get(WebClient client, String uri) {
        return client.get().uri(uri, "pen").retrieve().bodyToMono(String.class);
    }

    /** The builder's package depends on the version. */
    private RestTemplate builtTemplate() throws ReflectiveOperationException {
        Object builder = beans.getBean("restTemplateBuilder");
        return (RestTemplate) builder.getClass().getMethod("build").invoke(builder);
    }

    @GetMapping("/untemplated")
    int untemplated() {
        return beans.getBean(RestClient.class)
                .get()
                .uri(URI.create(work.url() + "/gone"))
                .exchange((request, response) -> response.getStatusCode().value());
    }

    @GetMapping("/gone")
    void gone() {
        throw new ResponseStatusException(HttpStatus.GONE);
    }

    @GetMapping("/broken/{word}")
    void broken() {
        throw new IllegalStateException("no stock");
    }

    @GetMapping("/handled")
    void handled() {
        throw new ArithmeticException();
    }

    @ExceptionHandler(ArithmeticException.class)
    @ResponseStatus(HttpStatus.BAD_GATEWAY)
    void apologise() {}

    @GetMapping("/callable/{word}")
    Callable<String> callable() {
        return work::price;
    }

    @GetMapping("/mail")
    CompletableFuture<String> mail() {
        return work.mail();
    }

    @GetMapping("/charge")
    CompletableFuture<String> charge() {
        return work.charge().exceptionally(error -> "declined");
    }

    @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.DAYS)
    void sweep() {
        work.query();
        throw new IllegalStateException("nothing to sweep");
    }
}
