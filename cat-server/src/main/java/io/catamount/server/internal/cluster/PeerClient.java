package io.catamount.server.internal.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import io.catamount.common.message.Origin;
import io.catamount.consumer.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls between the cluster's servers, over their HTTP ports. Safe for any thread. */
public final class PeerClient {
    public static final String PATH = "/cluster/v1/";
    public static final String SECRET_HEADER = "Catamount-Peer";

    private static final Logger LOG = LoggerFactory.getLogger(PeerClient.class);
    private static final ObjectMapper CBOR = CBORMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .addMixIn(Origin.class, OriginFields.class)
            .build();

    /** Answers a question, and may wait. */
    public interface Handler<Q, A> {
        A answer(Q question) throws IOException;
    }

    /** A call and what answers it here. */
    public record Endpoint<Q, A>(PeerCall<Q, A> call, Function<Q, CompletableFuture<A>> handler) {
        public CompletableFuture<byte[]> answer(byte[] question) {
            return handler.apply(decode(question, call.question())).thenApply(PeerClient::encode);
        }
    }

    /** The answers by node, and the nodes that gave none. */
    public record Replies<A>(NavigableMap<Integer, A> byNode, List<Integer> silent) {
        public List<A> all() {
            return List.copyOf(byNode.values());
        }
    }

    @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
    @SuppressWarnings("unused") // Only its annotations are read.
    private abstract static class OriginFields {
        @JsonCreator
        OriginFields(
                @JsonProperty("domain") String domain,
                @JsonProperty("hostName") String hostName,
                @JsonProperty("address") String address) {}
    }

    private final ClusterMembership membership;
    private final HttpClient http;
    private final Map<String, Endpoint<?, ?>> served = new ConcurrentHashMap<>();

    public PeerClient(ClusterMembership membership) throws IOException {
        this.membership = membership;
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(2))
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(PublishedCertificates.trusting(membership::others))
                .build();
    }

    public ClusterMembership membership() {
        return membership;
    }

    public <Q, A> void serve(PeerCall<Q, A> call, Handler<Q, A> handler) {
        serveLater(call, question -> {
            try {
                return CompletableFuture.completedFuture(handler.answer(question));
            } catch (IOException | StoreException e) {
                return CompletableFuture.failedFuture(e);
            }
        });
    }

    public <Q, A> void serveLater(PeerCall<Q, A> call, Function<Q, CompletableFuture<A>> handler) {
        served.put(call.name(), new Endpoint<>(call, handler));
    }

    public Optional<Endpoint<?, ?>> served(String name) {
        return Optional.ofNullable(served.get(name));
    }

    /** Asks every server at once, this one included. */
    @SuppressWarnings("unchecked") // It was served under this call's name.
    public <Q, A> Replies<A> askAll(PeerCall<Q, A> call, Q question) {
        Map<Integer, CompletableFuture<A>> asked = start(call, question);
        asked.put(
                membership.self().node(),
                ((Endpoint<Q, A>) requireNonNull(served.get(call.name()))).handler.apply(question));
        return await(call, asked);
    }

    public <Q, A> Replies<A> askOthers(PeerCall<Q, A> call, Q question) {
        return await(call, start(call, question));
    }

    private <Q, A> Map<Integer, CompletableFuture<A>> start(PeerCall<Q, A> call, Q question) {
        Map<Integer, CompletableFuture<A>> asked = new TreeMap<>();
        membership.others().forEach(member -> asked.put(member.node(), ask(member, call, question)));
        return asked;
    }

    private static <A> Replies<A> await(PeerCall<?, A> call, Map<Integer, CompletableFuture<A>> asked) {
        Replies<A> replies = new Replies<>(new TreeMap<>(), new ArrayList<>());
        asked.forEach((node, answer) -> {
            try {
                replies.byNode.put(node, answer.join());
            } catch (CompletionException e) {
                LOG.debug("Server {} did not answer {}", node, call.name(), e);
                replies.silent.add(node);
            }
        });
        return replies;
    }

    public <Q, A> CompletableFuture<A> ask(ClusterMember member, PeerCall<Q, A> call, Q question) {
        return send(member, "POST", PATH + call.name(), Map.of(), encode(question), call.patience())
                .thenApply(response -> {
                    if (response.statusCode() != 200) {
                        throw new UncheckedIOException(
                                new IOException("server " + member.node() + " answered " + response.statusCode()));
                    }
                    return decode(response.body(), call.answer());
                });
    }

    /** Sends any request with the cluster's credentials. The timeout covers the whole response. */
    public CompletableFuture<HttpResponse<byte[]>> send(
            ClusterMember member,
            String method,
            String uri,
            Map<String, String> headers,
            byte[] body,
            Duration patience) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(member.url() + uri))
                .header(SECRET_HEADER, membership.secret())
                .timeout(patience)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        headers.forEach(request::header);
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    static byte[] encode(Object value) {
        try {
            return CBOR.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T decode(byte[] bytes, Class<T> type) {
        try {
            return CBOR.readValue(bytes, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
