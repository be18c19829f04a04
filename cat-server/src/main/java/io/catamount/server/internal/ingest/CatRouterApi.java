package io.catamount.server.internal.ingest;

import static io.catamount.server.internal.web.Access.OPEN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiJson;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import io.netty.util.NetUtil;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpServerRequest;
import java.math.BigDecimal;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code /cat/s/router}, which tells a CAT client where to send and how much to sample, in the form that it can read.
 *
 * <p>Nothing that the caller sent is put in a reply, except a checked host name or address, so no reply needs escaping.
 */
final class CatRouterApi implements Api {
    /** The C client keeps only the first 2 KB of the reply. */
    private static final int MAX_SERVERS = 5;

    private final InetSocketAddress receiver;
    private final Supplier<List<String>> advertised;
    private final boolean spread;
    private final ToDoubleFunction<String> sampleOfDomain;

    private record Reply(String contentType, String body) {}

    private record CatRouterAnswer(Map<String, String> kvs) {}

    /**
     * Routes clients to the receiver, or to other servers.
     *
     * @param advertised each as {@code host:port}; if there are any, they override the receiver's address
     * @param spread whether clients should not all begin with the same one
     */
    CatRouterApi(
            InetSocketAddress receiver,
            Supplier<List<String>> advertised,
            boolean spread,
            ToDoubleFunction<String> sampleOfDomain) {
        this.spread = spread;
        this.receiver = receiver;
        this.advertised = advertised;
        this.sampleOfDomain = sampleOfDomain;
    }

    @Override
    public void mount(RouteRegistry routes) {
        // Apart from the query threads, so that slow queries cannot keep clients from finding the server.
        WorkerExecutor thread = routes.vertx().createSharedWorkerExecutor("cat-router", 1);
        routes.get("/cat/s/router", OPEN, "catRouter", "Tells a CAT client where to send and how much to sample")
                .params(
                        Param.text("domain", "The application.").example("shop"),
                        Param.choice("op", "Without it only the addresses are given.", "json", "xml"),
                        Param.text("token", "Its presence marks the Java client 4.0 and its value is ignored."))
                .returns("In the form that the client can read.")
                .produces("text/plain")
                .produces("application/xml")
                .produces(Response.JSON, CatRouterAnswer.class)
                .handleRaw(request -> serve(request, thread));
    }

    private void serve(HttpServerRequest request, WorkerExecutor thread) {
        String uri = request.uri();
        String host = request.getHeader("Host");
        String local = request.localAddress().hostAddress();
        thread.executeBlocking(() -> answer(uri, host, local), false)
                // One write with a length, and then a close: all that the simplest clients understand.
                .compose(reply -> request.response()
                        .putHeader("Content-Type", reply.contentType())
                        .putHeader("Connection", "close")
                        .end(reply.body()))
                .onComplete(sent -> request.connection().close());
    }

    /** It may look a name up, so it must not run on an event loop. */
    private Reply answer(String uri, @Nullable String hostHeader, String localAddress) {
        String routers = routers(uri, hostHeader, localAddress);
        double rate = sampleOfDomain.applyAsDouble(parameter(uri, "domain").orElse(""));
        Map<String, String> values = new LinkedHashMap<>();
        values.put("routers", routers);
        values.put("sample", BigDecimal.valueOf(rate).toPlainString());
        values.put("block", "false");
        values.put("startTransactionTypes", "Cache.;Squirrel.");
        values.put("matchTransactionTypes", "SQL");
        values.put("multiInstances", "false");
        return switch (parameter(uri, "op").orElse("")) {
            // Only the Java client 4.0 sends a token. It asks for JSON and reads a map's toString.
            case "json" ->
                parameter(uri, "token").isPresent()
                        ? new Reply("text/plain", values.toString())
                        : new Reply("application/json", ApiJson.text(new CatRouterAnswer(values)));
            case "xml" -> new Reply("application/xml", xml(values));
            default -> new Reply("text/plain", routers);
        };
    }

    private static String xml(Map<String, String> values) {
        return values.entrySet().stream()
                .map(entry -> "  <property id=\"" + entry.getKey() + "\" value=\"" + entry.getValue() + "\"/>\n")
                .collect(Collectors.joining(
                        "", "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<property-config>\n", "</property-config>\n"));
    }

    private String routers(String uri, @Nullable String hostHeader, String localAddress) {
        boolean fromC = !uri.startsWith("/");
        List<String> servers = new ArrayList<>(advertised.get());
        if (servers.isEmpty()) {
            String asked = fromC ? uri.replaceFirst("^[^/]*//", "") : Objects.toString(hostHeader, "");
            return reachable(asked.replaceFirst("[:/].*", ""), localAddress) + ":" + receiver.getPort() + ";";
        }
        if (spread) {
            // A client takes the first server that answers. Rendezvous hashing keeps its order the same as servers come
            // and go, so it seldom has to move.
            int client = Objects.hash(parameter(uri, "domain"), parameter(uri, "ip"), parameter(uri, "hostname"));
            servers.sort(Comparator.comparingLong(
                    server -> new SplittableRandom(((long) client << 32) + server.hashCode()).nextLong()));
        }
        StringBuilder routers = new StringBuilder();
        for (String server : servers.subList(0, Math.min(MAX_SERVERS, servers.size()))) {
            int colon = server.lastIndexOf(':');
            // Only the C client and those built on it send an absolute URL, and they cannot resolve names.
            routers.append(fromC ? resolve(server.substring(0, colon)) + server.substring(colon) : server)
                    .append(';');
        }
        return routers.toString();
    }

    /** Prefers the address that the caller asked for, which is right behind NAT too, to the one that its request arrived on. */
    private String reachable(String askedHost, String localAddress) {
        if (receiver.getAddress().isAnyLocalAddress() && NetUtil.isValidIpV4Address(askedHost)) {
            return askedHost;
        }
        // No CAT client can parse an IPv6 address in this list, so such a caller gets back the name it used.
        if (NetUtil.isValidIpV4Address(localAddress)) {
            return localAddress;
        }
        return askedHost.matches("[A-Za-z0-9.-]{1,253}") ? askedHost : "localhost";
    }

    private static String resolve(String host) {
        try {
            return Stream.of(InetAddress.getAllByName(host))
                    .filter(Inet4Address.class::isInstance)
                    .map(InetAddress::getHostAddress)
                    .findFirst()
                    .orElse(host);
        } catch (UnknownHostException e) {
            return host;
        }
    }

    /** Clients do not all escape their values, so one that cannot be decoded is taken as it stands. */
    private static Optional<String> parameter(String uri, String name) {
        Matcher found = Pattern.compile("[?&]" + name + "=([^&]*)").matcher(uri);
        if (!found.find()) {
            return Optional.empty();
        }
        String raw = new String(found.group(1).getBytes(ISO_8859_1), UTF_8);
        try {
            return Optional.of(URLDecoder.decode(raw, UTF_8));
        } catch (IllegalArgumentException e) {
            return Optional.of(raw);
        }
    }
}
