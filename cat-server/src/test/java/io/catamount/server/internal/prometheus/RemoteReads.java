package io.catamount.server.internal.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.TestServer;
import io.catamount.server.internal.prometheus.schema.LabelPair;
import io.catamount.server.internal.prometheus.schema.Matcher;
import io.catamount.server.internal.prometheus.schema.Query;
import io.catamount.server.internal.prometheus.schema.QueryResult;
import io.catamount.server.internal.prometheus.schema.ReadRequest;
import io.catamount.server.internal.prometheus.schema.ReadResponse;
import io.catamount.server.internal.prometheus.schema.Sample;
import io.catamount.server.internal.prometheus.schema.TimeSeries;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A client of remote read. */
public final class RemoteReads {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Map<String, Matcher.Type> TYPES =
            Map.of("=", Matcher.Type.EQ, "!=", Matcher.Type.NEQ, "=~", Matcher.Type.RE, "!~", Matcher.Type.NRE);

    private RemoteReads() {}

    /** Matchers are as in PromQL, without the quotes. */
    public static Query query(long startMillis, long endMillis, String... matchers) {
        Query.Builder query = Query.newBuilder().setStartMillis(startMillis).setEndMillis(endMillis);
        for (String matcher : matchers) {
            String[] sides = matcher.split("=~|!~|!=|=", 2);
            query.addMatchers(Matcher.newBuilder()
                    .setName(sides[0])
                    .setType(TYPES.get(matcher.substring(sides[0].length(), matcher.length() - sides[1].length())))
                    .setValue(sides[1]));
        }
        return query.build();
    }

    public static byte[] request(Query... queries) {
        return ReadRequest.newBuilder().addAllQueries(List.of(queries)).build().toByteArray();
    }

    public static byte[] compress(byte[] plain) {
        SnappyBlock block = new SnappyBlock();
        block.write(plain);
        return block.toBytes();
    }

    public static HttpResponse<byte[]> post(TestServer server, String token, byte[] body) {
        return CLIENT.sendAsync(
                        HttpRequest.newBuilder(
                                        URI.create("http://127.0.0.1:" + server.httpPort() + "/api/v1/prometheus/read"))
                                .header("Authorization", "Bearer " + token)
                                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofByteArray())
                .join();
    }

    static List<QueryResult> read(TestServer server, String token, Query... queries) throws IOException {
        HttpResponse<byte[]> response = post(server, token, compress(request(queries)));
        assertThat(response.statusCode())
                .as(() -> new String(response.body(), UTF_8))
                .isEqualTo(200);
        return ReadResponse.parseFrom(SnappyBlock.decompress(response.body(), 64 << 20))
                .getResultsList();
    }

    /** The values of these labels, with a dash for one that is absent. */
    static String labels(TimeSeries series, String... names) {
        Map<String, String> all =
                series.getLabelsList().stream().collect(Collectors.toMap(LabelPair::getName, LabelPair::getValue));
        return Stream.of(names).map(name -> all.getOrDefault(name, "-")).collect(Collectors.joining(" "));
    }

    /** Each as its minutes after ten o'clock and its value, such as {@code 21=3.0}. */
    static String samples(TimeSeries series) {
        return series.getSamplesList().stream()
                .map(sample -> (sample.getMillis() - TestServer.TEN) / TestServer.MINUTE + "=" + valueOf(sample))
                .collect(Collectors.joining(" "));
    }

    private static String valueOf(Sample sample) {
        return sample.getValueBits() == SeriesSamples.STALE_BITS
                ? "stale"
                : Double.toString(Double.longBitsToDouble(sample.getValueBits()));
    }
}
