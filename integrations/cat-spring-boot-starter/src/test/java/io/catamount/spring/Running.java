package io.catamount.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.client.Catamount;
import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import io.catamount.testkit.Await;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.client.ReactorResourceFactory;

/** A real application on loopback, whose client is a recorder. */
final class Running implements AutoCloseable {
    /** What Actuator adds, under its names in Boot 3 and 4. */
    static final String NO_REGISTRY = "spring.autoconfigure.exclude="
            + "org.springframework.boot.actuate.autoconfigure.observation.ObservationAutoConfiguration,"
            + "org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration,"
            + "org.springframework.boot.restclient.autoconfigure.RestClientObservationAutoConfiguration,"
            + "org.springframework.boot.restclient.autoconfigure.RestTemplateObservationAutoConfiguration,"
            + "org.springframework.boot.webclient.autoconfigure.WebClientObservationAutoConfiguration";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final Recorder recorder = new Recorder();
    final ConfigurableApplicationContext context;

    Running(Class<?> application, WebApplicationType type, String... properties) {
        context = new SpringApplicationBuilder(application, Work.class)
                .web(type)
                .properties("server.address=127.0.0.1", "server.port=0", "spring.main.banner-mode=off")
                .properties("spring.datasource.url=jdbc:h2:mem:shop")
                .properties("server.shutdown=immediate")
                .properties(properties)
                .initializers((GenericApplicationContext beans) -> {
                    beans.registerBean(Catamount.class, recorder::catamount);
                    beans.registerBean(ReactorResourceFactory.class, SharedEventLoops::new);
                })
                .run();
    }

    /** Leaves Reactor Netty's global event loops running for the next application. Disposing of them can hang. */
    private static final class SharedEventLoops extends ReactorResourceFactory {
        @Override
        public void stop() {}
    }

    /** Asserts all that one request records: each call with its ancestors, and after a ! the status of a failure. */
    List<RecordedCall> assertTrace(String path, int answer, String... expected) throws Exception {
        String id = UUID.randomUUID().toString();
        HttpResponse<String> response = HTTP.send(
                HttpRequest.newBuilder(URI.create(url() + path))
                        .header("X-CAT-ROOT-ID", id)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(answer);
        Supplier<List<RecordedCall>> trace = () -> recorder.calls().stream()
                .filter(call -> call.rootTraceId().equals(id) && !call.type().matches("RemoteCall|Log"))
                .toList();
        // A server may answer before it closes its transaction.
        Await.until(() -> describe(trace.get()), calls -> calls.containsAll(List.of(expected)));
        assertThat(describe(trace.get())).containsExactlyInAnyOrder(expected);
        return trace.get();
    }

    static List<String> describe(List<RecordedCall> calls) {
        return calls.stream()
                .map(call -> lineage(call)
                        + (call.failed() && call.isTransaction()
                                ? " !" + call.status().replace("java.lang.", "")
                                : ""))
                .toList();
    }

    private static String lineage(RecordedCall call) {
        return (call.parent() == null ? "" : lineage(call.parent()) + " > ") + call.type() + " "
                + call.name().replace("java.lang.", "");
    }

    private String url() {
        return context.getBean(Work.class).url();
    }

    @Override
    public void close() {
        context.close();
    }
}
