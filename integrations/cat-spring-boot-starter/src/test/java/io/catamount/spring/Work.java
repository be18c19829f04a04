package io.catamount.spring;

import java.util.concurrent.CompletableFuture;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What the test applications' controllers have done. */
class Work {
    private final JdbcTemplate database;
    private final Environment environment;

    Work(JdbcTemplate database, Environment environment) {
        this.database = database;
        this.environment = environment;
    }

    public String url() {
        return "http://127.0.0.1:" + environment.getProperty("local.server.port");
    }

    public String query() {
        return database.queryForObject("select 'ok'", String.class);
    }

    @Traced
    public String price() {
        return query();
    }

    @Traced(type = "Payment", name = "charge")
    public CompletableFuture<String> charge() {
        return CompletableFuture.supplyAsync(() -> {
            throw new IllegalStateException("declined");
        });
    }

    @Async
    public CompletableFuture<String> mail() {
        return CompletableFuture.completedFuture(query());
    }

    @Traced
    public Mono<String> lookUp() {
        return Mono.fromCallable(this::query).subscribeOn(Schedulers.boundedElastic());
    }

    @Traced
    public Flux<String> list() {
        return Flux.just("a", "b").concatWith(Mono.error(new IllegalStateException("cut off")));
    }
}
