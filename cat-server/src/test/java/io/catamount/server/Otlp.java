package io.catamount.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import io.catamount.testkit.Await;
import io.catamount.testkit.OtlpRequests;
import io.opentelemetry.proto.trace.v1.Span;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Posts OTLP requests to a server, and reads the reports that they make. */
public final class Otlp extends OtlpRequests {
    public static final String PROTOBUF = "application/x-protobuf";
    public static final String JSON = "application/json";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Otlp() {}

    public static HttpResponse<byte[]> post(int port, String signal, String type, byte[] body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/" + signal))
                .header("Content-Type", type)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        return CLIENT.sendAsync(
                        (headers.length > 0 ? request.headers(headers) : request).build(),
                        HttpResponse.BodyHandlers.ofByteArray())
                .join();
    }

    /** Tries again while the server is busy, as an exporter does, and waits until all is counted. */
    public static void export(TestServer server, String signal, Message request) {
        HttpResponse<byte[]> reply = Await.until(
                () -> post(server.httpPort(), signal, PROTOBUF, request.toByteArray()),
                answer -> answer.statusCode() != 503);
        assertThat(new String(reply.body(), UTF_8)).isEmpty();
        assertThat(reply.statusCode()).isEqualTo(200);
        server.api().awaitSettled(0);
    }

    public static void export(TestServer server, String service, Span.Builder... spans) {
        export(server, "traces", traces(service, spans));
    }

    /** Each row of the hour's report, as these fields with spaces between. A field may be a path such as {@code sql/count}. */
    public static List<String> rows(
            TestServer server, String report, String domain, String fields, String... parameters) {
        return server.api()
                .report(report, domain, TestServer.TEN, TestServer.TEN + TestServer.HOUR, parameters)
                .path("rows")
                .valueStream()
                .map(row -> Stream.of(fields.split(" "))
                        .map(field -> row.at("/" + field).asText())
                        .collect(Collectors.joining(" ")))
                .sorted()
                .toList();
    }

    /** Joins are logged after the spans that they repeat, and are not among the pending trees. */
    public static void assertRows(TestServer server, String report, String domain, String fields, String... expected) {
        Await.until(
                () -> rows(server, report, domain, fields),
                Stream.of(expected).sorted().toList()::equals);
    }
}
